/** @import { Tree } from '../types.js' */
import { announce, shownTree, state } from '../state.js';
import { locate } from './tree.js';

const maxUndo = 200;

/** @typedef {{trees: string, selected: number, shown: number, calls: number[]}} Moment */

/** @type {Moment[]} */
let past = [];
/** @type {Moment[]} */
let future = [];
let current = '[]';
let saved = current;
/** The trees as they could be had again without this page: applying them to a game does not count. */
let kept = current;
/** @type {unknown} */
let lastField;

/** @returns {Moment} */
const now = () => ({ trees: current, selected: state.selected, shown: state.shown, calls: state.calls });

export const isDirty = () => current !== saved;
export const isAtRisk = () => current !== kept;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const canEdit = () => shownTree() !== undefined && !shownTree()?.elsewhere;

/** Forgets all edits, for a document that was just opened. */
export function startHistory() {
  [past, future] = [[], []];
  takeStock();
  markSaved(current);
  markKept(current);
}

/** @param {string} trees the JSON of the trees that were saved, which may have been edited since */
export function markSaved(trees) {
  saved = trees;
  lastField = undefined;
  state.savedIDs = new Map([...locate(JSON.parse(trees))].map(([uid, place]) => [uid, place.id]));
}

/** @param {string} trees the JSON of the trees that are now in a file */
export function markKept(trees) {
  kept = trees;
}

function takeStock() {
  current = JSON.stringify(state.document.trees);
  state.places = locate(state.document.trees);
}

/**
 * Makes a change to the trees that can be undone.
 * @param {() => void} change
 * @param {unknown} [field] the form field that is being typed in: its changes are one step, and it is not rebuilt
 */
export function edit(change, field) {
  if (!canEdit()) return;
  const before = now();
  change();
  takeStock();
  if (current !== before.trees) {
    if (!field || field !== lastField) past = [...past.slice(1 - maxUndo), before];
    [future, lastField] = [[], field];
  }
  if (field) announce('trees');
  else announce('trees', 'form');
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/**
 * @param {Moment[]} from
 * @param {Moment[]} to
 */
function travel(from, to) {
  const moment = from.pop();
  if (!moment) return;
  to.push(now());
  const { trees, ...view } = moment;
  const elsewhere = view.shown !== state.shown;
  Object.assign(state, view);
  state.document.trees = /** @type {Tree[]} */ (JSON.parse(trees));
  lastField = undefined;
  takeStock();
  announce('trees', 'form', elsewhere ? 'view' : 'marks');
}
