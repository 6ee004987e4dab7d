// One node on the canvas.

/** @import { Node } from '../types.js' */
/** @import { Box } from '../layout/drawing.js' */
import { svg } from '../dom.js';
import { lookOf } from '../families.js';
import { glyph } from '../icons.js';
import { entryOf } from '../model/grammar.js';
import { labelOf } from '../model/label.js';
import { isEdge, isState, walk } from '../model/tree.js';
import { parentOf, state } from '../state.js';

/** @typedef {{action: string, label: string, hint: string}} Knob */

const titleFont = '600 13px';
const detailFont = '11px';
const maxTextWidth = 260;
const textLeft = 33;
const lineHeight = 13;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
const fontFamily = getComputedStyle(document.body).fontFamily;

/** @type {Map<string, {text: string, width: number}>} */
const clipped = new Map();

/**
 * Returns as much of a text as fits on a card.
 * @param {string} whole
 * @param {string} font
 */
function clip(whole, font) {
  const known = clipped.get(`${font} ${whole}`);
  if (known) return known;
  ruler.font = `${font} ${fontFamily}`;
  const letters = [...whole.slice(0, 100)];
  let text = letters.join('');
  while (ruler.measureText(text).width > maxTextWidth) {
    letters.pop();
    text = `${letters.join('')}…`;
  }
  const result = { text, width: ruler.measureText(text).width };
  clipped.set(`${font} ${whole}`, result);
  return result;
}

/** Orange would be taken for the debugger's mark of a running node. */
const stateColours = ['indigo', 'teal', 'pink', 'olive', 'violet', 'slate', 'blue'];

/**
 * Returns the colour of a node's family. But the states of a machine take turns, and an edge has that of its state.
 * @param {Node} node
 * @returns {string}
 */
export function colourOf(node) {
  const parent = parentOf(node);
  if (parent && isEdge(node)) return isState(parent) ? colourOf(parent) : 'slate';
  if (parent && isState(node)) return stateColours[parent.children.filter(isState).indexOf(node) % stateColours.length];
  return lookOf(entryOf(node).kind).family.colour;
}

/** @param {Node} node */
function linesOf(node) {
  const { title, detail } = labelOf(node);
  return { title: clip(title, isEdge(node) ? '12px' : titleFont), detail: clip(detail, detailFont) };
}

/** @param {Node} node */
export function cardSize(node) {
  const { title, detail } = linesOf(node);
  const hasGauge = state.document.running;
  const width = Math.ceil(Math.max(title.width, detail.width, hasGauge ? (isEdge(node) ? 44 : 62) : 0));
  const extra = lineHeight * (Number(detail.text !== '') + Number(hasGauge));
  return isEdge(node) ? { w: Math.max(width + 22, 56), h: 24 + extra } : { w: textLeft + width + 14, h: 32 + extra };
}

/**
 * Returns a text that changes whenever {@link drawCard} would draw a card otherwise.
 * @param {Box} box
 */
export const looksOf = ({ node, w, h }) =>
  JSON.stringify([w, h, node.kind, entryOf(node).kind, colourOf(node), labelOf(node), Boolean(node.note), handleOf(node)]);

/** @param {Box} box */
export function drawCard({ node, w, h }) {
  const { title, detail } = linesOf(node);
  const look = lookOf(entryOf(node).kind);
  const handle = handleOf(node);
  const [left, baseline] = isEdge(node) ? [w / 2, 16] : [textLeft, 20.5];
  return svg(
    'g',
    { class: `card ${colourOf(node)}`, 'data-uid': node.uid, 'data-kind': node.kind },
    svg('title'),
    svg('rect', { class: 'body', width: w, height: h, rx: 8 }),
    !isEdge(node) &&
      svg(
        'g',
        { transform: 'translate(8 8)' },
        svg('rect', { class: 'tile', x: -2, y: -2, width: 20, height: 20, rx: 5 }),
        glyph(look.icon),
      ),
    svg('text', { class: 'title', x: left, y: baseline }, title.text),
    detail.text && svg('text', { class: 'detail', x: left, y: baseline + lineHeight + 1 }, detail.text),
    node.note && svg('path', { class: 'noted', d: `M${w - 12} 4h8v8z` }),
    state.document.running && svg('g', { class: 'gauge', transform: `translate(0 ${h - 10})` }),
    svg('g', { class: 'flag' }, svg('circle', { r: 7 }), svg('text', { y: 4 }, '!')),
    state.document.running && svg('circle', { class: 'stop', cx: 0, cy: h, r: 5.5 }),
    handle && knob(handle, w, h / 2),
  );
}

/**
 * Returns the knob at a card's right end, which folds the node or leads into a subtree.
 * @param {Node} node
 * @returns {Knob | undefined}
 */
function handleOf(node) {
  if (node.kind === 'subtree') return { action: 'enter', label: '→', hint: 'Open the subtree' };
  if (node.children.length === 0) return undefined;
  if (state.folded.has(node.uid)) return { action: 'unfold', label: `+${[...walk(node)].length - 1}`, hint: 'Unfold' };
  return { action: 'fold', label: '−', hint: 'Fold' };
}

/**
 * @param {Knob} knob
 * @param {number} x
 * @param {number} y
 */
export function knob({ action, label, hint }, x, y) {
  const width = 10 + 6 * label.length;
  return svg(
    'g',
    { class: 'knob', 'data-action': action, transform: `translate(${x - 8} ${y - 8})` },
    svg('title', {}, hint),
    svg('rect', { width, height: 16, rx: 8 }),
    svg('text', { x: width / 2, y: 11.5 }, label),
  );
}
