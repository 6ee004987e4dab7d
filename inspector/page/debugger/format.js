/** @import { AgentID, Count, Step } from './types.js' */

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** @param {number} n */
export const short = (n) => compact.format(n);

/** @param {number} n */
export const whole = (n) => n.toLocaleString('en-GB');

/**
 * Rounds a share, but never to none or all.
 * @param {number} part
 * @param {number} all
 */
export function percent(part, all) {
  const rounded = Math.round((100 * part) / all);
  if (rounded === 0 && part > 0) return '<1%';
  if (rounded === 100 && part < all) return '>99%';
  return all > 0 ? `${rounded}%` : '';
}

/**
 * Cuts the long fractions in a text to three decimals, or to three digits after their zeros.
 * @param {string} text
 */
export const fewerDigits = (text) => text.replace(/(?<![\d.])(0\.0*[1-9]\d\d|[1-9]\d*\.\d{3})\d{2,}(?![\de])/g, '$1…');

/** @param {AgentID} agent */
export const runOf = (agent) => Number(agent.split(':')[0]);

/** @param {AgentID} agent */
export const entityOf = (agent) => agent.split(':')[1];

/** @param {AgentID} agent */
export function nameOf(agent) {
  const [, id, generation] = agent.split(':');
  return generation === '0' ? id : `${id} (gen ${generation})`;
}

/**
 * Returns the entity that had an agent's ID before it, or "".
 * @param {AgentID} agent
 */
export const predecessorOf = (agent) => (agent.endsWith(':0') ? '' : agent.replace(/\d+$/, (generation) => String(Number(generation) - 1)));

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds === 0) return 'instant';
  return seconds < 0.9995 ? `${Number((seconds * 1000).toPrecision(3))} ms` : `${Number(seconds.toPrecision(3))} s`;
}

/** The ways in which a run ends. Each is a field of a Count and a class in the style sheet. */
export const endings = /** @type {const} */ (['succeeded', 'failed', 'interrupted']);

/** @param {Count} count */
export const runsOf = (count) => count.succeeded + count.failed + count.interrupted;

/**
 * The mean includes the time of runs that are not over, so it is left out until those are the fewer. A recording has none.
 * @param {Count} count
 */
export const meanOf = (count) => (runsOf(count) > count.inside && count.mean !== undefined ? duration(count.mean) : '');

/** @param {Step} step */
export function toneOf({ event, outcome }) {
  if (event !== 'ended') return event ?? '';
  return outcome === 'failure' ? 'failed' : 'succeeded';
}
