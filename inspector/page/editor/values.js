// The inputs for a literal of some type. Typing changes what a value is, never its type.

/** @import { Port, Type, Value } from '../types.js' */
import { fill, html } from '../dom.js';
import { anyType } from '../model/grammar.js';
import { joinMembers, members, plain, stringValue, typedJSON, withUnit } from '../model/value.js';
import { state } from '../state.js';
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
  const isNumber = /^\$(u?int|float)/.test(tag);
  return state.setup.tags.find(({ name }) => name === tag)?.type ?? { name: tag.slice(1), form: isNumber ? 'number' : 'string' };
}

/**
 * Returns the input for plain JSON of a type: for a struct, one for each field.
 * @param {string} name
 * @param {Slot} slot
 * @param {string | undefined} json
 * @param {(json: string | undefined) => void} change
 * @returns {Element}
 */
export function jsonInput(name, { type, choices, default: fallback, suggestions }, json, change) {
  const parts = type.fields && members(json ?? '{}');
  if (type.fields && parts) return structInput(name, type.fields, parts, members(fallback ?? ''), change);
  const text = plain({ json });
  /** @param {string} typed */
  const take = (typed) => change(typed === '' ? undefined : choices ? stringValue(typed).json : typedJSON(typed, type));
  const offered = choices ?? (type.form === 'bool' ? ['true', 'false'] : undefined);
  if (offered) return selectInput(name, text, ['', ...offered], take, fallback);
  // Where the type is open, the quotes tell the string "1" from the number.
  const isQuoted = json !== undefined && type.form === 'json' && typedJSON(text, type) !== json;
  const options = { placeholder: fallback ?? examples[type.form], suggestions };
  if (type.form !== 'json') return textInput(name, text, take, options);
  const input = textInput(name, isQuoted ? json : text, take, options);
  /** @param {string} typed */
  const mark = (typed) => input.classList.toggle('unparsed', /^\s*(\[|\{\s*")/.test(typed) && typedJSON(typed, type).startsWith('"'));
  input.addEventListener('input', ({ target }) => mark(/** @type {HTMLInputElement} */ (target).value));
  mark(isQuoted ? json : text);
  return input;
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
