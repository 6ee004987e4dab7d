// Saving, which needs the server, and downloading, which does not.

/** @import { Document } from '../types.js' */
import { call, explain, Refusal } from '../api.js';
import { html } from '../dom.js';
import { currentText, editFile, isDirty, markDownloaded, markSaved, written } from '../model/history.js';
import { clashesIn, hidingVariables, separateNames } from '../model/references.js';
import { walk } from '../model/tree.js';
import { banner, toast } from '../notice.js';
import { allFiles, announce, state } from '../state.js';
import { refresh } from './documents.js';
import { keepDraft } from './drafts.js';
import { inTurn } from './turns.js';

/** How long a save may take before the page says more than "Saving…", in milliseconds. */
const patience = 2000;

let savesUnderWay = 0;

export const isSaving = () => savesUnderWay > 0;

/** @param {Document} document */
export const fileName = ({ origin, file }) => origin?.split(/[/\\]/).at(-1) ?? file.trees[0]?.name ?? '';

/** Makes the page's names those that the file will have, and returns a sentence for each that has changed. */
function settleNames() {
  const { file } = state.document;
  const clashes = clashesIn(file);
  if (clashes.length > 0 || hidingVariables(file).length > 0) editFile(() => separateNames(file, allFiles()));
  return clashes.map(({ thing, what }) => `A ${what} had another’s name, and is now ${thing.name}.`);
}

/** @param {string} [version] the one to replace, if not that from which the page started */
async function send(version) {
  const { name, file, writable, running } = state.document;
  const renamed = settleNames();
  const sent = structuredClone(file);
  const unchanged = !isDirty() && renamed.length === 0 && version === undefined;
  const request = { name, version: version ?? file.version, text: written(sent, !writable).text, unchanged };
  file.version = (await call('save', request)).version;
  markSaved(sent, writable);
  keepDraft();
  for (const topic of ['saving', 'conflict', 'changed']) banner(topic, '');
  banner('renamed', renamed.slice(0, 10).join(' '));
  toast(
    writable
      ? `Saved ${fileName(state.document)}${running ? ' and reloaded the agents' : ''}.`
      : 'Reloaded the agents. No file was written: download the tree to keep it.',
  );
}

/** Returns whether the document is a tree that only a recording has, which no edit can change. */
export const isRecorded = () => Boolean(state.setup.recorded?.includes(state.document.name));

/** @param {string} [version] */
export async function save(version) {
  if (isRecorded() || (!state.document.writable && !state.document.running)) return download();
  /** @param {string} message */
  const say = (message) => banner('saving', message, { 'Download mine': download });
  const timer = setTimeout(() => say('Not saved yet: the server is slow to answer.'), patience);
  savesUnderWay++;
  announce('status');
  await inTurn(
    () => send(version),
    (error) => {
      const isConflict = error instanceof Refusal && error.status === 409;
      say(isConflict ? '' : `Not saved: ${explain(error)}`);
      if (!isConflict) return;
      toast(`Not saved: ${error.message}.`);
      refresh();
    },
  );
  clearTimeout(timer);
  savesUnderWay--;
  announce('status');
}

export function download() {
  const { file, origin, writable, running } = state.document;
  if (file.trees.length === 0) return;
  const name = fileName(state.document);
  const href = URL.createObjectURL(new Blob([currentText()], { type: 'application/json' }));
  html('a', { href, download: `${origin ? name.replace(/\.[^.]*$/, '') : name}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (!writable) markDownloaded();
  if (!writable && !running) markSaved(file, true);
  announce('status');

  const lossy = file.trees.flatMap((tree) => [
    ...tree.variables.filter(({ initial }) => initial?.go?.lossy),
    ...[...walk(tree.root)].flatMap((node) => node.ports.filter(({ value }) => value.go?.lossy)),
  ]);
  const names = [...new Set(lossy.map((each) => each.name))].join(', ');
  banner('download', names && `The download lacks what JSON cannot hold of the Go values of ${names}.`);
}
