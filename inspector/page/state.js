/** @import { Document, File, Node, Problem, Setup, Tree } from './types.js' */
/** @import { Place } from './model/tree.js' */

/** What the editor's parts share. Whoever changes it announces that. */
export const state = {
  /** @type {Setup} */
  setup: {
    live: false,
    documents: [],
    kinds: [],
    leaves: [],
    events: [],
    trees: [],
    keys: [],
    functions: [],
    members: {},
    types: [],
    tags: [],
  },
  /** @type {Document} */
  document: { name: '', writable: false, running: false, file: { path: '', version: '', trees: [] } },
  /** @type {File[]} the rest of the document's folder, and any other files that it uses, which stay as they are on disk */
  others: [],
  /** @type {Map<number, Place>} every node of those files, by uid */
  places: new Map(),
  /** The uid of the tree on the canvas, or of the table of constants in its place. */
  shown: 0,
  /** @type {number[]} the subtree nodes that lead to that tree */
  calls: [],
  selected: 0,
  /** @type {Set<number>} */
  folded: new Set(),
  /** @type {Set<number>} */
  matches: new Set(),
  /** @type {Problem[]} */
  problems: [],
  /** The version that a game would give a file's tree, as of the last check. */
  checkedVersion: '',
};

/**
 * - setup: the grammar or the list of documents
 * - trees: any edit
 * - status: whether the work is saved, or being saved
 * - form: an edit that the form did not make itself, or another selection
 * - view: another tree is shown
 * - folds: nodes were folded or unfolded
 * - marks: the selection, problems or search matches
 * - checked: checkedVersion is that of the trees as they are now
 * - live: news from the game, or another moment of the timeline
 * @typedef {'setup' | 'trees' | 'status' | 'form' | 'view' | 'folds' | 'marks' | 'checked' | 'live'} Topic
 */

/** @type {{topics: Topic[], listener: () => void}[]} */
const listeners = [];

/**
 * @param {Topic[]} topics
 * @param {() => void} listener
 */
export function on(topics, listener) {
  listeners.push({ topics, listener });
}

/** @param {Topic[]} changed */
export function announce(...changed) {
  for (const { topics, listener } of listeners) if (topics.some((topic) => changed.includes(topic))) listener();
}

export const allFiles = () => [state.document.file, ...state.others];

/** @param {File | undefined} file */
export const isOwn = (file) => file === state.document.file || Boolean(file?.writable);

/** Returns the files that may be edited. */
export const ownFiles = () => allFiles().filter(isOwn);

export const allTrees = () => allFiles().flatMap((file) => file.trees);

/** @returns {Tree | undefined} */
export const mainTree = () => state.document.file.trees[0];

export const shownTree = () => allTrees().find((tree) => tree.uid === state.shown);

export const shownTable = () => allFiles().find(({ table }) => table?.uid === state.shown)?.table;

export const shownFile = () => allFiles().find(({ trees, table }) => [...trees, table].some((each) => each?.uid === state.shown));

/** @returns {Node | undefined} */
export const selectedNode = () => state.places.get(state.selected)?.node;

/** @param {Node} node */
export const parentOf = (node) => state.places.get(node.uid)?.parent;

/** @param {Node} node */
export const calleeOf = (node) => node.calls && allTrees().find((tree) => tree.uid === node.calls?.target);
