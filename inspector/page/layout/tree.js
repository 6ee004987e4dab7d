// Trees grow to the right, so that a wide one scrolls like a page and labels need not be short.

/** @import { Node } from '../types.js' */
/** @import { Drawing, Metrics } from './drawing.js' */
import { isEdge, isState } from '../model/tree.js';
import { blank, framed, include, middle } from './drawing.js';
import { layOutMachine } from './machine.js';

const columnGap = 34;
const rowGap = 13;

/**
 * @param {Node} node
 * @param {Metrics} metrics
 * @returns {Drawing}
 */
export function layOut(node, metrics) {
  const card = { node, x: 0, y: 0, ...metrics.size(node) };
  const children = metrics.isFolded(node) ? [] : node.children;
  if (node.kind === 'machine' && children.length > 0) {
    return framed(
      card,
      layOutMachine(node, (part, leastWidth) => layOutPart(part, leastWidth, metrics)),
      20,
    );
  }
  const parts = children.map((child) => layOut(child, metrics));
  const column = stack(parts);
  const heads = parts.map((part) => part.cards[0]);
  const level = heads.length > 0 ? (middle(heads[0]).y + middle(heads[heads.length - 1]).y) / 2 : 0;
  card.y = Math.max(0, level - card.h / 2);

  /** @type {Drawing} */
  const drawing = { ...blank(), w: card.w, h: card.y + card.h, cards: [card] };
  if (heads.length > 0) include(drawing, column, card.w + columnGap, middle(card).y - level);
  for (const head of heads) {
    const points = [
      { x: card.w, y: middle(card).y },
      { x: head.x, y: middle(head).y },
    ];
    drawing.links.push({ node: head.node, style: 'branch', points });
  }
  return drawing;
}

/**
 * Lays out a part of a machine in a frame: an edge with its condition, or a state without its edges, which are the machine's to place.
 * @param {Node} node
 * @param {number} leastWidth
 * @param {Metrics} metrics
 */
function layOutPart(node, leastWidth, metrics) {
  const { w, h } = metrics.size(node);
  const body = metrics.isFolded(node) ? [] : node.children.filter((child) => !isState(node) || !isEdge(child));
  const heading = { node, x: 0, y: 0, w: Math.max(w, leastWidth), h };
  return framed(heading, stack(body.map((child) => layOut(child, metrics))), isEdge(node) ? 4 : 12);
}

/** @param {Drawing[]} parts */
function stack(parts) {
  const column = blank();
  parts.forEach((part, i) => include(column, part, 0, i === 0 ? 0 : column.h + rowGap));
  return column;
}
