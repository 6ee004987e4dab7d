// The text of keys and expressions. Only Go parses and types them; the page needs no more than their tokens.

/** @import { Mention, Node, Value } from '../types.js' */
import { isExpression, plain, stringValue } from './value.js';

const tokens = /"(?:[^"\\]|\\.)*"?|`[^`]*`?|\/\/.*|\/\*[^]*?(?:\*\/|$)|\d[\p{L}\p{Nd}_.]*|[\p{L}_][\p{L}\p{Nd}_]*|[-=!<>&|^]+|\S/gu;

/** @param {string} text */
export const isName = (text) => /^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(text);

/** @param {string} text */
const tokensOf = (text) => [...text.matchAll(tokens)].map(({ 0: token, index }) => ({ token, start: index }));

/**
 * Returns the text of a port's key or expression, or undefined for a literal.
 * @param {Node} node
 * @param {{name: string, value: Value}} port
 */
export function textOf({ kind }, { name, value }) {
  const isOwn = kind === 'expr' && name === 'expr' && value.json?.startsWith('"');
  return value.key ?? (isOwn || isExpression(value) ? plain(value) : undefined);
}

/**
 * Splits a text at the names that are neither fields nor functions.
 * @param {string} text
 * @param {boolean} isKey which, unless it has an index, may start with any name at all
 * @returns {(string | Mention)[]}
 */
export function split(text, isKey) {
  if (isKey && !text.includes('[')) {
    const [name] = text.split('.', 1);
    return [{ name }, text.slice(name.length)];
  }
  const parts = [];
  let end = 0;
  const all = tokensOf(text);
  for (const [i, { token, start }] of all.entries()) {
    if (!isName(token) || all[i - 1]?.token === '.' || all[i + 1]?.token === '(') continue;
    parts.push(text.slice(end, start), { name: token });
    end = start + token.length;
  }
  return [...parts, text.slice(end)];
}

/** @param {Value} value */
export const mentionsOf = ({ parts = [] }) => parts.filter((part) => typeof part !== 'string');

/** @param {Value} value takes its text from its parts */
export function rejoin(value) {
  const text = (value.parts ?? []).map((part) => (typeof part === 'string' ? part : part.name)).join('');
  Object.assign(value, value.key === undefined ? stringValue(text) : { key: text });
}

/**
 * Returns the start and end of the token at a column, which counts characters from 1 as Go does.
 * @param {string} text
 * @param {number} column
 */
export function spanAt(text, column) {
  const at = [...text].slice(0, column - 1).join('').length;
  const found = tokensOf(text).find(({ token, start }) => start <= at && at < start + token.length);
  return [at, found ? found.start + found.token.length : at];
}

/**
 * Returns the name that is being typed at the caret, and the steps that lead to it: in "a[i].b.c", those are a, [] and b.
 * @param {string} text
 * @param {number} caret
 * @returns {{path: string[], start: number, end: number} | undefined} undefined where no name can stand
 */
export function nameAt(text, caret) {
  // With a letter at the caret, there is a token even where nothing is typed yet.
  const all = tokensOf(`${text.slice(0, caret)}x${text.slice(caret)}`);
  let i = all.findLastIndex(({ start }) => start <= caret);
  const { token, start } = all[i];
  if (!isName(token)) return undefined;
  const path = [];
  while (all[i - 1]?.token === '.') {
    for (i -= 2; all[i]?.token === ']'; path.unshift('[]')) {
      let depth = 0;
      do depth += Number(all[i].token === ']') - Number(all[i].token === '[');
      while (--i >= 0 && depth > 0);
    }
    if (!isName(all[i]?.token ?? '')) return undefined;
    path.unshift(all[i].token);
  }
  return { path, start, end: start + token.length - 1 };
}
