// Elements are built from strings as text nodes, never parsed, so no name can become markup.

/** @typedef {Element | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function under "onclick" is a listener for "click"
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  return fill(element, children);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @param {string} id of an element in index.html */
export const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id of an input in index.html */
export const inputByID = (id) => /** @type {HTMLInputElement} */ (byID(id));

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills an element only if its data has changed, so that a click or a text selection in it survives a poll.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} render
 */
export function refill(element, data, render) {
  const signature = JSON.stringify(data) ?? '';
  if (shown.get(element) === signature) return;
  shown.set(element, signature);
  fill(element, render());
}
