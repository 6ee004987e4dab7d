// What is known of the running game, and how its node IDs relate to the nodes on the page.

/** @import { Breakpoint, Count, Node, Snapshot, Step } from '../types.js' */
import { followSelection } from '../canvas/canvas.js';
import { labelOf } from '../model/label.js';
import { reveal } from '../model/navigation.js';
import { announce, calleeOf, mainTree, on, state } from '../state.js';

export const live = {
  /** @type {Snapshot | undefined} */
  snapshot: undefined,
  /** @type {Map<string, Count>} by node ID */
  counts: new Map(),
  /** The ID of the selected agent, or 0. */
  agent: 0,
  /** How often an agent was chosen. The same ID may mean another entity the second time. */
  pick: 0,
  /** @type {Breakpoint[]} */
  breakpoints: [],
  /** @type {Step[]} the selected agent's, oldest first */
  steps: [],
  /** @type {{steps: Step[], index: number, active: Set<string>} | undefined} the timeline as it was when scrubbing began */
  past: undefined,
};

/** @param {number} id 0 for none */
export function selectAgent(id) {
  if (id !== live.agent) Object.assign(live, { agent: id, steps: [], past: undefined });
  live.pick++;
  announce('live');
}

/**
 * Returns the ID by which the game knows a node of the shown tree, or "" if it was added since the last save.
 * @param {number} uid
 */
export function liveID(uid) {
  const isCalled = state.calls.length > 0 || state.shown === mainTree()?.uid;
  const ids = [...state.calls, uid].map((each) => state.savedIDs.get(each));
  return isCalled && ids.every(Boolean) ? ids.join('/') : '';
}

/** @type {Map<string, Node> | undefined} */
let index;
/** @type {unknown} */
let indexedIDs;
on(['trees'], () => (index = undefined));

/**
 * Returns the subtree calls that lead to a node of the game, and then the node. It is empty if there is no such node.
 * @param {string} id
 */
function resolve(id) {
  if (!index || indexedIDs !== state.savedIDs) {
    indexedIDs = state.savedIDs;
    index = new Map([...state.places].map(([uid, { tree, node }]) => [`${tree.uid}/${state.savedIDs.get(uid)}`, node]));
  }
  /** @type {Node[]} */
  const chain = [];
  for (const part of id.split('/')) {
    const caller = chain.at(-1);
    const node = index.get(`${(caller ? calleeOf(caller) : mainTree())?.uid}/${part}`);
    if (!node) return [];
    chain.push(node);
  }
  return chain;
}

// A save may give nodes other IDs. Breakpoints move with their nodes, and steps under the old IDs are dropped.
on(['saving'], () => {
  /** @param {string} id */
  const renamed = (id) =>
    resolve(id)
      .map((node) => state.places.get(node.uid)?.id)
      .join('/');
  const moved = live.breakpoints.map((b) => (b.tree === state.document.name ? { ...b, node: renamed(b.node) } : b));
  Object.assign(live, { breakpoints: moved.filter((b) => b.node !== ''), steps: [], past: undefined });
});

/**
 * @param {string} tree
 * @param {string} id
 */
export function titleOf(tree, id) {
  const node = tree === state.document.name ? resolve(id).at(-1) : undefined;
  return node ? labelOf(node).title : id;
}

/** @param {string} id */
export function revealLive(id) {
  const uids = resolve(id).map((node) => node.uid);
  reveal(uids.pop() ?? 0, uids);
  followSelection();
}

/** Returns the IDs of the nodes that the selected agent is in now. */
export function activeNow() {
  const agent = live.snapshot?.agent;
  return new Set(
    agent?.id === live.agent && agent.tree === state.document.name ? agent.branches.flatMap((branch) => branch.path) : [],
  );
}
