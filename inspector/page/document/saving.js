// Saving, which needs the server, and downloading, which does not.

/** @import { File } from '../types.js' */
import { call, explain, Refusal } from '../api.js';
import { html } from '../dom.js';
import { hasContents, ownConstants } from '../model/files.js';
import { currentText, editFiles, isAtRisk, isDirty, isEdited, markDownloaded, markSaved, written } from '../model/history.js';
import { ownClashes, settledFiles } from '../model/names.js';
import { clashesIn, hiding, separateNames } from '../model/references.js';
import { walk } from '../model/tree.js';
import { banner, toast } from '../notice.js';
import { allFiles, announce, isOwn, ownFiles, shownFile, state } from '../state.js';
import { agree } from './conflicts.js';
import { refresh } from './documents.js';
import { keepDraft } from './drafts.js';
import { nameOf, ownPath } from './folder.js';
import { inTurn } from './turns.js';

/** How long a save may take before the page says more than "Saving…", in milliseconds. */
const patience = 2000;

let savesUnderWay = 0;

export const isSaving = () => savesUnderWay > 0;

/** Makes the page's names those that the files will have, and returns a sentence for each that has changed. */
function settleNames() {
  const clashes = ownClashes();
  if (clashes.length > 0 || hiding(ownFiles(), allFiles(), clashes).length > 0) editFiles(() => separateNames(ownFiles(), allFiles(), clashes));
  return clashes.map(({ thing, what }) => `A ${what} had another’s name, and is now ${thing.name}.`);
}

/** @param {File[]} files that were saved */
function report(files) {
  const { writable, running } = state.document;
  if (!writable) return 'Reloaded the agents. No file was written: download the tree to keep it.';
  if (files.length === 0) return 'There is nothing to save.';
  return `Saved ${files.length > 3 ? `${files.length} files` : files.map(nameOf).join(', ')}${running ? ' and reloaded the agents' : ''}.`;
}

async function send() {
  const { name, writable } = state.document;
  const clashing = ownFiles().filter((file) => clashesIn(file).length > 0);
  const renamed = settleNames();
  const isDue = (/** @type {File} */ file) => isEdited([file]) || clashing.includes(file) || file.replaces !== undefined;
  const due = ownFiles().filter((file) => hasContents(file) && isDue(file));
  // The document's own file is sent even so, for a game that runs another version of it.
  const sent = due.length > 0 ? due : [state.document.file].filter(hasContents);
  const texts = sent.map(currentText);
  const files = sent.map((file) => ({
    path: ownPath(file),
    version: file.replaces ?? file.version,
    text: written(file, !writable).text,
    unchanged: !isDue(file) && !isDirty([file]),
  }));
  /** @type {string[]} */
  const versions = await call('save', { name, files });
  sent.forEach((file, i) => {
    agree(file, { version: versions[i] });
    markSaved(file, writable, texts[i]);
  });
  keepDraft();
  for (const topic of ['saving', 'changed']) banner(topic, '');
  banner('renamed', renamed.slice(0, 10).join(' '));
  toast(report(sent));
}

/** Returns whether the document is a tree that only a recording has, which no edit can change. */
export const isRecorded = () => Boolean(state.setup.recorded?.includes(state.document.name));

export async function save() {
  if (isRecorded() || (!state.document.writable && !state.document.running)) return download();
  /** @param {string} message */
  const say = (message) => banner('saving', message, { 'Download mine': downloadEdited });
  const timer = setTimeout(() => say('Not saved yet: the server is slow to answer.'), patience);
  savesUnderWay++;
  announce('status');
  await inTurn(
    send,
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

/** Downloads each file with work that is only on the page, or else the one that is shown. */
export function downloadEdited() {
  const files = ownFiles().filter((file) => isAtRisk([file]));
  for (const file of files.length > 0 ? files : [undefined]) download(file);
}

/** @param {File} [file] */
export function download(file = isOwn(shownFile()) ? shownFile() : state.document.file) {
  const { origin, writable, running } = state.document;
  if (!file || !hasContents(file)) return;
  const name = nameOf(file).split('/').at(-1) ?? '';
  const href = URL.createObjectURL(new Blob([written(settledFiles().get(file) ?? file).text], { type: 'application/json' }));
  html('a', { href, download: `${origin ? name.replace(/\.[^.]*$/, '') : nameOf(file)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (!writable) markDownloaded(file);
  if (!writable && !running) markSaved(file, true);
  announce('status');

  const lossy = file.trees.flatMap((tree) => [
    ...tree.variables.filter(({ initial }) => initial?.go?.lossy),
    ...ownConstants(tree).filter(({ value }) => value?.go?.lossy),
    ...[...walk(tree.root)].flatMap((node) => node.ports.filter(({ value }) => value.go?.lossy)),
  ]);
  const names = [...new Set(lossy.map((each) => each.name))].join(', ');
  banner('download', names && `The download lacks what JSON cannot hold of the Go values of ${names}.`);
}
