import assert from 'node:assert/strict';
import test from 'node:test';
import { layOut } from '../page/layout/tree.js';
import { walk } from '../page/model/tree.js';

// Node has this only from version 21.
Map.groupBy ??= (items, keyOf) =>
  items.reduce((map, item) => map.set(keyOf(item), [...(map.get(keyOf(item)) ?? []), item]), new Map());

function generator(seed) {
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const some = (n, make) => Array.from({ length: n }, (_, i) => make(i));
  const node = (kind, children = [], more = {}) => ({
    kind,
    children,
    ports: [],
    w: 60 + below(150),
    h: 24 + below(40),
    ...more,
  });
  // The last target is no state at all.
  const edge = (states) =>
    node(
      'edge',
      some(below(2), () => node('event')),
      { ports: [{ name: 'to', value: { json: `"s${below(states + 1)}"` } }] },
    );
  const machine = (depth, states) =>
    node('machine', [
      ...some(states, (i) => node('state', [tree(depth - 1), ...some(below(4), () => edge(states))], { name: `s${i}` })),
      ...some(below(3), () => edge(states)),
    ]);
  const tree = (depth) => {
    if (depth === 0) return node('task');
    return below(3) === 0
      ? machine(depth, 1 + below(6))
      : node(
          'sequence',
          some(below(4), () => tree(depth - 1)),
        );
  };
  return tree;
}

const slack = 0.01;
const overlap = (a, b) =>
  a.x + slack < b.x + b.w && b.x + slack < a.x + a.w && a.y + slack < b.y + b.h && b.y + slack < a.y + a.h;

test('every node has a card of its own, which no other card and no corner of a line touches', () => {
  let machines = 0;
  for (let seed = 1; seed <= 200; seed++) {
    const root = generator(seed)(3);
    const { cards, links, frames, w, h } = layOut(root, { size: (node) => ({ w: node.w, h: node.h }), isFolded: () => false });
    machines += frames.length;
    assert.equal(cards.length, [...walk(root)].length);
    const points = links.flatMap((link) => link.points).map((point) => ({ ...point, w: 0, h: 0 }));
    for (const [i, card] of cards.entries()) {
      assert.ok(
        card.x >= -slack && card.y >= -slack && card.x + card.w <= w + slack && card.y + card.h <= h + slack,
        `seed ${seed}: outside`,
      );
      assert.ok(![...cards.slice(0, i), ...points].some((other) => overlap(card, other)), `seed ${seed}: overlap`);
    }
  }
  assert.ok(machines > 0);
});

test('no two lines of a machine run along each other', () => {
  /** Whether two spans share more than a point, or lie within a few pixels. */
  const meet = (a, b, axis, margin) =>
    Math.min(...a.map((p) => p[axis])) < Math.max(...b.map((p) => p[axis])) + margin &&
    Math.min(...b.map((p) => p[axis])) < Math.max(...a.map((p) => p[axis])) + margin;
  let pairs = 0;
  for (let seed = 1; seed <= 200; seed++) {
    const { links } = layOut(generator(seed)(2), { size: (node) => ({ w: node.w, h: node.h }), isFolded: () => false });
    const segments = links
      .filter(({ style }) => style !== 'branch')
      .flatMap((link) => link.points.slice(1).map((to, i) => ({ link, ends: [link.points[i], to] })))
      .filter(({ ends: [a, b] }) => a.x !== b.x || a.y !== b.y)
      .map((segment) => ({ ...segment, along: segment.ends[0].y === segment.ends[1].y ? 'x' : 'y' }));
    for (const [i, a] of segments.entries()) {
      for (const b of segments.slice(0, i).filter(({ link, along }) => link !== a.link && along === a.along)) {
        pairs++;
        assert.ok(!meet(a.ends, b.ends, a.along, 0) || !meet(a.ends, b.ends, a.along === 'x' ? 'y' : 'x', 7), `seed ${seed}`);
      }
    }
  }
  assert.ok(pairs > 1000);
});
