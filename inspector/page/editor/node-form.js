/** @import { Entry, Node, Port } from '../types.js' */
import { fill, html } from '../dom.js';
import { lookOf } from '../families.js';
import { icon } from '../icons.js';
import { anyType, become, callEntries, entryOf, namesEvent, portsOf } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { kindTitle, labelOf } from '../model/label.js';
import { freeName, isEdge, isResettable, portOf, setPort, walk } from '../model/tree.js';
import { stringValue } from '../model/value.js';
import { shownTree, state } from '../state.js';
import { commandButton } from './commands.js';
import { edgeRows } from './edge-form.js';
import { rebuilding, row, selectInput, textInput } from './fields.js';
import { expressionRow, portRow } from './port-row.js';

/** @type {Record<string, string>} the port of each kind that is most often given a key */
const keyPorts = { compare: 'left', switch: 'switch', forEach: 'forEach', run: 'run', raise: 'on' };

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
  const id = state.places.get(node.uid)?.id;
  const ports = html('div', { class: 'ports' }, ...portRows(node));
  /** @param {string} name */
  const rename = (name) => {
    node.name = name || undefined;
    if (namesEvent(node)) fill(ports, portRows(node));
  };
  const suggestions = namesEvent(node) ? eventNames() : [];
  return [
    identityRow(node),
    (entry.named || node.name) && !isChosen(node) && row('Name', textInput('name', node.name, rename, { suggestions })),
    ports,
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

/** @param {Node} node */
function portRows(node) {
  const ports = portsOf(node);
  const special = isEdge(node) ? edgeRows(node, ports) : undefined;
  return [...ports.flatMap((port) => special?.get(port.name) ?? rowOf(node, port)), entryOf(node).open && extraPort(node)];
}

/**
 * @param {Node} node
 * @param {Port} port
 */
function rowOf(node, port) {
  const traits = { wantsKey: keyPorts[node.kind] === port.name, mayBeLive: ['task', 'leaf'].includes(entryOf(node).kind) };
  const rowFor = node.kind === 'expr' && port.name === 'expr' ? expressionRow : portRow;
  return rowFor({ ...port, ...traits }, portOf(node, port.name, port.target), (value) => setPort(node, port.name, value, port.target));
}

/** Returns the events that the game has declared, and those that some node names. */
function eventNames() {
  const used = [...state.places.values()].map(({ node }) => node).filter(namesEvent);
  return [...new Set([...state.setup.events, ...used].flatMap(({ name }) => name ?? []))];
}

/**
 * Offers the tree's cooldowns and limits. The one that is chosen gets the ID that a reset needs.
 * @param {Node} reset
 */
function resetRow(reset) {
  const nodes = [...walk(shownTree()?.root ?? null)];
  const targets = nodes.filter(isResettable);
  /** @param {Node} node */
  const describe = (node) => [node, ...node.children].map((each) => labelOf(each).title).join(' › ');
  const choices = targets.map((node) => ({ value: String(node.uid), label: node.id ? `${node.id}: ${describe(node)}` : describe(node) }));
  if (!reset.target) choices.unshift({ value: '', label: reset.name || '—' });
  const input = selectInput('resets', String(reset.target ?? ''), choices, (chosen) => {
    const target = targets.find(({ uid }) => String(uid) === chosen);
    if (!target) return;
    target.id ||= freeName(target.kind, nodes.map(({ id }) => ({ name: id })));
    reset.target = target.uid;
  });
  return row('Resets', input, targets.length > 0 ? undefined : 'This tree has no cooldown and no limit.');
}

/** @param {Node} node whether its name is chosen from a list, and not typed */
function isChosen(node) {
  if (node.calls) return !node.name;
  const { registered } = entryOf(node);
  return node.kind === 'reset' || (registered && state.setup.leaves.length > 0);
}

/**
 * Offers what else a node could be: a call of another tree, another leaf, or a kind that could take over its children.
 * @param {Node} node
 */
function identityRow(node) {
  const { kinds, leaves } = state.setup;
  /** @type {(label: string, name: string, current: string, entries: Entry[], titleOf: (entry: Entry) => string) => Element} */
  const choice = (label, name, current, entries, titleOf) => {
    const isCurrent = (/** @type {Entry} */ e) => (e.calls?.target ? e.calls.target === node.calls?.target : titleOf(e) === current);
    const choices = entries.map((entry, i) => ({ value: isCurrent(entry) ? current : `#${i}`, label: titleOf(entry) }));
    const input = selectInput(name, current, choices, (chosen) => {
      const entry = entries[choices.findIndex(({ value }) => value === chosen)];
      if (entry) become(node, entry);
    });
    return row(label, rebuilding(input));
  };
  if (node.calls) {
    return choice('Calls', 'calls', node.calls.name, callEntries(), (e) => [e.name, e.calls?.file].filter(Boolean).join(' in '));
  }
  if (node.kind === 'reset') return resetRow(node);
  if (isChosen(node)) {
    const fitting = leaves.filter((leaf) => leaf.maxChildren >= node.children.length);
    return choice('Leaf', 'name', node.name ?? '', fitting, (leaf) => leaf.name ?? '');
  }
  const fitting = kinds.filter(
    (k) => k.maxChildren >= Math.max(1, node.children.length) && !k.named && !['machine', 'edge'].includes(k.kind),
  );
  return (
    fitting.some((k) => k.kind === node.kind) && choice('Kind', 'kind', kindTitle(node.kind), fitting, (k) => kindTitle(k.kind))
  );
}

/**
 * Lets a node whose ports no catalogue describes have any.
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
    const added = rowOf(node, { name, type: anyType });
    line.before(added);
    added.querySelector('input')?.focus();
  });
  return line;
}
