// A list or an object as a table: a row for each item, and a column for each member that some item has, however deep.

import { items, joinMembers, members } from './value.js';

/** @typedef {string[]} Column the path to a member of an item; an empty one is the item itself */
/** @typedef {{name?: string, json: string}} Row that of a list has no name */

/**
 * @param {string} json
 * @returns {Row[] | undefined} undefined if it is neither a list nor an object
 */
export function rowsOf(json) {
  const named = members(json);
  return named ? [...named].map(([name, item]) => ({ name, json: item })) : items(json)?.map((item) => ({ json: item }));
}

/**
 * @param {Row[]} rows
 * @param {boolean} isList
 */
export const joinRows = (rows, isList) =>
  isList ? `[${rows.map(({ json }) => json).join(',')}]` : joinMembers(new Map(rows.map(({ name = '', json }) => [name, json])));

/** @type {(json: string) => Column[]} */
function pathsIn(json) {
  const parts = members(json);
  return parts?.size ? [...parts].flatMap(([name, part]) => pathsIn(part).map((path) => [name, ...path])) : [[]];
}

/** @param {Row[]} rows */
export function columnsOf(rows) {
  const paths = rows.flatMap(({ json }) => pathsIn(json));
  return [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()];
}

/**
 * Returns nothing where the item has another shape than the column, so that no cell overwrites another.
 * @param {string | undefined} json of an item
 * @param {Column} column
 * @returns {{json?: string} | undefined}
 */
export function cellOf(json, [name, ...rest]) {
  if (json === undefined) return {};
  const parts = members(json);
  if (name === undefined) return parts?.size ? undefined : { json };
  return parts && cellOf(parts.get(name), rest);
}

/**
 * Returns an item with one cell changed.
 * @param {string | undefined} json
 * @param {Column} column
 * @param {string | undefined} cell none takes the member away
 * @returns {string | undefined}
 */
export function withCell(json, [name, ...rest], cell) {
  if (name === undefined) return cell;
  const parts = members(json ?? '') ?? new Map();
  const part = withCell(parts.get(name), rest, cell);
  if (part === undefined) parts.delete(name);
  else parts.set(name, part);
  return json === undefined && parts.size === 0 ? undefined : joinMembers(parts);
}
