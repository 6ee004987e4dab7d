// Writes a tree file, laid out as blueprint.Marshal does. The page does this itself, so that its
// work never depends on a server. How a kind is written follows from the grammar; see blueprint/form.go.

/** @import { Constant, Entry, File, Node, Tree, Value } from '../types.js' */
import { rowsOf } from './grid.js';
import { byName, isEdge, portOf } from './tree.js';
import { keyIn, members, plain } from './value.js';

/**
 * @typedef {object} Style
 * @property {Entry[]} kinds
 * @property {boolean} [forServer] gives each thing a line of its own, and names the game's own values
 */

// JSON text never holds a bare control character, so this one can bracket the uid of a line's thing.
const mark = '\0';

/** @param {string} text */
const quote = (text) => JSON.stringify(text).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');

/** @param {string} json */
const respace = (json) =>
  json.replace(/"(?:[^"\\]|\\.)*"|\s+|[,:]/g, (token) => (token === ',' || token === ':' ? `${token} ` : token.trim()));

/** @type {(name: string, json: string | undefined | false) => string[]} */
const field = (name, json) => (json ? [`${quote(name)}: ${json}`] : []);

/** @type {(name: string, text: string | undefined) => string[]} */
const optional = (name, text) => field(name, text && quote(text));

/** @param {string[]} fields */
const inline = (fields) => `{${fields.join(', ')}}`;

/**
 * @param {string} brackets
 * @param {string[]} items
 * @param {number} level
 * @param {Style} style
 */
function block([open, close], items, level, { forServer }) {
  if (forServer || items.length === 0) return open + items.join(',') + close;
  const indent = `\n${'  '.repeat(level)}`;
  return `${open}${indent}  ${items.join(`,${indent}  `)}${indent}${close}`;
}

/** @type {(uid: number, style: Style) => string} */
const lineOf = (uid, { forServer }) => (forServer ? `${mark}${uid}${mark}` : '');

/**
 * @param {Value} value
 * @param {Style} style
 */
function writeValue({ key, json = 'null', tag, go }, { forServer }) {
  if (key !== undefined) return quote(`{${key}}`);
  if (go && forServer) return `{"$go": ${quote(go.id)}, "json": ${json}, "edited": ${json !== go.json}, "lossy": ${!!go.lossy}}`;
  const names = [...(members(json)?.keys() ?? [])];
  const isMisread = json.startsWith('"') ? keyIn(plain({ json })) !== undefined : names.length === 1 && names[0].startsWith('$');
  const written = tag ?? (isMisread && '$literal');
  return written ? inline(field(written, respace(json))) : respace(json);
}

/**
 * Returns the field that names a node's kind, the port that it holds if any, and the field of the children.
 * @param {Entry} kind
 */
function formOf({ kind, named, ports }) {
  if (kind === 'edge') return { head: 'to', headPort: 'to', children: 'when' };
  const headPort = !named && ports[0]?.required ? ports[0].name : undefined;
  return { head: kind, headPort, children: named || headPort ? 'do' : kind };
}

/**
 * @param {Node} node
 * @param {Entry} kind
 * @param {Style} style
 */
function writePorts(node, kind, style) {
  const { head, headPort } = formOf(kind);
  // A port whose variable is gone may have the name of one that has a variable, which then counts.
  const rest = new Map(
    node.ports.toSorted((a, b) => byName(a, b) || (a.target ?? 0) - (b.target ?? 0)).map((p) => [p.name, p.value]),
  );
  const own = kind.ports.flatMap(({ name }) => {
    const value = rest.get(name);
    const json = value && writeValue(value, style);
    // In a head, null means omitted, and the list of a node without children would be taken for them.
    if (name === headPort && (!json || json === 'null' || (json.startsWith('[') && node.children.length === 0))) return field(head, 'null');
    rest.delete(name);
    return field(name === headPort ? head : name, json);
  });
  const others = [...rest].flatMap(([name, value]) => field(name, writeValue(value, style)));
  return [...own, ...field('ports', others.length > 0 && inline(others))];
}

/**
 * @param {Node} node
 * @param {Entry} kind
 * @param {number} level
 * @param {Style} style
 */
function writeChildren({ children }, kind, level, style) {
  const form = formOf(kind);
  const isState = kind.kind === 'state';
  const count = isState ? children.findLastIndex((child) => !isEdge(child)) + 1 : children.length;
  /** @param {Node[]} nodes */
  const list = (nodes) =>
    block(
      '[]',
      nodes.map((child) => writeNode(child, level + 1, style)),
      level,
      style,
    );
  const body =
    count === 1 && (kind.maxChildren === 1 || isState)
      ? writeNode(children[0], level, style)
      : (count > 0 || form.children === form.head) && list(children.slice(0, count));
  return [...field(form.children, body), ...field('edges', count < children.length && list(children.slice(count)))];
}

