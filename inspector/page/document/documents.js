// Opening a document, and following its files on disk and its tree in the game.

/** @import { Document } from '../types.js' */
import { call, explain, isUnanswered, sleep } from '../api.js';
import { hasContents } from '../model/files.js';
import { announceAll, isAtRisk, relink, startHistory } from '../model/history.js';
import { identify } from '../model/identity.js';
import { foldToSize, routes, show } from '../model/navigation.js';
import { relativePath, resolvePath } from '../model/paths.js';
import { banner, closeBanners, connection } from '../notice.js';
import { allFiles, allTrees, announce, state } from '../state.js';
import { reconcile } from './conflicts.js';
import { keepDraft, offerDrafts, startDraft } from './drafts.js';
import { baseOf, emptyTree, fileName } from './folder.js';
import { readOthers, stamp } from './others.js';
import { downloadEdited } from './saving.js';
import { inTurn } from './turns.js';

/** A server that was away may be back with another catalogue, or another file. */
let wasAway = false;

/** @param {unknown} error */
function report(error) {
  wasAway = true;
  if (isUnanswered(error)) connection(`Reconnecting: ${explain(error)}`);
  else banner('reading', `Cannot read the tree: ${explain(error)}`, state.document.name ? { 'Download mine': downloadEdited } : {});
}

const showInAddress = () => history.replaceState(null, '', `#${encodeURIComponent(state.document.name)}`);

/** @param {Document} opened */
async function adopt(opened) {
  const { shown, standIn, file: theirs } = opened;
  const file = { ...(standIn ?? theirs), writable: theirs.writable };
  const ours = { ...opened, file };
  if (file.version === 'absent' && !state.setup.live) {
    file.trees = [emptyTree(fileName(opened))];
  } else if (file.fault) {
    banner('reading', `Cannot read the tree: ${file.fault}`);
    wasAway = true;
    return;
  }
  identify(file);
  const { others } = await readOthers(ours, []);
  if (opened.folder && !hasContents(file) && others.length === 0) {
    others.push({ path: `${opened.folder.path}tree.json`, version: 'absent', writable: true, trees: [emptyTree('tree')] });
  }
  for (const tree of file.trees) foldToSize(tree);
  startDraft();
  Object.assign(state, { document: ours, others, shown: 0, calls: [], selected: 0, problems: [] });
  startHistory();
  const tree = allTrees().find(({ name }) => name === shown);
  if (tree) Object.assign(state, { shown: tree.uid, calls: routes().get(tree) ?? [] });
  if (state.setup.live) showInAddress();
  closeBanners();
  reconcile([[file, theirs]]);
  announce('trees', 'view', 'form');
  await offerDrafts();
}

async function followOthers() {
  const { others: read, news } = await readOthers(state.document, state.others);
  // A file may have been made on the page meanwhile.
  const made = state.others.filter((file) => file.writable && !read.includes(file) && hasContents(file));
  const others = [...read.filter(({ path }) => !made.some((file) => file.path === path)), ...made];
  if (others.length !== state.others.length || others.some((file) => !state.others.includes(file))) {
    const { shown } = state;
    // Someone who is typing in the form keeps it.
    const isTyping = document.activeElement?.closest('fieldset');
    state.others = others;
    relink();
    if (isTyping && shown === state.shown) announce('trees');
    else announceAll(shown);
  }
  if (news.length > 0) reconcile(news);
}

/**
 * A command that was started again from another folder has another root, and so other paths for the same files.
 * @param {Document} theirs
 */
function follow({ writable, running, folder, file }) {
  const from = baseOf(state.document);
  Object.assign(state.document, { writable, running, folder }).file.path = file.path;
  for (const other of folder ? state.others : []) other.path = resolvePath(folder?.path ?? '', relativePath(from, other.path));
  // A choice that is still open is offered again.
  for (const other of state.others) if (other.seen !== other.version) other.seen &&= '';
  if (from !== baseOf(state.document)) announce('trees');
}

async function catchUp() {
  state.setup = await call('setup');
  announce('setup');
  connection('');
  const { documents } = state.setup;
  const wanted = decodeURIComponent(location.hash.slice(1));
  const name = state.document.name || (documents.includes(wanted) ? wanted : documents[0]);
  if (name === undefined) return;
  /** @type {Document} */
  const theirs = await call('open', { name });
  if (wasAway) keepDraft();
  wasAway = false;
  banner('reading', '');
  if (!state.document.name) return adopt(theirs);
  follow(theirs);
  reconcile([[state.document.file, theirs.file]]);
  await followOthers();
}

/** Asks only the disk, and so costs a game nothing. */
async function lookAtFiles() {
  const { name, file, origin, writable, running } = state.document;
  if (wasAway) return catchUp();
  if (!origin || (running && !writable)) return;
  const changed = await call('read', { name, files: [stamp(file)] });
  return changed.length > 0 ? catchUp() : followOthers();
}

/** Catches up with the server: with new trees and leaves, and with changes to the open document. */
export const refresh = () => inTurn(catchUp, report);

/**
 * Turns to another of a game's trees in the open folder, whose edits and history stay. Returns whether it is one.
 * @param {Document} opened
 */
function turnTo(opened) {
  const isOpen = opened.folder && opened.folder.origin === state.document.folder?.origin;
  const file = isOpen && allFiles().find(({ path, trees }) => path === opened.file.path && trees.length > 0);
  if (!file) return false;
  Object.assign(state, { document: { ...opened, file }, others: allFiles().filter((other) => other !== file) });
  showInAddress();
  announce('trees');
  show(file.trees[0]);
  return true;
}

/** @param {string} name */
export const open = (name) =>
  inTurn(
    async () => {
      const mayLeave = async () => !isAtRisk() || (await keepDraft()) || confirm(`Discard the unsaved changes to ${fileName(state.document)}?`);
      const opened = await call('open', { name });
      if (!turnTo(opened) && (await mayLeave())) await adopt(opened);
      announce('setup');
    },
    (error) => banner('reading', `Cannot open ${name}: ${explain(error)}`),
  );

async function watch() {
  // A large file that is slow to read is left in peace for longer.
  for (let took = 0; ;) {
    await sleep(Math.min(Math.max(500, 10 * took), 5000));
    const start = performance.now();
    if (!document.hidden) await inTurn(lookAtFiles, report);
    took = wasAway ? 0 : performance.now() - start;
  }
}

export async function startDocuments() {
  addEventListener('beforeunload', (event) => isAtRisk() && event.preventDefault());
  addEventListener('focus', refresh);
  await refresh();
  while (state.setup.kinds.length === 0) await sleep(1000).then(refresh);
  watch();
}
