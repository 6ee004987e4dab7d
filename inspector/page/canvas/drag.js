// Dragging a node from the palette or the canvas to a spot, and an edge from one state to another.

/** @import { Node } from '../types.js' */
/** @import { Point, Rect } from '../layout/drawing.js' */
/** @import { Relation, Spot } from '../model/placing.js' */
import { byID, fill, svg } from '../dom.js';
import { connect, place } from '../model/edits.js';
import { canEdit } from '../model/history.js';
import { labelOf } from '../model/label.js';
import { fits } from '../model/placing.js';
import { isState } from '../model/tree.js';
import { parentOf } from '../state.js';
import { drawn } from './canvas.js';
import { track } from './gesture.js';
import { pointAt } from './viewport.js';

/** How far from a card a drop still counts. */
const reach = 30;

/**
 * @param {Point} point
 * @param {Rect} rect
 */
const distance = (point, { x, y, w, h }) =>
  Math.hypot(Math.max(x - point.x, 0, point.x - x - w), Math.max(y - point.y, 0, point.y - y - h));

/**
 * A card's top and bottom edges mean before and after it, its left side around it, and the rest into it.
 * @param {Node} node
 * @param {Point} point
 * @returns {Spot | undefined}
 */
function spotAt(node, point) {
  const { cards, frames } = drawn.drawing;
  /** @type {Spot[]} */
  const spots = [{ relation: 'into' }];
  const card = cards.reduce((best, next) => (distance(point, next) < distance(point, best) ? next : best), cards[0]);
  if (card && distance(point, card) <= reach) {
    const depth = (point.y - card.y) / card.h;
    const side = depth < 0.5 ? 'before' : 'after';
    /** @type {Relation[]} */
    const order = Math.abs(depth - 0.5) > 0.28 ? [side, 'into', 'around'] : ['into', side, 'around'];
    if (point.x < card.x) order.unshift('around');
    spots.push(...order.map((relation) => ({ relation, target: card.node })));
  }
  const frame = frames.findLast((each) => distance(point, each) === 0);
  if (frame) spots.push({ relation: 'into', target: frame.node });
  return spots.find((spot) => fits(node, spot));
}

/**
 * @param {Rect} rect
 * @param {number} by
 */
const outline = ({ x, y, w, h }, by) => svg('rect', { x: x - by, y: y - by, width: w + 2 * by, height: h + 2 * by, rx: 8 + by });

/** @param {Spot | undefined} spot */
function indicator(spot) {
  const box = drawn.cards.get(spot?.target?.uid ?? 0)?.box;
  if (!spot || !box) return undefined;
  if (spot.relation === 'into') return outline(box, 3);
  if (spot.relation === 'around') return svg('path', { d: `M${box.x - 2} ${box.y - 5}h-6v${box.h + 10}h6` });
  return svg('path', { d: `M${box.x} ${spot.relation === 'before' ? box.y - 6 : box.y + box.h + 6}h${box.w}` });
}

/**
 * @param {PointerEvent} press
 * @param {Node} node one of the tree's, or a new one
 * @param {{click?: () => void, dropped?: () => void}} after
 */
export function dragNode(press, node, after) {
  const ghost = byID('ghost');
  /** @type {Spot | undefined} */
  let spot;
  track(press, {
    click: after.click,
    move(event) {
      const point = pointAt(event);
      spot = point && canEdit() ? spotAt(node, point) : undefined;
      const where = spot?.target ? ` ${spot.relation} ${labelOf(spot.target).title}` : '';
      ghost.textContent = labelOf(node).title + where;
      ghost.style.setProperty('translate', `${event.clientX + 14}px ${event.clientY + 14}px`);
      ghost.classList.toggle('fits', Boolean(spot));
      fill(byID('drop'), [indicator(spot)]);
    },
    end(dropped) {
      ghost.textContent = '';
      fill(byID('drop'), []);
      if (!dropped || !spot) return;
      place(node, spot);
      after.dropped?.();
    },
  });
}

/**
 * @param {PointerEvent} press
 * @param {Node} from a state
 */
export function dragEdge(press, from) {
  const start = pointAt(press);
  const states = drawn.drawing.frames.filter(({ node }) => isState(node) && parentOf(node) === parentOf(from));
  /** @type {Node | undefined} */
  let to;
  track(press, {
    move(event) {
      const point = pointAt(event);
      const frame = point && states.find((each) => distance(point, each) === 0);
      to = frame?.node;
      fill(byID('drop'), [
        start && point && svg('path', { d: `M${start.x} ${start.y}L${point.x} ${point.y}` }),
        frame && outline(frame, 3),
      ]);
    },
    end(dropped) {
      fill(byID('drop'), []);
      if (dropped && to) connect(from, to);
    },
  });
}
