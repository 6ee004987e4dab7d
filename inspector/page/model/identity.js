// Giving uids to what comes from outside the page's trees: from the server, a draft or the clipboard.

/** @import { File, Node, Thing } from '../types.js' */
import { ownConstants } from './files.js';
import { holdersIn, retarget } from './references.js';
import { freeName, isResettable, locate, newUID, walk } from './tree.js';

/**
 * Returns a file's things, each with a description that holds from one version of the file to the next.
 * @param {File} file
 * @returns {[string, Thing][]}
 */
function describe(file) {
  /** @type {[string, Thing][]} */
  const things = [];
  /** @type {(thing: Thing, ...parts: unknown[]) => unknown} */
  const add = (thing, ...parts) => things.push([JSON.stringify([...parts, thing.name]), thing]);
  for (const tree of file.trees) {
    add(tree);
    for (const variable of tree.variables) add(variable, tree.name);
    tree.constants?.forEach(({ values }, i) => values.forEach((constant) => add(constant, tree.name, i)));
  }
  for (const thing of file.table ? [file.table, ...file.table.values] : []) add(thing, 0);
  const places = locate([file]);
  for (const { node, tree, id } of places.values()) add(node, tree.name, id, node.kind);
  return things;
}

/**
 * Gives a file's things uids. One that the earlier version had too keeps its own, and so its fold and selection.
 * @param {File} file
 * @param {File} [earlier]
 */
export function identify(file, earlier) {
  /** @type {Map<number, number>} */
  const successors = new Map();
  const given = new Map();
  const inTrees = file.trees.flatMap((tree) => [tree, ...tree.variables, ...ownConstants(tree), ...walk(tree.root)]);
  for (const thing of file.table ? [file.table, ...file.table.values] : inTrees) {
    given.set(thing, thing.uid);
    thing.uid = newUID();
  }
  const known = new Map(earlier && describe(earlier));
  for (const [description, thing] of describe(file)) {
    thing.uid = known.get(description)?.uid ?? thing.uid;
    known.delete(description);
    successors.set(given.get(thing), thing.uid);
  }
  for (const tree of file.trees) retarget(tree.root, successors, () => undefined);
}

/**
 * Returns a copy of a node whose own references lead within the copy.
 * @param {Node} node
 * @param {Node | null} root of the tree that it is for, whose IDs it cannot have
 */
export function copyOf(node, root) {
  const ids = new Set([...walk(root)].map((each) => each.id));
  const copy = structuredClone(node);
  const successors = new Map();
  for (const each of walk(copy)) {
    successors.set(each.uid, (each.uid = newUID()));
    if (each.id && ids.has(each.id)) each.id = isResettable(each) ? freeName(each.id, [...ids].map((name) => ({ name }))) : undefined;
  }
  for (const holder of holdersIn(copy)) holder.target ||= undefined;
  retarget(copy, successors);
  return copy;
}
