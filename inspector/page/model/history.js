// Every change to the document's files goes through here, and can be undone: one that came from the disk too.
// They have one history, since a step such as renaming a constant may change many.

/** @import { File } from '../types.js' */
import { allFiles, allTrees, announce, isOwn, ownFiles, shownFile, shownTree, state } from '../state.js';
import { contentsOf, hasContents } from './files.js';
import { writeFile } from './format.js';
import { bind, bindByName, clashesIn, respell, separateNames } from './references.js';
import { locate } from './tree.js';

const maxUndo = 200;

/** @typedef {{contents: Map<File, string>, selected: number, shown: number, calls: number[]}} Moment */

/**
 * @typedef {object} Texts
 * @property {string} current as the file is on the page
 * @property {string} saved as it was last saved
 * @property {string} kept as it could be had again without the page
 * @property {boolean} [stranded] whether the file has gone or cannot be read, so that even what was saved is only on the page
 */

/** @type {Moment[]} */
let past = [];
/** @type {Moment[]} */
let future = [];
/** @type {unknown} */
let lastField;
/** @type {WeakMap<File, Texts>} */
const texts = new WeakMap();

/** @param {File} file is as it was saved when it is first met */
function textsOf(file) {
  let found = texts.get(file);
  if (!found) {
    const { text } = written(file);
    texts.set(file, (found = { current: text, saved: text, kept: text }));
  }
  return found;
}

/** @param {File} file */
export const currentText = (file) => textsOf(file).current;
/** @param {File} file */
export const savedText = (file) => textsOf(file).saved;

export const isEdited = (files = ownFiles()) => files.map(textsOf).some(({ current, saved }) => current !== saved);
export const isDirty = (files = ownFiles()) => isEdited(files) || files.some((file) => textsOf(file).stranded);
/** Applying a tree to a game does not keep it. */
export const isAtRisk = (files = ownFiles()) => files.map(textsOf).some(({ current, kept, stranded }) => stranded || current !== kept);
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;
export const canEdit = () => isOwn(shownFile());

/**
 * Writes a file as saving would.
 * @param {File} file
 * @param {boolean} [forServer]
 */
export function written(file, forServer) {
  const clashes = clashesIn(file).length > 0;
  const distinct = clashes ? structuredClone(file) : file;
  if (clashes) separateNames([distinct], [distinct, ...allFiles().filter(({ path }) => path !== file.path)]);
  return writeFile(distinct, { kinds: state.setup.kinds, forServer });
}

/** Forgets all edits, for a document that was just opened. */
export function startHistory() {
  [past, future, lastField] = [[], [], undefined];
  relink();
}

/**
 * @param {File} file
 * @param {boolean} isKept
 * @param {string} text as it was saved; the page's may have been edited since
 */
export function markSaved(file, isKept, text = currentText(file)) {
  Object.assign(textsOf(file), { saved: text, stranded: false }, isKept && { kept: text });
  lastField = undefined;
}

/** @param {File} file */
export function markDownloaded(file) {
  textsOf(file).kept = currentText(file);
}

/**
 * @param {File} file
 * @param {boolean} is
 */
export function markStranded(file, is) {
  textsOf(file).stranded = is;
}

function takeStock() {
  const [own, files] = [ownFiles(), allFiles()];
  respell(own, files);
  bindByName(
    files.filter((file) => !isOwn(file)),
    files,
  );
  state.places = locate(files);
  for (const file of own) textsOf(file).current = written(file).text;
}

/** Takes stock of a change that did not come from typing, such as one to another file. */
export function relink() {
  bind(ownFiles(), allFiles());
  takeStock();
  if (!shownFile() || !state.calls.every((uid) => state.places.has(uid))) {
    const first = allTrees().at(0) ?? allFiles().find(({ table }) => table)?.table;
    Object.assign(state, { shown: first?.uid ?? 0, calls: [] });
  }
  if (state.places.get(state.selected)?.tree !== shownTree()) state.selected = 0;
}

/** @returns {Moment} which shares with the last one the files that have not changed */
function now() {
  const last = past.at(-1)?.contents;
  const contents = new Map();
  for (const file of ownFiles()) {
    const json = JSON.stringify(contentsOf(file));
    contents.set(file, last?.get(file) === json ? last.get(file) : json);
  }
  return { contents, selected: state.selected, shown: state.shown, calls: state.calls };
}

/** @param {Moment} before */
const differsFrom = (before) => [...now().contents].some(([file, json]) => before.contents.get(file) !== json);

/**
 * Makes a change to the document's files that can be undone.
 * @param {() => void} change
 * @param {unknown} [field] the form field that is being typed in: its changes are one step, and it is not rebuilt
 */
export function editFiles(change, field) {
  const goesOn = field && field === lastField;
  const { shown } = state;
  // A name that is still being typed attracts no references.
  if (!goesOn) bind(ownFiles(), allFiles());
  const before = !goesOn && now();
  change();
  if (field) takeStock();
  else relink();
  if (before && differsFrom(before)) [past, future, lastField] = [[...past.slice(1 - maxUndo), before], [], field];
  if (field) announce('trees');
  else announceAll(shown);
}

/** @type {typeof editFiles} for a change to what is shown, which may be in a file that is only read */
export function edit(change, field) {
  if (canEdit()) editFiles(change, field);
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
  for (const [file, json] of contents) {
    const earlier = contentsOf(JSON.parse(json));
    // The page deletes no file, so the making of one that is on disk is not undone.
    if (hasContents(earlier) || file.version === 'absent') Object.assign(file, earlier);
  }
  lastField = undefined;
  relink();
  announceAll(before.shown);
}
