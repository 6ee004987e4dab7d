// A state diagram in rows. States take the even rows, by their distance from the first state, and edges'
// labels the odd ones. A line has a vertex of its own in each row that it crosses, so it never meets a box.

/** @import { Node } from '../types.js' */
/** @import { Drawing, Link, Point, Rect } from './drawing.js' */
/** @import { Vertex } from './rows.js' */
import { isEdge, isState, portOf } from '../model/tree.js';
import { plain } from '../model/value.js';
import { blank, include } from './drawing.js';
import { arrange } from './rows.js';

/** A line runs straight for this far beyond a row, which leaves room for an arrowhead. */
const lead = 7;

/** @typedef {{node: Node, style: Link['style'], through: Vertex[]}} Route */

/**
 * @param {Node} machine
 * @param {(part: Node) => Drawing} layOut
 */
export function layOutMachine(machine, layOut) {
  const states = machine.children.filter((child) => !isEdge(child));
  /** @param {Node} edge */
  const targetOf = (edge) => states.find((state) => isState(state) && state.name === plain(portOf(edge, 'to')));

  /** @type {Map<Vertex, Drawing>} */
  const parts = new Map();
  /** @type {(row: number, node?: Node) => Vertex} */
  const addVertex = (row, node) => {
    const part = node ? layOut(node) : blank();
    const reach = node ? part.cards[0].w / 2 : 0;
    const vertex = { row, left: reach, right: part.w - reach, h: part.h, x: 0, top: 0, bottom: 0, neighbours: [] };
    parts.set(vertex, part);
    return vertex;
  };
  const vertices = new Map([...rowsOf(states, targetOf)].map(([state, row]) => [state, addVertex(row, state)]));

  /** @type {Route[]} */
  const routes = [];
  const first = vertices.get(states[0]);
  if (first) routes.push({ node: states[0], style: 'start', through: [addVertex(-1), first] });
  for (const owner of [machine, ...states.filter(isState)]) {
    for (const edge of owner.children.filter(isEdge)) {
      const target = targetOf(edge);
      const [from, to] = [vertices.get(owner), target && vertices.get(target)];
      const goesUp = from && to && to.row < from.row;
      const label = addVertex(from ? from.row + (goesUp ? -1 : 1) : (to?.row ?? 0) - 1, edge);
      if (from) routes.push({ node: edge, style: 'edge', through: [from, label] });
      if (!to) continue;
      const through = [label];
      const step = Math.sign(to.row - label.row);
      for (let row = label.row + step; row !== to.row; row += step) through.push(addVertex(row));
      routes.push({ node: edge, style: 'arrow', through: [...through, to] });
    }
  }
  for (const { through } of routes) {
    through.slice(1).forEach((vertex, i) => {
      vertex.neighbours.push(through[i]);
      through[i].neighbours.push(vertex);
    });
  }

  arrange([...parts.keys()]);
  const drawing = blank();
  for (const [vertex, part] of parts) include(drawing, part, vertex.x - vertex.left, (vertex.top + vertex.bottom - part.h) / 2);
  drawing.links.push(...trace(routes, parts));
  return drawing;
}

/**
 * @param {Node[]} states
 * @param {(edge: Node) => Node | undefined} targetOf
 */
function rowsOf(states, targetOf) {
  /** @type {Map<Node, number>} */
  const rows = new Map();
  for (const start of states) {
    if (rows.has(start)) continue;
    // States that no other leads to fill up rows of three.
    let row = 0;
    while ([...rows.values()].filter((taken) => taken === row).length >= 3) row += 2;
    const queue = [{ state: start, row }];
    for (const next of queue) {
      if (rows.has(next.state)) continue;
      rows.set(next.state, next.row);
      for (const state of next.state.children.filter(isEdge).map(targetOf)) if (state) queue.push({ state, row: next.row + 2 });
    }
  }
  return rows;
}

/**
 * Returns where lines meet one side of a box: each as near to straight as the box and the others allow.
 * @param {Rect} box
 * @param {Vertex[]} others from left to right
 */
function berths(box, others) {
  const inset = Math.min(26, box.w / 2 - 8 * Math.min(others.length - 1, 2));
  const spacing = Math.min(22, (box.w - 2 * inset) / Math.max(1, others.length - 1));
  let least = box.x + inset;
  return others.map((other, i) => {
    const x = Math.min(Math.max(other.x, least), box.x + box.w - inset - spacing * (others.length - 1 - i));
    least = x + spacing;
    return x;
  });
}

/**
 * Turns routes into lines, which run straight within a row. Those that meet one side of a box are spread along it.
 * @param {Route[]} routes
 * @param {Map<Vertex, Drawing>} parts
 * @returns {Link[]}
 */
function trace(routes, parts) {
  /** @type {Map<Vertex, Set<number>>} */
  const taken = new Map([...parts.keys()].map((vertex) => [vertex, new Set()]));
  /** @type {(vertex: Vertex, other: Vertex) => Point[]} from the vertex's box to the border of its row */
  const stub = (vertex, other) => {
    const part = parts.get(vertex);
    const box = part?.frames.find((frame) => frame.node === part.cards[0].node) ?? part?.cards[0];
    const down = other.row > vertex.row;
    const border = down ? vertex.bottom + lead : vertex.top - lead;
    if (!box)
      return [
        { x: vertex.x, y: (vertex.top + vertex.bottom) / 2 },
        { x: vertex.x, y: border },
      ];

    const side = vertex.neighbours.filter((neighbour) => neighbour.row === other.row).sort((a, b) => a.x - b.x);
    const used = taken.get(vertex) ?? new Set();
    const sign = down ? 1 : -1;
    const slot = side.findIndex((neighbour, i) => neighbour === other && !used.has(sign * (i + 1)));
    used.add(sign * (slot + 1));
    const x = berths(box, side)[slot];
    return [
      { x, y: down ? box.y + box.h : box.y },
      { x, y: border },
    ];
  };
  return routes.map(({ node, style, through }) => ({
    node,
    style,
    points: through.slice(1).flatMap((vertex, i) => [...stub(through[i], vertex), ...stub(vertex, through[i]).reverse()]),
  }));
}
