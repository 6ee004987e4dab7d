// The edits of a tree's shape. Each is one step to undo.

/** @import { Node } from '../types.js' */
/** @import { Spot } from './placing.js' */
import { allTrees, parentOf, shownFile, shownTree, state } from '../state.js';
import { ownConstants } from './files.js';
import { entryOf, newNode } from './grammar.js';
import { edit } from './history.js';
import { fits, put, replace } from './placing.js';
import { mentionedIn, retarget } from './references.js';
import { edgesOf, freeName, isEdge, isState, newUID, setPort, targetOf } from './tree.js';
import { stringValue } from './value.js';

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
function edgesTo(node) {
  const machine = parentOf(node);
  return machine && isState(node)
    ? edgesOf(machine).filter((edge) => targetOf(edge, machine.children.filter(isState)) === node)
    : [];
}

/**
 * @param {Node} node
 * @param {boolean} forGood whether the edges that lead to it go too; if not, they wait for it to be pasted
 */
export function remove(node, forGood = true) {
  edit(() => {
    const parent = parentOf(node);
    const index = parent?.children.indexOf(node) ?? 0;
    for (const gone of [...(forGood ? edgesTo(node) : []), node]) replace(gone);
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
 * @param {Node} edge
 * @param {Node} to
 */
export const leadTo = (edge, to) => setPort(edge, 'to', { ...stringValue(to.name ?? ''), target: to.uid });

/**
 * @param {Node} from a state, or a machine for an edge from any state
 * @param {Node} to
 */
export function connect(from, to) {
  const edge = newNode({ kind: 'edge' });
  leadTo(edge, to);
  place(edge, { relation: 'into', target: from });
}

/**
 * Moves a node into a tree of its own, and calls that. The variables it uses are passed on.
 * @param {Node} node
 */
export function extract(node) {
  edit(() => {
    const targets = new Set(mentionedIn(node));
    const used = (shownTree()?.variables ?? []).filter(({ uid }) => targets.has(uid));
    const variables = used.map(({ name, type }) => ({ uid: newUID(), name, type }));
    const trees = shownFile()?.trees ?? [];
    // It has the constants of the file's first tree anyway.
    const constants = shownTree() === trees[0] ? undefined : structuredClone(shownTree()?.constants);
    const tree = { uid: newUID(), name: freeName('subtree', allTrees()), constants, variables, root: node };
    for (const constant of ownConstants(tree)) constant.uid = newUID();
    const call = newNode({ kind: 'subtree', calls: { name: tree.name, target: tree.uid } });
    used.forEach(({ name, uid }, i) => setPort(call, name, { key: name, parts: [{ name, target: uid }] }, variables[i].uid));
    retarget(node, new Map(used.map(({ uid }, i) => [uid, variables[i].uid])));
    replace(node, call);
    trees.push(tree);
    state.selected = call.uid;
  });
}
