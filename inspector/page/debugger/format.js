/** @import { Count, Step } from '../types.js' */

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** @param {number} n */
export const short = (n) => compact.format(n);

/** @param {number} n */
export const whole = (n) => n.toLocaleString('en-GB');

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
 * The mean includes the time of runs that are not over, so it is left out until those are the fewer.
 * @param {Count} count
 */
export const meanOf = (count) => (runsOf(count) > count.inside ? duration(count.mean) : '');

/** @param {Step} step */
export function toneOf({ event, outcome }) {
  if (event !== 'ended') return event;
  return outcome === 'failure' ? 'failed' : 'succeeded';
}