/**
 * @param {Node} node
 * @param {number} level
 * @param {Style} style
 * @returns {string}
 */
function writeNode(node, level, style) {
  const kind = style.kinds.find((entry) => entry.kind === node.kind) ?? { kind: node.kind, maxChildren: 0, ports: [] };
  const names = [
    ...field(node.kind, kind.named && quote(node.calls?.name ?? node.name ?? '')),
    ...optional('file', node.calls?.file),
    ...optional('name', node.calls || !kind.named ? node.name : ''),
  ];
  const own = [...names, ...writePorts(node, kind, style), ...optional('id', node.id), ...optional('note', node.note)];
  const children = writeChildren(node, kind, level, style);
  const [first] = node.children;
  // Such a node reads better as "idle", or "when this, to there".
  const childrenFirst = !first || (!style.forServer && isEdge(node) && first.children.length === 0 && !portOf(node, 'on'));
  return lineOf(node.uid, style) + inline(childrenFirst ? [...children, ...own] : [...own, ...children]);
}

/**
 * Gives each row of a table in a file of constants a line, so that a diff shows which was edited.
 * @param {Value} value
 * @param {Style} style
 */
function writeRows(value, style) {
  const text = writeValue(value, style);
  const rows = text.startsWith('{"$') ? [] : (rowsOf(text) ?? []);
  if (rows.length === 0 || !rows.every(({ json }) => /^[[{]/.test(json))) return text;
  const lines = rows.map(({ name, json }) => (name === undefined ? json : `${quote(name)}: ${json}`));
  return block(text.startsWith('[') ? '[]' : '{}', lines, 2, style);
}

/**
 * @param {Constant[]} constants
 * @param {number} level
 * @param {Style} style
 */
function writeConstants(constants, level, style, write = writeValue) {
  const fields = constants.map(({ uid, name, value = {} }) => `${lineOf(uid, style)}${quote(name)}: ${write(value, style)}`);
  return block('{}', fields, level, style);
}

/**
 * @param {Tree} tree
 * @param {number} level
 * @param {Style} style
 */
function treeFields(tree, level, style) {
  const variables = tree.variables.map(({ uid, name, type, initial, keep, required }) => {
    const first = field('initial', initial && writeValue(initial, style));
    const flags = [...field('keep', keep && 'true'), ...field('required', required && 'true')];
    return lineOf(uid, style) + inline([...field('name', quote(name)), ...optional('type', type), ...first, ...flags]);
  });
  const constants = (tree.constants ?? []).map(
    ({ file, values }) => lineOf(tree.uid, style) + (file ? quote(file) : writeConstants(values.toSorted(byName), level, style)),
  );
  return [
    ...field('name', quote(tree.name)),
    ...optional('note', tree.note),
    ...field('constants', constants.length > 0 && `[${constants.join(', ')}]`),
    ...field('variables', variables.length > 0 && block('[]', variables, level, style)),
    ...field('root', tree.root ? writeNode(tree.root, level, style) : `${lineOf(tree.uid, style)}null`),
  ];
}

/**
 * @param {Tree[]} trees
 * @param {Style} style
 */
function treesFields([main, ...rest], style) {
  const subtrees = rest.map((tree) => lineOf(tree.uid, style) + block('{}', treeFields(tree, 3, style), 2, style));
  return [...treeFields(main, 1, style), ...field('subtrees', rest.length > 0 && block('[]', subtrees, 1, style))];
}

/**
 * @param {File} file
 * @param {Style} style
 * @returns {{text: string, uids: number[]}} for the server, the uids of the things on its lines, from line 1 at index 1
 */
export function writeFile({ schema, trees, table }, style) {
  const main = table ?? trees.at(0);
  if (!main) return { text: '', uids: [] };
  const own = table
    ? [...optional('note', table.note), ...field('constants', writeConstants(table.values, 1, style, writeRows))]
    : treesFields(trees, style);
  const fields = [...optional('$schema', schema), ...field('version', '1'), ...own];
  const parts = `${block('{}', fields, 0, style)}\n`.split(mark);
  return {
    text: parts.filter((_, i) => i % 2 === 0).join('\n'),
    uids: [0, main.uid, ...parts.filter((_, i) => i % 2 === 1).map(Number)],
  };
}
