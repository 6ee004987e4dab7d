// Pan and zoom. Until the user does either, the whole drawing is kept in view.

/** @import { Point, Rect } from '../layout/drawing.js' */
import { byID } from '../dom.js';
import { showSeen, startMinimap } from './minimap.js';

const canvas = byID('canvas');
const minimapWidth = 100;
const margin = { x: 30, y: 54 };
const [minScale, readableScale, comfortableScale, maxScale] = [0.02, 0.55, 0.9, 2.5];

const view = { x: 0, y: 0, scale: 1 };
let automatic = true;
/** The drawing's size, and the height of its root. */
let extent = { w: 0, h: 0, rootY: 0 };

function apply() {
  byID('world').setAttribute('transform', `translate(${view.x} ${view.y}) scale(${view.scale})`);
  canvas.style.setProperty('background-position', `${view.x}px ${view.y}px`);
  canvas.classList.toggle('far', view.scale < 0.35);
  byID('zoom').textContent = `${Math.round(view.scale * 100)}%`;
  showSeen({
    x: -view.x / view.scale,
    y: -view.y / view.scale,
    w: canvas.clientWidth / view.scale,
    h: canvas.clientHeight / view.scale,
  });
}

const wholeScale = () =>
  Math.min((canvas.clientWidth - 2 * margin.x) / extent.w, (canvas.clientHeight - 2 * margin.y) / extent.h, 1.15);

/** @param {number} least the scale below which it is better to show only the root's surroundings */
function fit(least) {
  const whole = wholeScale();
  const [width, height] = [canvas.clientWidth - (whole >= least ? 0 : minimapWidth), canvas.clientHeight];
  view.scale = whole >= least ? whole : Math.max(least, Math.min(comfortableScale, (width - 2 * margin.x) / extent.w));
  view.x = Math.max(margin.x, (width - extent.w * view.scale) / 2);
  const spare = height - extent.h * view.scale;
  view.y = spare >= margin.y ? spare / 2 : Math.min(margin.y, Math.max(spare - margin.y, height / 2 - extent.rootY * view.scale));
  apply();
}

export function fitAll() {
  fit(0);
  automatic = view.scale >= readableScale;
}

/** Goes back to keeping the drawing in view. */
export function resetView() {
  automatic = true;
  fit(readableScale);
}

/**
 * Takes note of a new drawing.
 * @param {typeof extent} size
 * @param {Point} drift how far the node that should stay put has moved
 */
export function redrawn(size, drift) {
  extent = size;
  if (automatic && wholeScale() >= readableScale) fit(readableScale);
  else pan(-drift.x * view.scale, -drift.y * view.scale);
}

/**
 * @param {number} dx
 * @param {number} dy
 */
export function pan(dx, dy) {
  automatic = false;
  view.x += dx;
  view.y += dy;
  apply();
}

/**
 * @param {number} factor
 * @param {Point} pivot in the canvas's pixels
 */
export function zoom(factor, pivot = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 }) {
  const change = Math.min(maxScale, Math.max(minScale, view.scale * factor)) / view.scale;
  view.scale *= change;
  pan((pivot.x - view.x) * (1 - change), (pivot.y - view.y) * (1 - change));
}

/**
 * Brings a card to the middle, large enough to read, unless it is in sight.
 * @param {Rect} card
 */
export function bringIntoView(card) {
  const [x, y] = [view.x + card.x * view.scale, view.y + card.y * view.scale];
  const [w, h] = [Math.min(card.w, 200) * view.scale, card.h * view.scale];
  if (view.scale >= 0.35 && x >= 0 && y >= 0 && x + w <= canvas.clientWidth && y + h <= canvas.clientHeight) return;
  view.scale = Math.max(view.scale, 0.8);
  centre(card.x + Math.min(card.w, 200) / 2, card.y + card.h / 2);
}

/**
 * @param {number} x
 * @param {number} y
 */
function centre(x, y) {
  pan(canvas.clientWidth / 2 - x * view.scale - view.x, canvas.clientHeight / 2 - y * view.scale - view.y);
}

/**
 * Returns the point of the drawing under the pointer, if that is over the canvas.
 * @param {MouseEvent} event
 */
export function pointAt({ clientX, clientY }) {
  const { left, top, right, bottom } = canvas.getBoundingClientRect();
  if (clientX < left || clientX > right || clientY < top || clientY > bottom) return undefined;
  return { x: (clientX - left - view.x) / view.scale, y: (clientY - top - view.y) / view.scale };
}

export function startViewport() {
  startMinimap(centre);
  new ResizeObserver(() => (automatic ? fit(readableScale) : apply())).observe(canvas);
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const { left, top } = canvas.getBoundingClientRect();
      // A pinch arrives as the wheel with Ctrl, in much smaller steps than a mouse's.
      const notch = Math.max(-25, Math.min(25, event.deltaY));
      if (event.ctrlKey || event.metaKey) zoom(Math.exp(-notch / 100), { x: event.clientX - left, y: event.clientY - top });
      else pan(-event.deltaX, -event.deltaY);
    },
    { passive: false },
  );
}
