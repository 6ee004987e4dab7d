/** @import { Entry, Node } from '../types.js' */
import { html } from '../dom.js';
import { lookOf } from '../families.js';
import { icon } from '../icons.js';
import { anyType, become, callEntries, entryOf, portsOf } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { kindTitle } from '../model/label.js';
import { isEdge, portOf, setPort } from '../model/tree.js';
import { stringValue } from '../model/value.js';
import { state } from '../state.js';
import { commandButton } from './commands.js';
import { edgeRows } from './edge-form.js';
import { rebuilding, row, selectInput, textInput } from './fields.js';
import { portRow } from './values.js';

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
  const ports = portsOf(node);
  const special = isEdge(node) ? edgeRows(node, ports) : undefined;
  return [
    identityRow(node),
    (entry.named || node.name) &&
      !isChosen(node) &&
      row(
        'Name',
        textInput('name', node.name, (name) => (node.name = name || undefined)),
      ),
    ...ports.flatMap(
      (port) =>
        special?.get(port.name) ??
        portRow(port, portOf(node, port.name, port.target), (value) => setPort(node, port.name, value, port.target)),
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

/** @param {Node} node whether its name is chosen from a list, and not typed */
const isChosen = (node) => (node.calls ? !node.name : entryOf(node).registered && state.setup.leaves.length > 0);

/**
 * Offers what else a node could be: a call of another tree, another leaf, or a kind that could take over its children.
 * @param {Node} node
 */
function identityRow(node) {
  const { kinds, leaves } = state.setup;
  /** @type {(label: string, name: string, current: string, entries: Entry[], titleOf: (entry: Entry) => string) => Element} */
  const choice = (label, name, current, entries, titleOf) => {
    const isCurrent = (/** @type {Entry} */ e) => (e.calls ? e.calls.target === node.calls?.target : titleOf(e) === current);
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
