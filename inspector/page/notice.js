import { byID, fill, html, refill } from './dom.js';

/**
 * Says something for a few seconds.
 * @param {string} message
 */
export function toast(message) {
  fill(byID('toast'), [html('span', {}, message)]);
}

/**
 * Says something until it is closed, or there is other news on its topic.
 * @param {string} topic
 * @param {string} message empty takes the banner away
 * @param {Record<string, () => unknown>} choices
 */
export function banner(topic, message, choices = {}) {
  const old = byID('banner').querySelector(`[data-topic="${CSS.escape(topic)}"]`);
  if (!message) return old?.remove();
  const all = { ...choices, Close: () => banner(topic, '') };
  const shown = old ?? byID('banner').appendChild(html('div', { 'data-topic': topic }));
  offered.set(topic, all);
  // Returning to the window brings the same news again, and the click that did so must find its button still there.
  refill(shown, [message, Object.keys(all)], () => [
    html('span', {}, message),
    ...Object.keys(all).map((label) => html('button', { onclick: () => offered.get(topic)?.[label]() }, label)),
  ]);
}

/** @type {Map<string, Record<string, () => unknown>>} */
const offered = new Map();

export const closeBanners = () => fill(byID('banner'), []);

/** @param {string} trouble empty if the server answers */
export function connection(trouble) {
  byID('connection').textContent = trouble;
}
