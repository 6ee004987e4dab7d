import { byID, fill, html } from './dom.js';

/**
 * Says something for a few seconds.
 * @param {string} message
 */
export function toast(message) {
  fill(byID('toast'), [html('span', {}, message)]);
}

/**
 * Says something until it is replaced or closed.
 * @param {string} message empty takes the banner away
 * @param {Record<string, () => unknown>} choices
 */
export function banner(message, choices = {}) {
  const buttons = Object.entries({ ...choices, Close: () => banner('') }).map(([label, onclick]) =>
    html('button', { onclick }, label),
  );
  fill(byID('banner'), message ? [html('span', {}, message), ...buttons] : []);
}

/** @param {string} trouble empty if the server answers */
export function connection(trouble) {
  byID('connection').textContent = trouble;
}
