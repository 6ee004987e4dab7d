/** @import { Node, Port } from '../types.js' */
import { html } from '../dom.js';
import { lookOf } from '../families.js';
import { icon } from '../icons.js';
import { edgesTo } from '../model/edits.js';
import { anyType, entryOf, outcomesOf, portsOf } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { kindTitle } from '../model/label.js';
import { isEdge, isState, portOf, setPort } from '../model/tree.js';
import { stringValue } from '../model/value.js';
import { announce, calleeOf, parentOf, state } from '../state.js';
import { commandButton } from './commands.js';
import { portRow, row, selectInput, textInput } from './fields.js';

/** @param {Node} node */
export function nodeHeading(node) {
  const entry = entryOf(node);
  const look = lookOf(entry.kind);
  const actions = ['add', 'wrap', 'duplicate', 'earlier', 'later', 'extract', 'delete'].map((name) => commandButton(name));
  return [
    html(
      'h2',
      { class: look.family.colour },
      icon(look.icon),
      entry.name ?? kindTitle(node.kind),
      entry.name && html('small', {}, entry.kind),
    ),
    entry.description && html('p', { class: 'hint' }, entry.description),
    html('div', { class: 'actions' }, ...actions),
  ];
}

/** @param {Node} node */
export function nodeFields(node) {
  const entry = entryOf(node);
  const isUnknown = entry.registered && !entry.name;
  const id = state.places.get(node.uid)?.id;
  return [
    kindRow(node),
    (entry.named || node.name) && nameRow(node),
    ...portsOf(node).map((port) =>
      portRow(withChoices(node, port), portOf(node, port.name), (value) => setPort(node, port.name, value)),
    ),
    isUnknown && extraPort(node),
    html('hr'),
    row(
      'Note',
      textInput('note', node.note, (note) => (node.note = note || undefined), { multiline: true }),
    ),
    row(
      'ID',
      textInput('id', node.id, (own) => (node.id = own || undefined), { placeholder: node.id ? '' : id }),
      'With an ID, a node keeps its agents when an edit moves it.',
    ),
  ];
}

/**
 * Offers the kinds that could take over a node's children.
 * @param {Node} node
 */
function kindRow(node) {
  const kinds = state.setup.kinds.filter(
    (k) => k.maxChildren >= Math.max(1, node.children.length) && !k.named && !['machine', 'edge'].includes(k.kind),
  );
  const current = kinds.find((k) => k.kind === node.kind);
  if (!current) return undefined;
  const input = selectInput(
    'kind',
    kindTitle(node.kind),
    kinds.map((k) => kindTitle(k.kind)),
    (title) => {
      const chosen = kinds.find((k) => kindTitle(k.kind) === title) ?? current;
      node.kind = chosen.kind;
      node.ports = node.ports.filter(({ name }) => chosen.ports.some((port) => port.name === name));
    },
  );
  return row('Kind', rebuilding(input));
}

/** @param {Node} node */
function calleeRow(node) {
  const trees = state.document.trees.slice(1);
  const input = selectInput(
    'calls',
    calleeOf(node)?.name ?? '',
    trees.map((tree) => tree.name),
    (name) => {
      Object.assign(node, { name, calls: trees.find((tree) => tree.name === name)?.uid });
    },
  );
  return row('Calls', rebuilding(input));
}

/** @param {Node} node */
function leafRow(node) {
  const leaves = state.setup.leaves.filter((leaf) => leaf.maxChildren >= node.children.length);
  const names = leaves.map((leaf) => leaf.name ?? '');
  const input = selectInput('name', node.name ?? '', names, (name) => {
    Object.assign(node, { name, kind: leaves[names.indexOf(name)]?.kind ?? node.kind });
  });
  return row('Leaf', rebuilding(input));
}

/** @param {Node} node */
function nameRow(node) {
  if (node.kind === 'subtree') return calleeRow(node);
  if (entryOf(node).registered && state.setup.leaves.length > 0) return leafRow(node);
  // Found before typing, since a half-typed name may be that of another state.
  const edges = edgesTo(node);
  const input = textInput('name', node.name, (name) => {
    node.name = name || undefined;
    for (const edge of edges) setPort(edge, 'to', stringValue(name));
  });
  return row('Name', input);
}

/** @param {Element} input decides which ports the node has */
function rebuilding(input) {
  input.addEventListener('change', () => announce('form'));
  return input;
}

/**
 * Adds to an edge's ports what only its machine knows.
 * @param {Node} node
 * @param {Port} port
 */
function withChoices(node, port) {
  const owner = parentOf(node);
  if (!isEdge(node) || !owner) return port;
  const machine = owner.kind === 'machine' ? owner : parentOf(owner);
  const states = machine?.children.filter(isState) ?? [];
  if (port.name === 'to') return { ...port, choices: states.map((each) => each.name ?? '') };
  if (port.name !== 'on') return port;
  return { ...port, suggestions: [...new Set([...(owner === machine ? states : [owner]).flatMap(outcomesOf), '*'])] };
}

/**
 * Lets a leaf that no catalogue describes have any port.
 * @param {Node} node
 */
function extraPort(node) {
  const input = html('input', {
    name: 'new port',
    'aria-label': 'new port',
    placeholder: 'name, then Enter',
    autocomplete: 'off',
  });
  const line = row('New port', html('div', { class: 'input' }, input));
  input.addEventListener('change', () => {
    const name = input.value.trim();
    input.value = '';
    if (!name || portOf(node, name)) return;
    edit(() => setPort(node, name, stringValue('')), {});
    const added = portRow({ name, type: anyType }, portOf(node, name), (value) => setPort(node, name, value));
    line.before(added);
    added.querySelector('input')?.focus();
  });
  return line;
}
