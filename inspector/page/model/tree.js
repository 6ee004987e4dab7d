/** @import { Argument, File, Node, Tree, Value } from '../types.js' */
import { plain } from './value.js';

/** @typedef {{node: Node, parent?: Node, tree: Tree, file: File, id: string}} Place */

let lastUID = 0;

export const newUID = () => ++lastUID;

/**
 * Yields a node and all below it, parents first.
 * @param {Node | null} node
 * @returns {Generator<Node>}
 */
export function* walk(node) {
  /** @type {Node[]} */
  const waiting = [];
  for (let next = node ?? undefined; next; next = waiting.pop()) {
    yield next;
    for (let i = next.children.length - 1; i >= 0; i--) waiting.push(next.children[i]);
  }
}

/** @param {Node} node */
export const isState = (node) => node.kind === 'state' || node.kind === 'final';

/** @param {Node} node */
export const isEdge = (node) => node.kind === 'edge';

/** @param {Node} node */
export const isResettable = (node) => node.kind === 'cooldown' || node.kind === 'limit';

/**
 * Finds every node's place. IDs follow the rule of Tree.Walk in package blueprint.
 * @param {File[]} files
 */
export function locate(files) {
  /** @type {Map<number, Place>} */
  const places = new Map();
  /** @type {(node: Node, parent: Node | undefined, tree: Tree, file: File, byPlace: string) => void} */
  const visit = (node, parent, tree, file, byPlace) => {
    const id = node.id || byPlace;
    places.set(node.uid, { node, parent, tree, file, id });
    node.children.forEach((child, i) => visit(child, node, tree, file, `${id}.${isState(child) ? (child.name ?? '') : i}`));
  };
  for (const file of files) for (const tree of file.trees) if (tree.root) visit(tree.root, undefined, tree, file, 'root');
  return places;
}

/**
 * @param {Node} node
 * @param {string} name
 * @param {number} [target] tells apart a callee's variables of one name
 * @returns {Argument | undefined}
 */
const argumentOf = (node, name, target) => node.ports.find((port) => (target ? port.target === target : port.name === name));

/** @type {(node: Node, name: string, target?: number) => Value | undefined} */
export const portOf = (node, name, target) => argumentOf(node, name, target)?.value;

/**
 * @param {Node} node
 * @param {string} name
 * @param {Value | undefined} value undefined omits the port
 * @param {number} [target]
 */
export function setPort(node, name, value, target) {
  const old = argumentOf(node, name, target);
  node.ports = node.ports.filter((port) => port !== old);
  if (value) node.ports.push({ name, value, target });
  node.ports.sort(byName);
}

/** @type {(a: {name: string}, b: {name: string}) => number} */
export const byName = (a, b) => (a.name < b.name ? -1 : Number(a.name > b.name));

/**
 * Leaves a node the ports that suit it. The others are set aside, and come back when they suit it again.
 * @param {Node} node
 * @param {(name: string) => boolean} suits
 */
export function keepPorts(node, suits) {
  const all = [...node.ports, ...(node.aside ?? []).filter(({ name }) => !portOf(node, name))];
  node.ports = all.filter(({ name }) => suits(name)).sort(byName);
  node.aside = all.filter(({ name }) => !suits(name));
}

/**
 * Returns a machine's edges: its own, and those of its states.
 * @param {Node} machine
 */
export const edgesOf = (machine) =>
  machine.children.flatMap((child) => (isState(child) ? child.children : [child])).filter(isEdge);

/**
 * @param {Node} edge
 * @param {Node[]} states
 */
export function targetOf(edge, states) {
  const to = portOf(edge, 'to');
  return states.find(({ uid }) => uid === to?.target) ?? (to && states.find(({ name = '' }) => name === plain(to)));
}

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
