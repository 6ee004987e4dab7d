// The inputs for a value: a literal of some type, or a key. Typing changes what a value is, never its type.

/** @import { Port, Type, Value } from '../types.js' */
import { fill, html } from '../dom.js';
import { anyType, keysOf } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { brief, joinMembers, keyIn, members, plain, stringValue, typedJSON, withUnit } from '../model/value.js';
import { shownTree, state } from '../state.js';
import { row, selectInput, textInput } from './fields.js';

/** @typedef {Pick<Port, 'type' | 'choices' | 'default'> & {suggestions?: string[]}} Slot what a literal must fit */
/** @typedef {(value: Value | undefined) => void} Change */

/** @type {Record<Type['form'], string>} */
const examples = { bool: '', number: '0', string: '', duration: 'such as 1.5s', struct: 'JSON', json: 'text or JSON' };

/**
 * Returns the type that a tag gives its value, if it gives one.
 * @param {string | undefined} tag
 * @returns {Type | undefined}
 */
function typeOfTag(tag) {
  if (!tag || tag === '$literal') return undefined;
  return state.setup.tags.find(({ name }) => name === tag)?.type ?? { name: tag.slice(1), form: 'number' };
}

/**
 * Returns the input for plain JSON of a type: for a struct, one for each field.
 * @param {string} name
 * @param {Slot} slot
 * @param {string | undefined} json
 * @param {(json: string | undefined) => void} change
 * @returns {Element}
 */
function jsonInput(name, { type, choices, default: fallback, suggestions }, json, change) {
  const parts = type.fields && members(json ?? '{}');
  if (type.fields && parts) return structInput(name, type.fields, parts, members(fallback ?? ''), change);
  const text = plain({ json });
  /** @param {string} typed */
  const take = (typed) => change(typed === '' ? undefined : choices ? stringValue(typed).json : typedJSON(typed, type));
  const offered = choices ?? (type.form === 'bool' ? ['true', 'false'] : undefined);
  if (offered) return selectInput(name, text, ['', ...offered], take, fallback);
  // Where the type is open, the quotes tell the string "1" from the number.
  const isQuoted = json !== undefined && type.form === 'json' && typedJSON(text, type) !== json;
  return textInput(name, isQuoted ? json : text, take, { placeholder: fallback ?? examples[type.form], suggestions });
}

/**
 * @param {string} name
 * @param {{name: string, type: Type}[]} fields
 * @param {Map<string, string>} parts
 * @param {Map<string, string> | undefined} defaults
 * @param {(json: string | undefined) => void} change
 */
function structInput(name, fields, parts, defaults, change) {
  // Go matches a field's name in any case.
  const known = fields.map((field) => ({
    ...field,
    member: [...parts.keys()].find((m) => m.toLowerCase() === field.name.toLowerCase()) ?? field.name,
  }));
  const strays = [...parts.keys()].filter((m) => !known.some(({ member }) => member === m));
  const rows = [...known, ...strays.map((m) => ({ name: m, member: m, type: anyType }))].map(({ name: label, member, type }) => {
    const written = parts.get(member);
    const fallback = defaults?.has(label) ? plain({ json: defaults.get(label) }) : undefined;
    /** @param {string | undefined} json */
    const take = (json) => {
      if (json === undefined) parts.delete(member);
      else parts.set(member, json);
      change(parts.size > 0 ? joinMembers(parts) : undefined);
    };
    const json = written && type.form === 'duration' ? withUnit(written) : written;
    return row(label, jsonInput(`${name}.${label}`, { type, default: fallback }, json, take));
  });
  return html('div', { class: 'struct' }, ...rows);
}

/**
 * Returns the input for a literal. Where the literal has a type of its own, or could, that is shown beside it.
 * @param {string} name
 * @param {Slot} slot
 * @param {Value | undefined} value
 * @param {Change} change
 */
