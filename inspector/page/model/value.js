// Literals stay JSON text throughout: JSON.parse would round a 64-bit integer, and turn 1.0 into 1.

/** @import { Type, Value } from '../types.js' */

/**
 * @param {string} text
 * @returns {Value}
 */
export const stringValue = (text) => ({ json: JSON.stringify(text) });

/**
 * Returns a literal as one would type it: a string without its quotes.
 * @param {Value | undefined} value
 * @returns {string}
 */
export function plain(value) {
  if (value?.json === undefined) return '';
  return value.json.startsWith('"') ? JSON.parse(value.json) : value.json;
}

/** @param {Value | undefined} value */
export const isExpression = (value) => (value?.tag === '$expr' || value?.tag === '$live') && Boolean(value.json?.startsWith('"'));

/** @param {string} text */
function isJSON(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns the JSON for what was typed into a field. What does not fit becomes a string, for validation to explain.
 * @param {string} typed
 * @param {Type} type
 */
export function typedJSON(typed, type) {
  if (type.form === 'string') return JSON.stringify(typed);
  const text = typed.trim();
  if (type.form === 'duration') return JSON.stringify(text);
  if (isJSON(text)) return text;
  return type.form === 'number' && text !== '' && Number.isFinite(Number(text)) ? String(Number(text)) : JSON.stringify(text);
}

/**
 * Returns the key that a text names if it is in braces, as in a file.
 * @param {string} text
 */
export const keyIn = (text) => (text.startsWith('{') && text.endsWith('}') ? text.slice(1, -1) : undefined);

/** @type {[string, bigint][]} */
const units = [
  ['s', 1_000_000_000n],
  ['ms', 1_000_000n],
  ['µs', 1_000n],
  ['ns', 1n],
];

/**
 * Returns a duration within a struct as one would type it, where the file has bare nanoseconds.
 * A number that is too small to be read so stays as it is, for validation to explain.
 * @param {string} json
 */
export function withUnit(json) {
  if (!/^-?[1-9]\d{5,18}$/.test(json)) return json;
  const [unit, size] = units.find(([, size]) => BigInt(json) % size === 0n) ?? ['ns', 1n];
  return JSON.stringify(`${BigInt(json) / size}${unit}`);
}

/**
 * Returns the texts between the brackets, commas and colons of a JSON list or object.
 * @param {string} json
 */
function piecesOf(json) {
  const pieces = [];
  let depth = 0;
  let start = 1;
  for (const { 0: token, index } of json.matchAll(/"(?:[^"\\]|\\.)*"|[{}[\],:]/g)) {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (depth === 0 || (depth === 1 && (token === ',' || token === ':'))) {
      pieces.push(json.slice(start, index).trim());
      start = index + 1;
    }
  }
  return pieces.filter(Boolean);
}

/**
 * Splits a JSON list into the text of its items.
 * @param {string} json
 * @returns {string[] | undefined} undefined if it is no list
 */
export const items = (json) => (json.startsWith('[') ? piecesOf(json) : undefined);

/**
 * Splits a JSON object into the text of its members.
 * @param {string} json
 * @returns {Map<string, string> | undefined} undefined if it is no object
 */
export function members(json) {
  if (!json.startsWith('{')) return undefined;
  const pieces = piecesOf(json);
  const found = new Map();
  for (let i = 1; i < pieces.length; i += 2) found.set(JSON.parse(pieces[i - 1]), pieces[i]);
  return found;
}

/** @param {Map<string, string>} parts as from {@link members} */
export const joinMembers = (parts) => `{${[...parts].map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;

/**
 * Returns a value in brief, with a key or an expression in braces, and in quotes a string that could be taken for one.
 * @param {Value | undefined} value
 * @returns {string}
 */
export function brief(value) {
  if (value?.key !== undefined) return `{${value.key}}`;
  if (isExpression(value)) return `${value?.tag === '$live' ? 'live ' : ''}{${plain(value)}}`;
  if (value?.json?.startsWith('"{')) return value.json;
  const parts = members(value?.json ?? '');
  return parts ? `(${[...parts.values()].map((json) => brief({ json })).join(', ')})` : plain(value);
}
