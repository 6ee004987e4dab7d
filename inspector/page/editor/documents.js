// Opening, saving and downloading, and noticing changes that were made elsewhere.

/** @import { Document } from '../types.js' */
import { call, explain, Refusal, sleep } from '../api.js';
import { html } from '../dom.js';
import { isAtRisk, markKept, markSaved, startHistory } from '../model/history.js';
import { foldToSize } from '../model/navigation.js';
import { newUID, walk } from '../model/tree.js';
import { banner, connection, toast } from '../notice.js';
import { announce, state } from '../state.js';

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Runs one piece of work after the other, so that a refresh never mistakes a save for someone else's.
 * @param {string} failure
 * @param {() => Promise<void>} work
 */
function inTurn(failure, work) {
  queue = queue
    .then(work)
    .catch((error) => banner(`${failure}: ${explain(error)}`, state.document.name ? { 'Download my version': download } : {}));
  return queue;
}

/** @param {Document} opened */
function adopt(opened) {
  const uids = new Map(opened.trees.map((tree) => [tree.uid, (tree.uid = newUID())]));
  for (const tree of opened.trees) {
    for (const node of walk(tree.root)) Object.assign(node, { uid: newUID(), calls: uids.get(node.calls ?? 0) });
    foldToSize(tree);
  }
  Object.assign(state, { document: opened, shown: opened.trees[0].uid, calls: [], selected: 0, problems: [] });
  startHistory();
  history.replaceState(null, '', `#${encodeURIComponent(opened.name)}`);
  banner(opened.ahead ? `${opened.file} differs from the tree that the game runs. Save to reload the agents.` : '');
  announce('trees', 'view', 'form');
}

/** @param {string} name */
export function open(name) {
  return inTurn(`Cannot open ${name}`, async () => {
    if (isAtRisk() && !confirm(`Discard the unsaved changes to ${state.document.name}?`)) announce('setup');
    else adopt(await call('open', { name }));
  });
}

/** Catches up with the server: with new trees and leaves, and with changes to the open document. */
export function refresh() {
  return inTurn('Cannot read the tree', async () => {
    const setup = await call('setup').catch((error) => connection(`Reconnecting: ${explain(error)}`));
    if (!setup) return;
    connection('');
    state.setup = setup;
    announce('setup');
    const wanted = state.document.name || decodeURIComponent(location.hash.slice(1));
    const name = state.document.name || state.setup.documents.includes(wanted) ? wanted : state.setup.documents[0];
    if (name === undefined) return;
    /** @type {Document} */
    const theirs = await call('open', { name });
    if (theirs.version === state.document.version) return;
    if (isAtRisk()) offerChoice(`${theirs.writable ? theirs.file : name} was changed elsewhere.`);
    else adopt(theirs);
  });
}

/** @param {string} message */
function offerChoice(message) {
  const { name, writable, running } = state.document;
  const takeTheirs = () => inTurn('Cannot read the tree', async () => adopt(await call('open', { name })));
  const applyMine = () =>
    inTurn('Cannot read the tree', async () => {
      state.document.version = (await call('open', { name })).version;
      save();
    });
  banner(message, {
    'Download my version': download,
    'Discard mine and reload': takeTheirs,
    ...(running && !writable && { 'Apply mine': applyMine }),
  });
}

export function save() {
  if (!state.document.writable && !state.document.running) return download();
  return inTurn('Not saved', async () => {
    const { document: saving } = state;
    const trees = JSON.stringify(saving.trees);
    try {
      saving.version = (await call('save', saving)).version;
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) return offerChoice(`Not saved: ${error.message}.`);
      throw error;
    }
    announce('saving');
    markSaved(trees);
    if (saving.writable) markKept(trees);
    banner('');
    announce('marks');
    const reloaded = saving.running ? ' and reloaded the agents' : '';
    toast(
      saving.writable
        ? `Saved ${saving.file}${reloaded}.`
        : 'Reloaded the agents. No file was written: download the tree to keep it.',
    );
  });
}

export function download() {
  return inTurn('Cannot write the tree as JSON', async () => {
    const { trees, writable, running } = state.document;
    const sent = JSON.stringify(trees);
    const { json } = await call('export', state.document);
    const href = URL.createObjectURL(new Blob([json], { type: 'application/json' }));
    html('a', { href, download: `${trees[0].name}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (!writable) markKept(sent);
    if (!writable && !running) markSaved(sent);
    announce('marks');
  });
}

export async function startDocuments() {
  addEventListener('beforeunload', (event) => isAtRisk() && event.preventDefault());
  addEventListener('focus', refresh);
  await refresh();
  while (state.setup.kinds.length === 0) await sleep(1000).then(refresh);
}
