// The game's own picture of its world. It is a bitmap, since thousands of shapes move at once.

/** @import { Arena, Shape } from './types.js' */
import { byID } from '../dom.js';
import { on } from '../state.js';
import { follow, live } from './live.js';

/** How many pixels from an agent a click still picks it. */
const reach = 14;

const figure = byID('arena');
const canvas = /** @type {HTMLCanvasElement} */ (figure.firstElementChild);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

/**
 * Returns the arena's shapes in the canvas's pixels.
 * @param {Arena} arena
 * @returns {Shape[]}
 */
function project(arena) {
  const scale = Math.min(canvas.clientWidth / arena.w, canvas.clientHeight / arena.h);
  const [left, top] = [(canvas.clientWidth - arena.w * scale) / 2, (canvas.clientHeight - arena.h * scale) / 2];
  return arena.shapes.map((shape) => ({
    ...shape,
    x: left + shape.x * scale,
    y: top + shape.y * scale,
    w: shape.w * scale,
    h: shape.h * scale,
  }));
}

/** @param {Shape} shape */
const radiusOf = (shape) => Math.max(1.5, shape.w / 2);

/**
 * @param {Shape} shape
 * @param {string} ink
 */
function paint(shape, ink) {
  const { form, x, y, w, h, spread = 0 } = shape;
  // The canvas ignores a colour that it cannot read, which leaves the plain ink.
  pen.fillStyle = pen.strokeStyle = ink;
  pen.fillStyle = pen.strokeStyle = shape.colour ?? ink;
  pen.beginPath();
  if (form === 'line' || form === 'cone') pen.moveTo(x, y);
  if (form === 'line') pen.lineTo(x + w, y + h);
  else if (form === 'cone') pen.arc(x, y, Math.hypot(w, h), Math.atan2(h, w) - spread / 2, Math.atan2(h, w) + spread / 2);
  else if (form === 'box') pen.rect(x - w / 2, y - h / 2, w, h);
  else if (w > 0 || !shape.label) pen.arc(x, y, radiusOf(shape), 0, 2 * Math.PI);
  if (form === 'line' || form === 'ring') pen.stroke();
  else pen.fill();
}

function draw() {
  const arena = live.snapshot?.arena;
  if (!arena) return;
  figure.hidden = false;
  canvas.style.setProperty('aspect-ratio', `${arena.w} / ${arena.h}`);
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  const { color: ink, outlineColor: highlight, fontFamily } = getComputedStyle(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: `10px ${fontFamily}`, textAlign: 'center', lineWidth: 1 });

  const shapes = project(arena);
  for (const shape of shapes) paint(shape, ink);
  pen.fillStyle = ink;
  for (const { label, form, x, y, w, h } of shapes)
    if (label) pen.fillText(label, x, y - Math.abs(form === 'circle' || form === 'ring' ? w : h) / 2 - (w === 0 ? -3 : 4));
  const followed = shapes.findLast((shape) => shape.agent === live.agent);
  if (followed) {
    Object.assign(pen, { strokeStyle: highlight, lineWidth: 2 }).beginPath();
    pen.arc(followed.x, followed.y, radiusOf(followed) + 4, 0, 2 * Math.PI);
    pen.stroke();
  }
  /** @type {Element} */ (figure.lastElementChild).textContent = [live.recalled && 'the present', arena.cut && 'the first 2,000 shapes']
    .filter(Boolean)
    .join(', ');
}

/** @param {PointerEvent} event */
function pick({ offsetX, offsetY }) {
  /** @param {Shape} shape */
  const distance = (shape) => Math.hypot(shape.x - offsetX, shape.y - offsetY);
  const arena = live.snapshot?.arena;
  const near = (arena ? project(arena) : []).filter((shape) => shape.agent && distance(shape) < radiusOf(shape) + reach);
  const [nearest] = near.sort((a, b) => distance(a) - distance(b));
  if (nearest?.agent) follow(nearest.agent);
}

export function startArena() {
  canvas.addEventListener('pointerdown', pick);
  on(['live'], draw);
}
