// The edits of a tree's shape. Each is one step to undo.

/** @import { Node } from '../types.js' */
/** @import { Spot } from './placing.js' */
import { parentOf, shownTree, state } from '../state.js';
import { entryOf, newNode } from './grammar.js';
import { edit } from './history.js';
import { fits, put, replace } from './placing.js';
import { edgesOf, freeName, isEdge, isState, newUID, portOf, setPort, walk } from './tree.js';
import { plain, stringValue } from './value.js';

/**
 * @param {Node} node
 * @param {Spot} spot
 */
export function place(node, spot) {
  edit(() => {
    put(node, spot);
    state.selected = node.uid;
  });
}

/**
 * Returns the edges that lead to a node, if it is a state.
 * @param {Node} node
 */
export function edgesTo(node) {
  const machine = parentOf(node);
  return machine && isState(node) ? edgesOf(machine).filter((edge) => plain(portOf(edge, 'to')) === node.name) : [];
}

/** @param {Node} node */
export function remove(node) {
  edit(() => {
    const parent = parentOf(node);
    const index = parent?.children.indexOf(node) ?? 0;
    for (const gone of [...edgesTo(node), node]) replace(gone);
    state.selected = (parent?.children[index] ?? parent?.children.at(-1) ?? parent)?.uid ?? 0;
  });
}

/** @param {Node} node */
export function canUnwrap(node) {
  const parent = parentOf(node);
  const room = parent && parent.kind !== 'state' ? entryOf(parent).maxChildren - parent.children.length + 1 : 1;
  return node.children.length > 0 && node.children.length <= room && !['machine', 'state', 'edge'].includes(node.kind);
}

/** @param {Node} node is replaced by its children */
export function unwrap(node) {
  edit(() => {
    replace(node, ...node.children);
    state.selected = node.children[0].uid;
  });
}

/**
 * Returns the spot beyond a node's neighbour, if it can go there.
 * @param {Node} node
 * @param {-1 | 1} direction
 */
export function spotBeyond(node, direction) {
  const siblings = parentOf(node)?.children.filter((other) => isEdge(other) === isEdge(node)) ?? [];
  /** @type {Spot} */
  const spot = { relation: direction < 0 ? 'before' : 'after', target: siblings[siblings.indexOf(node) + direction] };
  return spot.target && fits(node, spot) ? spot : undefined;
}

/**
 * @param {Node} from a state, or a machine for an edge from any state
 * @param {Node} to
 */
export function connect(from, to) {
  const edge = newNode({ kind: 'edge' });
  setPort(edge, 'to', stringValue(to.name ?? ''));
  place(edge, { relation: 'into', target: from });
}

/**
 * Moves a node into a tree of its own, and calls that. The variables it uses are passed on.
 * @param {Node} node
 */
export function extract(node) {
  const keys = [...walk(node)].flatMap((each) => each.ports.map((port) => port.value.key ?? ''));
  const used = (shownTree()?.variables ?? []).filter(({ name }) => keys.some((key) => `${key}.`.startsWith(`${name}.`)));
  const name = freeName('subtree', state.document.trees);
  const uid = newUID();
  const call = newNode({ kind: 'subtree', name, calls: uid });
  for (const variable of used) setPort(call, variable.name, { key: variable.name });
  edit(() => {
    replace(node, call);
    state.document.trees.push({ uid, name, variables: used.map((v) => ({ name: v.name, type: v.type })), root: node });
    state.selected = call.uid;
  });
}
