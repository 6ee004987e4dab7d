// Unsaved work is kept as a draft until it is saved or discarded: in the browser, which needs no server,
// and by "arche-bt edit", which needs neither the same port nor the same browser.
// Each opening of a document has a draft of its own, so no page overwrites another's.

/** @import { Contents } from '../model/files.js' */
import { call } from '../api.js';
import { contentsOf } from '../model/files.js';
import { currentText, isAtRisk, written } from '../model/history.js';
import { settledFiles } from '../model/names.js';
import { banner } from '../notice.js';
import { isOwn, on, ownFiles, state } from '../state.js';
import { replaceContents } from './conflicts.js';
import { fileAt, ownPath } from './folder.js';

/** @typedef {{format: number, id: string, time: number, files: Drafted[]}} Draft */
/** @typedef {{path: string, version: string, contents: Contents}} Drafted */

/** A draft holds the page's own form of the trees, so a change to that form needs a new number. */
const format = 2;

/** How long after an edit the draft is written, in milliseconds. */
const delay = 200;

let id = '';
let exists = false;
let timer = 0;
/** @type {Promise<unknown>} */
let lastRequest = Promise.resolve();

const prefix = () => `draft ${JSON.stringify(state.document.folder?.origin ?? state.document.origin ?? state.document.name)} `;

/**
 * Returns whether either place took the draft.
 * @param {string} id
 * @param {Draft} [draft] none deletes it
 */
async function store(id, draft) {
  const { name } = state.document;
  // One request waits for the other, so that an older draft never lands last.
  const sent = lastRequest.then(() => !state.setup.live && call('draft', { name, id, draft })).then(Boolean, () => false);
  lastRequest = sent;
  try {
    if (draft) localStorage.setItem(prefix() + id, JSON.stringify(draft));
    else localStorage.removeItem(prefix() + id);
    return true;
  } catch {
    return sent; // the browser's store is full, or turned off
  }
}

/** @returns {Promise<Draft[]>} the newest first */
async function storedDrafts() {
  /** @type {Draft[]} */
  const drafts = state.setup.live ? [] : await call('drafts', { name: state.document.name }).catch(() => []);
  try {
    for (const [key, json] of Object.entries(localStorage)) if (key.startsWith(prefix())) drafts.push(JSON.parse(json));
  } catch {
    // The browser's store is turned off.
  }
  drafts.sort((a, b) => b.time - a.time);
  return drafts.filter((draft, i) => draft.format === format && drafts.findIndex((other) => other.id === draft.id) === i);
}

/** Brings the page's draft up to date, and returns whether its work is safe. */
export async function keepDraft() {
  clearTimeout(timer);
  exists ||= isAtRisk();
  if (!exists) return true;
  // Restoring joins the files by their names.
  const files = [...settledFiles()]
    .filter(([file, settled]) => isOwn(file) && (isAtRisk([file]) || (settled !== file && written(settled).text !== currentText(file))))
    .map(([file, settled]) => ({ path: ownPath(file), version: file.version, contents: contentsOf(settled) }));
  const draft = { format, id, time: Date.now(), files };
  const isKept = (await store(id, isAtRisk() ? draft : undefined)) || !isAtRisk();
  banner('no draft', isKept ? '' : 'No draft of your changes could be kept. Save or download them before you close the page.');
  return isKept;
}

/** Leaves the present draft as it is, for a document that is about to be opened. */
export function startDraft() {
  clearTimeout(timer);
  [id, exists] = [Math.random().toString(36).slice(2), false];
}

/** @param {Drafted} drafted */
const fileOf = ({ path }) => ownFiles().find((file) => ownPath(file) === path);

/** @param {Drafted} drafted */
function differs(drafted) {
  const file = fileOf(drafted);
  return !file || written({ ...file, ...contentsOf(drafted.contents) }).text !== currentText(file);
}

/** @param {Draft[]} drafts */
function offer([draft, ...older]) {
  if (!draft) return banner('draft', '');
  const when = new Date(draft.time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const stale = draft.files.find((drafted) => drafted.version !== (fileOf(drafted)?.version ?? 'absent'));
  const since = stale ? ` ${stale.path || 'The tree'} has changed since; the draft lacks that change.` : '';
  const discard = () => {
    store(draft.id);
    offer(older);
  };
  const restore = async () => {
    replaceContents(draft.files.map(({ path, contents }) => [fileAt(path), contents]));
    if (await keepDraft()) discard();
  };
  banner('draft', `There is a draft with unsaved changes from ${when}.${since}`, {
    'Restore it': restore,
    'Discard it': discard,
  });
}

export async function offerDrafts() {
  const { writable } = state.document;
  const drafts = (await storedDrafts()).filter((draft) => draft.id !== id);
  const differing = drafts.filter((draft) => draft.files.some(differs));
  // A draft that only the game has too is still needed.
  for (const draft of drafts) if (writable && !differing.includes(draft)) store(draft.id);
  offer(differing);
}

export function startDrafts() {
  on(['trees', 'status'], () => {
    clearTimeout(timer);
    timer = setTimeout(keepDraft, delay);
  });
  addEventListener('pagehide', keepDraft);
  document.addEventListener('visibilitychange', () => document.hidden && keepDraft());
}
