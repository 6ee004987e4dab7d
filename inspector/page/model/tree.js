/** @import { Node, Tree, Value } from '../types.js' */

/** @typedef {{node: Node, parent?: Node, tree: Tree, id: string}} Place */

let lastUID = 0;

export const newUID = () => ++lastUID;

/**
 * Yields a node and all below it, parents first.
 * @param {Node | null} node
 * @returns {Generator<Node>}
 */
export function* walk(node) {
  if (!node) return;
  yield node;
  for (const child of node.children) yield* walk(child);
}

/**
 * Returns a copy that can live in a tree: it has new uids, and none of the IDs that are taken there.
 * @param {Node} node
 * @param {Tree | undefined} tree
 */
export function duplicate(node, tree) {
  const taken = new Set([...walk(tree?.root ?? null)].map((each) => each.id));
  const copy = structuredClone(node);
  for (const each of walk(copy)) {
    each.uid = newUID();
    if (taken.has(each.id)) delete each.id;
  }
  return copy;
}

/** @param {Node} node */
export const isState = (node) => node.kind === 'state' || node.kind === 'final';

/** @param {Node} node */
export const isEdge = (node) => node.kind === 'edge';

/**
 * Finds every node's place. IDs follow the rule of Tree.Walk in package blueprint.
 * @param {Tree[]} trees
 */
export function locate(trees) {
  /** @type {Map<number, Place>} */
  const places = new Map();
  /** @type {(node: Node, parent: Node | undefined, tree: Tree, byPlace: string) => void} */
  const visit = (node, parent, tree, byPlace) => {
    const id = node.id || byPlace;
    places.set(node.uid, { node, parent, tree, id });
    node.children.forEach((child, i) => visit(child, node, tree, `${id}.${isState(child) ? (child.name ?? '') : i}`));
  };
  for (const tree of trees) if (tree.root) visit(tree.root, undefined, tree, 'root');
  return places;
}

/**
 * @param {Node} node
 * @param {string} name
 */
export const portOf = (node, name) => node.ports.find((port) => port.name === name)?.value;

/**
 * @param {Node} node
 * @param {string} name
 * @param {Value | undefined} value undefined omits the port
 */
export function setPort(node, name, value) {
  node.ports = node.ports.filter((port) => port.name !== name);
  if (value) node.ports.push({ name, value });
  node.ports.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * Returns a machine's edges: its own, and those of its states.
 * @param {Node} machine
 */
export const edgesOf = (machine) =>
  machine.children.flatMap((child) => (isState(child) ? child.children : [child])).filter(isEdge);

/**
 * @param {string} wish
 * @param {{name?: string}[]} others
 */
export function freeName(wish, others) {
  const taken = new Set(others.map((other) => other.name));
  let name = wish;
  for (let n = 2; taken.has(name); n++) name = `${wish}${n}`;
  return name;
}