export function literalInput(name, slot, value, change) {
  let { json, tag } = value ?? {};
  const go = value?.go;
  const input = html('div');
  const report = () => change(json === undefined ? undefined : { json, tag, go: typeOfTag(tag) ? undefined : go });
  const typeNow = () => typeOfTag(tag) ?? slot.type;
  const show = () =>
    fill(input, [
      jsonInput(name, { ...slot, type: typeNow() }, json, (typed) => {
        json = typed;
        report();
      }),
    ]);
  /** @param {string} chosen */
  const retag = (chosen) => {
    tag = chosen || undefined;
    json &&= typedJSON(plain({ json }), typeNow());
    report();
    show();
  };
  show();
  const own = typeOfTag(tag) && tag;
  if (!own && slot.type.name !== anyType.name) return input;
  const tags = new Set([...state.setup.tags.map((each) => each.name), ...(own ? [own] : [])]);
  const choices = [
    { value: '', label: 'plain' },
    ...[...tags].map((each) => ({ value: each, label: typeOfTag(each)?.name ?? '' })),
  ];
  return html('div', { class: 'typed' }, input, selectInput(`${name}:type`, own || '', choices, retag));
}

/**
 * Returns the key that a literal would be taken for by whoever typed it: a name in braces.
 * @param {Value | undefined} literal
 */
function keyTypedAs(literal) {
  const key = literal?.json?.startsWith('"') && literal.tag !== '$literal' ? keyIn(plain(literal)) : undefined;
  return key && !/[{}":]/.test(key) ? key : undefined;
}

/**
 * Returns the row for a port, with a switch between a literal and a key. Each side remembers what it had.
 * @param {Port & {suggestions?: string[]}} port
 * @param {Value | undefined} value
 * @param {Change} change
 */
export function portRow(port, value, change) {
  let isKey = value ? value.key !== undefined : Boolean(port.output) || port.name === 'left';
  let [literal, key] = isKey ? [undefined, value] : [value, undefined];
  const slot = html('div');
  const toggle =
    !port.fixed &&
    html('button', { class: 'bind', name: `${port.name}:key`, title: 'Use a key instead of a literal', onclick: flip }, '{key}');
  const fitting = keysOf(shownTree()).filter(
    ({ type }) => type.name === port.type.name || [type.name, port.type.name].includes('any'),
  );

  /** @param {boolean} pressed */
  function press(pressed) {
    isKey = pressed;
    if (toggle) toggle.setAttribute('aria-pressed', String(pressed));
  }
  /** @type {Change} */
  function takeLiteral(typed) {
    const name = port.fixed ? undefined : keyTypedAs(typed);
    if (name) key = { key: name };
    // The switch makes it a literal after all.
    literal = name ? { ...typed, tag: typed?.tag ?? '$literal' } : typed;
    press(Boolean(name));
    change(name ? key : literal);
  }
  /** @param {string} typed */
  function takeKey(typed) {
    const name = typed.replace(/^\{|\}$/g, '');
    key = name ? { key: name } : undefined;
    change(key);
  }
  function show() {
    press(isKey);
    // The value stays until there is another.
    const stays = (isKey ? !key && literal : !literal && key) || undefined;
    const placeholder = stays ? `still ${brief(stays)}` : 'a variable or Component.Field';
    fill(slot, [
      isKey
        ? textInput(port.name, key?.key, takeKey, { placeholder, suggestions: fitting.map(({ name }) => name) })
        : literalInput(port.name, port, literal, takeLiteral),
    ]);
    if (stays && !isKey) slot.append(html('p', { class: 'hint stays' }, placeholder));
  }
  function flip() {
    isKey = !isKey;
    const remembered = isKey ? key : literal;
    if (remembered) edit(() => change(remembered), {});
    show();
    /** @type {HTMLElement | null} */ (slot.querySelector('input, select'))?.focus();
  }
  slot.addEventListener('input', () => slot.querySelector('.stays')?.remove());
  show();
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
