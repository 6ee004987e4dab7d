// Every change to the document's file goes through here, and can be undone: one that came from the disk too.

/** @import { File } from '../types.js' */
import { allFiles, announce, mainTree, shownFile, shownTree, state } from '../state.js';
import { writeFile } from './format.js';
import { bind, bindByName, clashesIn, respell, separateNames } from './references.js';
import { locate } from './tree.js';

const maxUndo = 200;

/** @typedef {Pick<File, 'schema' | 'trees'>} Contents */
/** @typedef {{contents: string, selected: number, shown: number, calls: number[]}} Moment */

/** @type {Moment[]} */
let past = [];
/** @type {Moment[]} */
let future = [];
/** @type {unknown} */
let lastField;
/** The text of the file as it is on the page, as it was last saved, and as it could be had again without the page. */
const texts = { current: '', saved: '', kept: '' };
/** Whether the file has gone or cannot be read, so that even what was saved is only on the page. */
let stranded = false;

export const isEdited = () => texts.current !== texts.saved;
export const isDirty = () => stranded || isEdited();
/** Applying a tree to a game does not keep it. */
export const isAtRisk = () => stranded || texts.current !== texts.kept;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const canEdit = () => shownFile() === state.document.file;
export const currentText = () => texts.current;
export const savedText = () => texts.saved;

/**
 * Writes a file as saving would.
 * @param {File} file
 * @param {boolean} [forServer]
 */
export function written(file, forServer) {
  const clashes = clashesIn(file).length > 0;
  const distinct = clashes ? structuredClone(file) : file;
  if (clashes) separateNames(distinct, [distinct, ...allFiles().filter(({ path }) => path !== file.path)]);
  return writeFile(distinct, { kinds: state.setup.kinds, forServer });
}

/** Forgets all edits, for a document that was just opened. */
export function startHistory() {
  [past, future] = [[], []];
  relink();
  markSaved(state.document.file, true);
}

/**
 * @param {File} file as it was saved; the page's may have been edited since
 * @param {boolean} isKept
 */
export function markSaved(file, isKept) {
  texts.saved = written(file).text;
  if (isKept) texts.kept = texts.saved;
  [lastField, stranded] = [undefined, false];
}

export function markDownloaded() {
  texts.kept = texts.current;
}

/** @param {boolean} is */
export function markStranded(is) {
  stranded = is;
}

function takeStock() {
  const files = allFiles();
  respell(state.document.file, files);
  for (const other of state.others) bindByName(other, files);
  state.places = locate(files);
  texts.current = written(state.document.file).text;
}

/** Takes stock of a change that did not come from typing, such as one to another file. */
export function relink() {
  bind(state.document.file, allFiles());
  takeStock();
  if (!shownTree() || !state.calls.every((uid) => state.places.has(uid))) {
    Object.assign(state, { shown: mainTree()?.uid ?? 0, calls: [] });
  }
  if (state.places.get(state.selected)?.tree !== shownTree()) state.selected = 0;
}

/** @returns {Contents} */
export const contents = () => ({ schema: state.document.file.schema, trees: state.document.file.trees });

/** @returns {Moment} */
const now = () => ({ contents: JSON.stringify(contents()), selected: state.selected, shown: state.shown, calls: state.calls });

/**
 * Makes a change to the document's file that can be undone.
 * @param {() => void} change
 * @param {unknown} [field] the form field that is being typed in: its changes are one step, and it is not rebuilt
 */
export function editFile(change, field) {
  const goesOn = field && field === lastField;
  const { shown } = state;
  // A name that is still being typed attracts no references.
  if (!goesOn) bind(state.document.file, allFiles());
  const before = !goesOn && now();
  change();
  if (field) takeStock();
  else relink();
  if (before && before.contents !== now().contents) [past, future, lastField] = [[...past.slice(1 - maxUndo), before], [], field];
  if (field) announce('trees');
  else announceAll(shown);
}

/** @type {typeof editFile} for a change to the shown tree, which may be in another file */
export function edit(change, field) {
  if (canEdit()) editFile(change, field);
}

/** @param {number} wasShown */
export const announceAll = (wasShown) => announce('trees', 'form', wasShown === state.shown ? 'marks' : 'view');

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/**
 * @param {Moment[]} from
 * @param {Moment[]} to
 */
function travel(from, to) {
  const moment = from.pop();
  if (!moment) return;
  const before = now();
  to.push(before);
  const { contents, ...view } = moment;
  Object.assign(state, view);
  Object.assign(state.document.file, { schema: undefined }, JSON.parse(contents));
  lastField = undefined;
  relink();
  announceAll(before.shown);
}
