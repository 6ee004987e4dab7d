// The game on the canvas: how many agents are in each node and how it ends, and the selected agent's path.

/** @import { Count } from './types.js' */
/** @import { Box } from '../layout/drawing.js' */
import { drawn } from '../canvas/canvas.js';
import { pathOf } from '../canvas/link.js';
import { byID, refill, svg } from '../dom.js';
import { isEdge } from '../model/tree.js';
import { on } from '../state.js';
import { endings, meanOf, percent, runsOf, short, toneOf } from './format.js';
import { activeNow, keyOf, live } from './live.js';
import { liveID, liveKey } from './shown.js';
import { activeThen } from './timeline.js';

/**
 * @param {Element} gauge
 * @param {Box} box
 * @param {Count | undefined} count
 */
function drawGauge(gauge, box, count) {
  if (isEdge(box.node)) {
    const taken = count ? `taken ${short(count.succeeded)}×` : '';
    return refill(gauge, taken, () => [svg('text', { class: 'times', x: box.w / 2, y: 3.5 }, taken)]);
  }
  const runs = count ? runsOf(count) : 0;
  const [left, right] = [8, Math.min(box.w, 160) - 8];
  const length = right - left - 46;
  const widths = endings.map((ending) => (count && runs > 0 ? Math.ceil((count[ending] / runs) * length * 2) / 2 : 0));
  const mean = count?.isCondition ? percent(count.succeeded, runs) : count ? meanOf(count) : '';
  refill(gauge, [widths, mean], () => [
    svg('rect', { x: left, y: -2, width: length, height: 4, rx: 1 }),
    ...widths.map((width, i) =>
      svg('rect', { class: endings[i], x: left + widths.slice(0, i).reduce((a, b) => a + b, 0), y: -2, width, height: 4, rx: 1 }),
    ),
    svg('text', { x: right, y: 3.5 }, mean),
  ]);
}

/**
 * @param {Box} box
 * @param {string} text
 */
function drawPill(box, text) {
  const width = 10 + 6.5 * text.length;
  return svg(
    'g',
    { 'data-count': box.node.uid, transform: `translate(${box.x + box.w - width - 8} ${box.y - 8})` },
    svg('rect', { width, height: 15, rx: 7.5 }),
    svg('text', { x: width / 2, y: 11.3 }, text),
  );
}

function draw() {
  const step = live.past?.steps[live.past.index];
  const active = live.past ? activeThen(live.past) : activeNow();
  const breakpoints = new Set(live.breakpoints.map(({ at }) => keyOf(at)));
  /** @type {[Box, string][]} */
  const pills = [];
  for (const [uid, { box, element }] of drawn.cards) {
    const [key, count] = [liveKey(uid), live.counts.get(liveID(uid))];
    const tone = step && keyOf(step.at) === key ? toneOf(step) : '';
    element.classList.toggle('active', active.has(key));
    element.classList.toggle('breakpoint', breakpoints.has(key));
    element.classList.toggle('stepped', tone !== '');
    element.classList.toggle('cause', keyOf(step?.cause) === key);
    for (const each of ['entered', ...endings]) element.classList.toggle(each, each === tone);
    const gauge = element.querySelector('.gauge');
    if (gauge) drawGauge(gauge, box, count);
    if (count && count.inside > 0) pills.push([box, short(count.inside)]);
  }
  refill(
    byID('counts'),
    pills.map(([{ x, y, w, node }, text]) => [x, y, w, node.uid, text]),
    () => pills.map(([box, text]) => drawPill(box, text)),
  );
  drawFlows(active);
}

/**
 * Thickens each branch by its share of the agents.
 * @param {Set<string>} active
 */
function drawFlows(active) {
  const total = live.counts.get(liveID(drawn.drawing.cards[0]?.node.uid ?? 0))?.inside || 1;
  const links = drawn.drawing.links.filter((link) => link.style === 'branch' || isEdge(link.node));
  const flows = links.flatMap((link) => {
    const inside = live.counts.get(liveID(link.node.uid))?.inside ?? 0;
    return inside > 0 ? [{ d: pathOf(link), 'stroke-width': 1.5 + Math.round((8 * inside) / total) / 2 }] : [];
  });
  const taken = links.filter(({ node }) => active.has(liveKey(node.uid))).map((link) => ({ d: pathOf(link), class: 'taken' }));
  refill(byID('flows'), [flows, taken], () => [...flows, ...taken].map((attributes) => svg('path', attributes)));
}

export const startOverlay = () => on(['live', 'trees', 'status', 'view', 'folds'], draw);
