// The whole of a drawing that does not fit the canvas. It is stretched to its box, since large trees are tall and thin.

/** @import { Drawing, Rect } from '../layout/drawing.js' */
import { byID, fill, svg } from '../dom.js';
import { lookOf } from '../families.js';
import { entryOf } from '../model/grammar.js';
import { track } from './gesture.js';

const map = byID('minimap');
const pane = svg('rect', { class: 'pane' });
let size = { w: 1, h: 1 };

/** @param {Drawing} drawing */
export function drawMinimap({ w, h, cards }) {
  size = { w, h };
  const groups = Map.groupBy(cards, (card) => lookOf(entryOf(card.node).kind).family.colour);
  const paths = [...groups].map(([colour, boxes]) =>
    svg('path', { class: colour, d: boxes.map((b) => `M${b.x} ${b.y}h${b.w}v${b.h}h${-b.w}z`).join('') }),
  );
  fill(map, [svg('svg', { viewBox: `0 0 ${w} ${h}`, preserveAspectRatio: 'none' }, ...paths, pane)]);
}

/** @param {Rect} seen the part of the drawing that is on the canvas */
export function showSeen(seen) {
  const [x, y] = [Math.max(0, seen.x), Math.max(0, seen.y)];
  const [width, height] = [Math.min(size.w, seen.x + seen.w) - x, Math.min(size.h, seen.y + seen.h) - y].map((n) =>
    Math.max(0, n),
  );
  map.hidden = width * height >= 0.8 * size.w * size.h;
  for (const [name, value] of Object.entries({ x, y, width, height })) pane.setAttribute(name, String(value));
}

/** @param {(x: number, y: number) => void} goTo */
export function startMinimap(goTo) {
  map.addEventListener('pointerdown', (press) => {
    const { left, top, width, height } = map.children[0].getBoundingClientRect();
    /** @param {PointerEvent} event */
    const move = (event) => goTo(((event.clientX - left) / width) * size.w, ((event.clientY - top) / height) * size.h);
    move(press);
    track(press, { move });
  });
}
