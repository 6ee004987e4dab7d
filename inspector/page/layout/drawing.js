/** @import { Node } from '../types.js' */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {w: number, h: number}} Rect */
/** @typedef {Rect & {node: Node}} Box */

/**
 * A line that belongs to the node it leads to, or to an edge.
 * @typedef {object} Link
 * @property {Node} node
 * @property {'branch' | 'edge' | 'arrow' | 'start'} style an arrow is the half of an edge that has the head
 * @property {Point[]} points
 */

/**
 * A node and all below it, laid out from (0, 0). The node's own card is the first.
 * @typedef {{w: number, h: number, cards: Box[], frames: Box[], links: Link[]}} Drawing
 */

/**
 * @typedef {object} Metrics
 * @property {(node: Node) => {w: number, h: number}} size
 * @property {(node: Node) => boolean} isFolded
 */

/** @returns {Drawing} */
export const blank = () => ({ w: 0, h: 0, cards: [], frames: [], links: [] });

/**
 * Moves a part into a drawing, which grows to hold it.
 * @param {Drawing} drawing
 * @param {Drawing} part
 * @param {number} dx
 * @param {number} dy
 */
export function include(drawing, part, dx, dy) {
  for (const point of [...part.cards, ...part.frames, ...part.links.flatMap((link) => link.points)]) {
    point.x += dx;
    point.y += dy;
  }
  drawing.cards.push(...part.cards);
  drawing.frames.push(...part.frames);
  drawing.links.push(...part.links);
  drawing.w = Math.max(drawing.w, dx + part.w);
  drawing.h = Math.max(drawing.h, dy + part.h);
}

/**
 * Returns a frame with a node's card as its heading, and the content below.
 * @param {Box} heading
 * @param {Drawing} content
 * @param {number} padding
 */
export function framed(heading, content, padding) {
  const w = Math.max(heading.w, content.w + 2 * padding);
  const h = heading.h + (content.h > 0 ? content.h + 2 * padding : 0);
  /** @type {Drawing} */
  const drawing = { w, h, cards: [{ ...heading, w }], frames: [{ node: heading.node, x: 0, y: 0, w, h }], links: [] };
  if (content.h > 0) include(drawing, content, (w - content.w) / 2, heading.h + padding);
  return drawing;
}

/** @param {Rect} rect */
export const middle = (rect) => ({ x: rect.x + rect.w / 2, y: rect.y + rect.h / 2 });
