// Opening a document, and following its files on disk and its tree in the game.

/** @import { Document, File } from '../types.js' */
import { call, explain, isUnanswered, sleep } from '../api.js';
import { announceAll, isAtRisk, relink, startHistory } from '../model/history.js';
import { identify } from '../model/identity.js';
import { foldToSize, routes } from '../model/navigation.js';
import { resolvePath } from '../model/paths.js';
import { walk } from '../model/tree.js';
import { banner, closeBanners, connection } from '../notice.js';
import { announce, state } from '../state.js';
import { reconcile } from './conflicts.js';
import { keepDraft, offerDrafts, startDraft } from './drafts.js';
import { download, fileName } from './saving.js';
import { inTurn } from './turns.js';

/** The version of the document's file that the page last heard of, whether or not it took it. */
let seen = '';
/** A server that was away may be back with another catalogue, or another file. */
let wasAway = false;

/** @param {unknown} error */
function report(error) {
  wasAway = true;
  if (isUnanswered(error)) connection(`Reconnecting: ${explain(error)}`);
  else banner('reading', `Cannot read the tree: ${explain(error)}`, state.document.name ? { 'Download mine': download } : {});
}

/** @param {Document} opened */
async function adopt(opened) {
  const { shown, standIn, file: theirs } = opened;
  const file = standIn ?? theirs;
  const ours = { ...opened, file };
  if (file.version === 'absent' && !state.setup.live) {
    file.trees = [{ uid: 0, name: fileName(opened).replace(/\.json$/, ''), variables: [], root: null }];
  } else if (file.fault) {
    banner('reading', `Cannot read the tree: ${file.fault}`);
    wasAway = true;
    return;
  }
  identify(file);
  const others = await readOthers(ours, []);
  for (const tree of file.trees) foldToSize(tree);
  startDraft();
  Object.assign(state, { document: ours, others, shown: 0, calls: [], selected: 0, problems: [] });
  startHistory();
  const tree = file.trees.find(({ name }) => name === shown);
  if (tree) Object.assign(state, { shown: tree.uid, calls: routes().get(tree) ?? [] });
  if (state.setup.live) history.replaceState(null, '', `#${encodeURIComponent(opened.name)}`);
  seen = theirs.version;
  closeBanners();
  reconcile(opened);
  announce('trees', 'view', 'form');
  await offerDrafts();
}

/**
 * Returns the paths of the other files that a file's calls lead into.
 * @param {File} file
 */
const pathsCalledBy = (file) =>
  file.trees.flatMap((tree) =>
    [...walk(tree.root)].flatMap(({ calls }) => (calls?.file ? [resolvePath(file.path, calls.file)] : [])),
  );

/**
 * Returns the files that a document calls into, at any depth. Those that have not changed are the same objects.
 * @param {Document} document
 * @param {File[]} known
 */
async function readOthers({ name, file, writable }, known) {
  const maxFiles = 256;
  const found = new Map([[file.path, file]]);
  for (let callers = writable ? [file] : []; callers.length > 0;) {
    const paths = [...new Set(callers.flatMap(pathsCalledBy))].filter((path) => !found.has(path)).slice(0, maxFiles - found.size);
    const earlier = paths.map((path) => known.find((each) => each.path === path) ?? { path, version: '', trees: [] });
    /** @type {File[]} */
    const changed = paths.length > 0 ? await call('read', { name, files: earlier.map(stamp) }) : [];
    callers = earlier.map((old) => {
      const fresh = changed.find(({ path }) => path === old.path);
      if (!fresh) return old;
      identify(fresh, old);
      for (const tree of fresh.trees) if (!old.trees.some(({ uid }) => uid === tree.uid)) foldToSize(tree);
      return fresh;
    });
    for (const each of callers) found.set(each.path, each);
  }
  return [...found.values()].slice(1);
}

/** @param {Pick<File, 'path' | 'version'>} file */
const stamp = ({ path, version }) => ({ path, version });

async function followOthers() {
  const others = await readOthers(state.document, state.others);
  if (others.length === state.others.length && others.every((file, i) => file === state.others[i])) return;
  const { shown } = state;
  // Someone who is typing in the form keeps it.
  const isTyping = document.activeElement?.closest('#fields');
  state.others = others;
  relink();
  if (isTyping && shown === state.shown) announce('trees');
  else announceAll(shown);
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
  seen = theirs.file.version;
  reconcile(theirs);
  await followOthers();
}

/** Asks only the disk, and so costs a game nothing. */
async function lookAtFiles() {
  const { name, file, origin, writable, running } = state.document;
  if (wasAway) return catchUp();
  if (!origin || (running && !writable)) return;
  const changed = await call('read', { name, files: [stamp({ ...file, version: seen })] });
  return changed.length > 0 ? catchUp() : followOthers();
}

/** Catches up with the server: with new trees and leaves, and with changes to the open document. */
export const refresh = () => inTurn(catchUp, report);

/** @param {string} name */
export const open = (name) =>
  inTurn(
    async () => {
      const mayLeave = !isAtRisk() || (await keepDraft()) || confirm(`Discard the unsaved changes to ${state.document.name}?`);
      if (mayLeave) await adopt(await call('open', { name }));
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
