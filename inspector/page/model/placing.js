// Where a node may go, and putting it there.

/** @import { Node } from '../types.js' */
import { parentOf, shownTree, state } from '../state.js';
import { entryOf, newNode, outcomesOf } from './grammar.js';
import { freeName, isEdge, isState, portOf, setPort, walk } from './tree.js';
import { plain, stringValue } from './value.js';

/** @typedef {'into' | 'before' | 'after' | 'around'} Relation */
/** @typedef {{relation: Relation, target?: Node}} Spot without a target, the root of an empty tree */

/**
 * @param {Node | undefined} parent
 * @param {Node} node
 */
function hasRoom(parent, node) {
  if (!parent) return false;
  const others = parent.children.filter((child) => child !== node);
  if (parent.kind === 'machine') return true;
  if (parent.kind === 'state') return isEdge(node) || (!isState(node) && others.every(isEdge));
  return !isState(node) && !isEdge(node) && others.length < entryOf(parent).maxChildren;
}

/**
 * @param {Node} node
 * @param {Spot} spot
 */
export function fits(node, { relation, target }) {
  if (!target) return shownTree()?.root === null && !isState(node) && !isEdge(node);
  if ([...walk(node)].includes(target)) return false;
  if (relation === 'into') return hasRoom(target, node);
  if (relation !== 'around') return hasRoom(parentOf(target), node);
  return node.children.length === 0 && hasRoom(node, target) && ![node, target].some((n) => isState(n) || isEdge(n));
}

/**
 * Returns the spot nearest to a node that takes a newcomer.
 * @param {Node} node
 * @param {Node | undefined} near
 * @returns {Spot | undefined}
 */
export function spotNear(node, near) {
  /** @type {Spot[]} */
  const spots = [
    { relation: 'into', target: near },
    { relation: 'after', target: near },
    { relation: 'around', target: near },
  ];
  for (let above = near && parentOf(near); above; above = parentOf(above)) spots.push({ relation: 'after', target: above });
  return spots.find((spot) => fits(node, spot));
}

/**
 * Puts others, or nothing, in a node's place.
 * @param {Node} node
 * @param {Node[]} others
 */
export function replace(node, ...others) {
  const place = state.places.get(node.uid);
  if (place?.parent) place.parent.children.splice(place.parent.children.indexOf(node), 1, ...others);
  else if (place) place.tree.root = others[0] ?? null;
}

/**
 * Moves a node, or adds a new one, to a spot that it fits.
 * @param {Node} node
 * @param {Spot} spot
 */
export function put(node, { relation, target }) {
  replace(node);
  const tree = shownTree();
  const parent = target && (relation === 'into' ? target : parentOf(target));
  if (!target && tree) {
    tree.root = node;
  } else if (target && relation === 'around') {
    replace(target, node);
    insert(node, 0, target);
  } else if (target && parent) {
    const index = relation === 'into' ? Infinity : parent.children.indexOf(target) + Number(relation === 'after');
    insert(parent, index, node);
  }
}

/**
 * Adds a child, and whatever makes it at home there.
 * @param {Node} parent
 * @param {number} index
 * @param {Node} node
 */
function insert(parent, index, node) {
  let child = node;
  if (parent.kind === 'machine' && !isEdge(node)) {
    if (!isState(node))
      child = {
        ...newNode({ kind: 'state', name: (node.name ?? node.calls?.name ?? node.kind).toLowerCase() }),
        children: [node],
      };
    child.name = freeName(child.name || (child.kind === 'final' ? 'done' : 'state'), parent.children);
  }
  // A switch has one child that is no case, which comes last.
  const otherwise = parent.kind === 'switch' ? parent.children.findIndex(({ kind }) => kind !== 'case') : -1;
  const isLast = index >= parent.children.length;
  if (parent.kind === 'switch' && node.kind !== 'case' && (otherwise >= 0 || !isLast)) {
    child = { ...newNode({ kind: 'case' }), children: [node] };
  }
  if (isEdge(node) && !portOf(node, 'on') && node.children.length === 0) {
    setPort(node, 'on', { ...stringValue(openOutcome(parent)), guessed: true });
  }
  // Whoever draws an edge and gives it a condition means "when".
  if (isEdge(parent) && portOf(parent, 'on')?.guessed) setPort(parent, 'on', undefined);
  parent.children.splice(otherwise < 0 ? index : Math.min(index, otherwise), 0, child);
  // A state's body comes before its edges.
  if (parent.kind === 'state') parent.children.sort((a, b) => Number(isEdge(a)) - Number(isEdge(b)));
  state.folded.delete(parent.uid);
}

/**
 * Returns an outcome that has no edge yet.
 * @param {Node} owner a state or a machine
 */
export function openOutcome(owner) {
  const covered = owner.children.filter(isEdge).map((edge) => plain(portOf(edge, 'on')));
  return (owner.kind === 'state' ? outcomesOf(owner) : ['failure']).find((outcome) => !covered.includes(outcome)) ?? '*';
}
