// Which tree is shown, and what is selected and folded in it.

/** @import { Node, Table, Tree } from '../types.js' */
import { allFiles, announce, calleeOf, parentOf, shownTree, state } from '../state.js';
import { folderTrees } from './files.js';
import { walk } from './tree.js';

/** A tree with more nodes than this opens folded. */
const comfortable = 60;

/**
 * Returns the first chain of subtree nodes that leads to each tree that is called: from the
 * document's own tree if that can be, and else from any of its folder.
 */
export function routes() {
  /** @type {Map<Tree | Table, number[]>} */
  const found = new Map();
  for (const roots of [state.document.file.trees.slice(0, 1), folderTrees(allFiles())]) {
    const reached = roots.filter((root) => !found.has(root));
    for (const root of reached) found.set(root, []);
    for (const tree of reached) {
      for (const node of walk(tree.root)) {
        const callee = calleeOf(node);
        if (!callee || found.has(callee)) continue;
        found.set(callee, [...(found.get(tree) ?? []), node.uid]);
        reached.push(callee);
      }
    }
  }
  return found;
}

/**
 * @param {Tree | Table} tree
 * @param {number[]} calls
 */
export function show(tree, calls = routes().get(tree) ?? []) {
  Object.assign(state, { shown: tree.uid, calls, selected: 0 });
  announce('view', 'form');
}

/** @param {Node} call */
export function enter(call) {
  const callee = calleeOf(call);
  if (callee) show(callee, [...state.calls, call.uid]);
}

/** @param {number} uid 0 selects the tree itself */
export function select(uid) {
  if (state.selected === uid) return;
  state.selected = uid;
  announce('marks', 'form');
}

/**
 * Selects a node wherever it is hidden.
 * @param {number} uid
 * @param {number[]} [calls] the way to its tree, if that matters
 */
export function reveal(uid, calls) {
  const place = state.places.get(uid);
  if (!place) return;
  if (place.tree !== shownTree() || (calls && String(calls) !== String(state.calls))) show(place.tree, calls);
  for (let above = place.parent; above; above = parentOf(above)) state.folded.delete(above.uid);
  state.selected = uid;
  announce('folds', 'form');
}

/** @param {Node} node */
export function toggleFold(node) {
  if (!state.folded.delete(node.uid) && node.children.length > 0) state.folded.add(node.uid);
  state.selected = node.uid;
  announce('folds', 'form');
}

/**
 * Folds a tree below the deepest level down to which it has at most so many nodes.
 * @param {Tree} tree
 */
export function foldToSize(tree, size = comfortable) {
  for (const node of walk(tree.root)) state.folded.delete(node.uid);
  let level = tree.root?.children ?? [];
  for (let count = 1 + level.length; level.length > 0;) {
    const next = level.flatMap((node) => node.children);
    count += next.length;
    if (count > size) break;
    level = next;
  }
  for (const node of level) if (node.children.length > 0) state.folded.add(node.uid);
}
