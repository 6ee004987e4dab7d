// The inputs of a form. Each reports what is typed at once, and only that: an untouched value is never rewritten.

/** @import { Port, Type, Value } from '../types.js' */
import { fill, html } from '../dom.js';
import { keysOf } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { joinMembers, members, plain, stringValue, typedJSON, withUnit } from '../model/value.js';
import { shownTree } from '../state.js';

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
 * @param {string[]} choices an empty one omits the value
 * @param {(chosen: string) => void} change
 * @param {string} [fallback] what holds if the value is omitted
 */
export function selectInput(name, value, choices, change, fallback) {
  const options = [...new Set([...choices, value])].map((c) =>
    html('option', { value: c, selected: c === value }, c || (fallback ? `${fallback} (default)` : '—')),
  );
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

/** @type {Record<Type['form'], string>} */
const examples = { bool: '', number: '0', string: '', duration: 'such as 1.5s', struct: 'JSON', json: 'text or JSON' };

/**
 * Returns the input for a literal of a type: for a struct, one for each field.
 * @param {string} name
 * @param {Pick<Port, 'type' | 'choices' | 'default'> & {suggestions?: string[]}} port
 * @param {Value | undefined} value
 * @param {(value: Value | undefined) => void} change
 * @returns {Element}
 */
export function literalInput(name, { type, choices, default: fallback, suggestions }, value, change) {
  const parts = type.fields && value?.text === undefined ? members(value?.json ?? '{}') : undefined;
  if (type.fields && parts) return structInput(name, type.fields, parts, members(fallback ?? ''), change);
  /** @param {string} text */
  const typed = (text) => change(text === '' ? undefined : choices ? stringValue(text) : { json: typedJSON(text, type) });
  const offered = choices ?? (type.form === 'bool' ? ['true', 'false'] : undefined);
  if (offered) return selectInput(name, plain(value), ['', ...offered], typed, fallback);
  // Where the type is open, the quotes tell the string "1" from the number.
  const quoted = type.form === 'json' && value?.json !== undefined && typedJSON(plain(value), type) !== value.json;
  return textInput(name, quoted ? value.json : plain(value), typed, {
    placeholder: fallback ?? examples[type.form],
    suggestions,
  });
}

/**
 * @param {string} name
 * @param {{name: string, type: Type}[]} fields
 * @param {Map<string, string>} parts
 * @param {Map<string, string> | undefined} defaults
 * @param {(value: Value | undefined) => void} change
 */
function structInput(name, fields, parts, defaults, change) {
  // Go matches a field's name in any case.
  const known = fields.map((field) => ({
    ...field,
    member: [...parts.keys()].find((m) => m.toLowerCase() === field.name.toLowerCase()) ?? field.name,
  }));
  const strays = [...parts.keys()].filter((m) => !known.some(({ member }) => member === m));
  const all = [
    ...known,
    ...strays.map((m) => ({ name: m, member: m, type: /** @type {Type} */ ({ name: 'any', form: 'json' }) })),
  ];
  return html(
    'div',
    { class: 'struct' },
    ...all.map(({ name: label, member, type }) => {
      const written = parts.get(member);
      const json = written && type.form === 'duration' ? withUnit(written) : written;
      const fallback = defaults?.has(label) ? plain({ json: defaults.get(label) }) : undefined;
      return row(
        label,
        literalInput(`${name}.${label}`, { type, default: fallback }, json === undefined ? undefined : { json }, (value) => {
          if (value?.json === undefined) parts.delete(member);
          else parts.set(member, value.json);
          change(parts.size > 0 ? { json: joinMembers(parts) } : undefined);
        }),
      );
    }),
  );
}

/**
 * Returns the row for a port, with a switch between a literal and a key.
 * @param {Port & {suggestions?: string[]}} port
 * @param {Value | undefined} value
 * @param {(value: Value | undefined) => void} change
 */
export function portRow(port, value, change) {
  let isKey = value ? value.key !== undefined : Boolean(port.output) || port.name === 'left';
  const slot = html('div');
  const toggle =
    !port.fixed &&
    html('button', { class: 'bind', name: `${port.name}:key`, title: 'Use a key instead of a literal', onclick: flip }, '{key}');
  const fitting = keysOf(shownTree()).filter(
    ({ type }) => type.name === port.type.name || [type.name, port.type.name].includes('any'),
  );

  /** @param {Value | undefined} given */
  function show(given) {
    if (toggle) toggle.setAttribute('aria-pressed', String(isKey));
    const options = { placeholder: 'a variable or Component.Field', suggestions: fitting.map((key) => key.name) };
    fill(slot, [
      isKey
        ? textInput(port.name, given?.key, (key) => change(key ? { key } : undefined), options)
        : literalInput(port.name, port, given, change),
    ]);
  }
  function flip() {
    isKey = !isKey;
    edit(() => change(undefined), {});
    show(undefined);
    slot.querySelector('input')?.focus();
  }
  show(value);
  const traits = [port.type.name, port.output && 'output', port.required && 'required'].filter(Boolean).join(' · ');
  return html(
    'div',
    { class: 'port' },
    html(
      'div',
      { class: 'heading' },
      html('span', { class: 'label' }, port.name),
      html('span', { class: 'type' }, traits),
      toggle,
    ),
    slot,
    port.description && html('p', { class: 'hint' }, port.description),
  );
}
