/** @import { Entry, Node, Port, Tree, Type } from '../types.js' */
import { allFiles, allTrees, calleeOf, shownFile, shownTree, state } from '../state.js';
import { isLibrary } from './files.js';
import { relativePath } from './paths.js';
import { isEdge, keepPorts, newUID, portOf, setPort, walk } from './tree.js';
import { plain, stringValue } from './value.js';

/** @type {Type} */
export const anyType = { name: 'any', form: 'json' };

/** @param {string | undefined} name */
export const typeNamed = (name) => state.setup.types.find((type) => type.name === name) ?? { ...anyType, name: name || 'any' };

/**
 * Describes the call of a tree from the shown file as if it were a leaf.
 * @param {Tree} tree
 * @returns {Entry}
 */
export function callEntry(tree) {
  const [from, to] = [shownFile(), allFiles().find((file) => file.trees.includes(tree))];
  return {
    kind: 'subtree',
    name: tree.name,
    calls: { name: tree.name, file: from && to && relativePath(from.path, to.path), target: tree.uid },
    description: tree.note || 'Runs this tree, whose variables are its ports.',
    maxChildren: 0,
    named: true,
    ports: tree.variables.map((v) => ({
      name: v.name,
      target: v.uid,
      type: typeNamed(v.type),
      default: v.initial && plain(v.initial),
    })),
  };
}

/** Returns the calls that the shown tree could make: of the files' trees, and then of the game's other ones. */
export function callEntries() {
  const trees = allTrees();
  const here = shownFile();
  const callable = allFiles().flatMap((file) => {
    if (file === here || isLibrary(file)) return file.trees.slice(1);
    // The other files of a folder keep their subtrees to themselves.
    return file.writable ? file.trees.slice(0, 1) : file.trees;
  });
  const compiled = state.setup.trees.filter(({ name }) => !trees.some((tree) => tree.name === name));
  return [
    ...callable.filter((tree) => tree !== shownTree()).map(callEntry),
    ...compiled.map((entry) => ({ ...entry, calls: { name: entry.name ?? '' } })),
  ];
}

/**
 * Returns a kind with the data of the event that a node names, if the game has declared that.
 * @param {Entry} kind
 * @param {Node} node
 * @returns {Entry | undefined}
 */
function withEvent(kind, node) {
  const data = state.setup.events.find(({ name }) => name === node.name)?.ports;
  const output = node.kind === 'event';
  return data && { ...kind, open: false, ports: [...kind.ports, ...data.map((port) => ({ ...port, output }))] };
}

/** @param {Node} node */
export const namesEvent = (node) => node.kind === 'event' || node.kind === 'raise';

/**
 * Returns the most that is known of a node: its registration, or else its kind.
 * @param {Node} node
 * @returns {Entry}
 */
export function entryOf(node) {
  const callee = calleeOf(node);
  if (callee) return callEntry(callee);
  const kind = state.setup.kinds.find((entry) => entry.kind === node.kind);
  const leaf = kind?.registered ? state.setup.leaves.find((entry) => entry.name === node.name) : undefined;
  const compiled = node.calls && !node.calls.file ? state.setup.trees.find(({ name }) => name === node.calls?.name) : undefined;
  const event = kind && namesEvent(node) ? withEvent(kind, node) : undefined;
  return leaf ?? compiled ?? event ?? kind ?? { kind: node.kind, maxChildren: 0, ports: [] };
}

/**
 * Returns the ports that a node may have, and then any others that it does have.
 * @param {Node} node
 * @returns {Port[]}
 */
export function portsOf(node) {
  const { ports } = entryOf(node);
  const others = node.ports.filter(({ name, target }) => !ports.some((port) => port.name === name && port.target === target));
  return [...ports, ...others.map(({ name }) => ({ name, type: anyType }))];
}

/**
 * Returns the outcomes to offer for a state's edges. Validation has the last word on them.
 * @param {Node} node
 * @returns {string[]}
 */
export function outcomesOf(node) {
  if (node.kind === 'machine') {
    return node.children.filter((child) => child.kind === 'final').map((final) => plain(portOf(final, 'outcome')));
  }
  const below = node.children.filter((child) => !isEdge(child)).flatMap(outcomesOf);
  return [
    ...new Set(
      node.kind === 'state' && below.length > 0 ? below : [...(entryOf(node).outcomes ?? ['success', 'failure']), ...below],
    ),
  ];
}

/**
 * Returns the failures that have names, in a node and below it. An edge on "failure" covers them all.
 * @param {Node} node
 */
export const failuresOf = (node) => [...walk(node)].flatMap((each) => entryOf(each).failures ?? []);

/** What a new node's required ports start as, so that it is valid at once. */
const firstValues = new Map([
  ['duration', stringValue('1s')],
  ['count', { json: '3' }],
  ['weight', { json: '1' }],
  ['probability', { json: '0.5' }],
  ['operator', stringValue('==')],
  ['outcome', stringValue('success')],
]);

/**
 * Makes a node what an entry describes. Its children stay, and so do the ports that the entry has too.
 * @param {Node} node
 * @param {Pick<Entry, 'kind' | 'name'> & Partial<Entry>} entry
 */
export function become(node, { kind, name, calls, ports = [] }) {
  Object.assign(node, { kind, calls: calls && { ...calls }, name: calls ? node.name : (name ?? node.name) });
  keepPorts(node, (given) => ports.some((port) => port.name === given));
  for (const given of node.ports) given.target = ports.find((port) => port.name === given.name)?.target;
  for (const port of name ? [] : ports) {
    const first = firstValues.get(port.name);
    if (first && port.required && !portOf(node, port.name)) setPort(node, port.name, { ...first });
  }
}

/** @param {Parameters<typeof become>[1]} entry */
export function newNode(entry) {
  /** @type {Node} */
  const node = { uid: newUID(), kind: entry.kind, ports: [], children: [] };
  become(node, entry);
  return node;
}
