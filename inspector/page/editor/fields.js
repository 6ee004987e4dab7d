// The inputs of a form. Each reports what is typed at once, and only that: an untouched value is never rewritten.

import { html } from '../dom.js';
import { edit } from '../model/history.js';
import { announce } from '../state.js';

let lastList = 0;

/**
 * @param {string} name
 * @param {string | undefined} value
 * @param {(typed: string) => void} change
 * @param {{placeholder?: string, suggestions?: string[], multiline?: boolean, disabled?: boolean}} options
 */
export function textInput(name, value, change, { placeholder, suggestions = [], multiline, disabled } = {}) {
  const list =
    suggestions.length > 0 &&
    html('datalist', { id: `list-${++lastList}` }, ...suggestions.map((s) => html('option', { value: s })));
  const input = html(multiline ? 'textarea' : 'input', {
    name,
    'aria-label': name,
    placeholder,
    disabled,
    list: list && list.id,
    autocomplete: 'off',
    spellcheck: 'false',
  });
  input.value = value ?? '';
  input.addEventListener('input', () => edit(() => change(input.value), input));
  return html('div', { class: 'input' }, input, list);
}

/**
 * @param {string} name
 * @param {string} value
 * @param {(string | {value: string, label: string})[]} choices an empty string omits the value
 * @param {(chosen: string) => void} change
 * @param {string} [fallback] what holds if the value is omitted
 */
export function selectInput(name, value, choices, change, fallback) {
  /** @param {string} text */
  const plain = (text) => ({ value: text, label: text || (fallback ? `${fallback} (default)` : '—') });
  const all = choices.map((choice) => (typeof choice === 'string' ? plain(choice) : choice));
  if (!all.some((choice) => choice.value === value)) all.push(plain(value));
  const options = all.map((choice) => html('option', { value: choice.value, selected: choice.value === value }, choice.label));
  const select = html('select', { name, 'aria-label': name }, ...options);
  select.addEventListener('change', () => edit(() => change(select.value), {}));
  return html('div', { class: 'input' }, select);
}

/**
 * @param {string} label
 * @param {Element} input
 * @param {string} [hint]
 */
export const row = (label, input, hint) =>
  html('div', { class: 'row' }, html('span', { class: 'label' }, label), input, hint && html('p', { class: 'hint' }, hint));

/** @param {Element} input decides which other inputs the form has */
export function rebuilding(input) {
  input.addEventListener('change', () => announce('form'));
  return input;
}

/** @param {number} uid of a variable or constant, whose name is typed next */
export function focusThing(uid) {
  const input = document.querySelector(`[data-thing="${uid}"] input`);
  if (!(input instanceof HTMLInputElement)) return;
  input.focus();
  input.select();
}
