// What happens when a file on disk, or the tree in the game, is no longer the one that the page started from.
// Neither version is ever lost: taking one is a step that can be undone.

/** @import { File } from '../types.js' */
/** @import { Contents } from '../model/files.js' */
import { contentsOf, hasContents } from '../model/files.js';
import { currentText, editFiles, isAtRisk, isEdited, markSaved, markStranded, savedText, written } from '../model/history.js';
import { identify } from '../model/identity.js';
import { foldToSize } from '../model/navigation.js';
import { banner } from '../notice.js';
import { announce, on, ownFiles, state } from '../state.js';
import { refresh } from './documents.js';
import { nameOf } from './folder.js';
import { download, save } from './saving.js';

/** @type {WeakMap<File, string>} the other side of a conflict, which editing or undoing may come to agree with */
const theirTexts = new WeakMap();
on(['trees'], () => ownFiles().some((file) => currentText(file) === theirTexts.get(file)) && refresh());

/** @param {File} file */
const topicOf = (file) => `conflict ${nameOf(file)}`;

/**
 * Puts other contents in the place of some files', as one step.
 * @param {[File, Contents][]} replacements
 */
export function replaceContents(replacements) {
  editFiles(() => {
    for (const [file, others] of replacements) {
      const next = { ...file, ...structuredClone(contentsOf(others)) };
      identify(next, file);
      for (const tree of next.trees) if (!file.trees.some(({ uid }) => uid === tree.uid)) foldToSize(tree);
      Object.assign(file, next);
    }
  });
}

/**
 * Notes that the page and the other side agree on a file's version.
 * @param {File} file
 * @param {Pick<File, 'version' | 'fault'>} theirs
 */
export function agree(file, { version, fault }) {
  Object.assign(file, { version, fault, seen: version, replaces: undefined });
  theirTexts.delete(file);
  banner(topicOf(file), '');
}

/** @param {[File, File][]} pairs the page's files, each with the other side's */
function take(pairs) {
  for (const [file, theirs] of pairs) agree(file, theirs);
  replaceContents(pairs);
  // Taking a file may rename what it has from another, and that much is an edit.
  for (const [file, theirs] of pairs) markSaved(file, true, written(theirs).text);
  announce('status');
}

/**
 * @param {File} file
 * @param {File} theirs
 * @param {string} message
 */
function offerChoice(file, theirs, message) {
  const { writable, running } = state.document;
  const keepMine = () => {
    file.replaces = theirs.version;
    save();
  };
  const canTake = hasContents(theirs) || (theirs.version === 'absent' && file !== state.document.file);
  banner('changed', '');
  banner(topicOf(file), message, {
    ...((writable || running) && { [writable ? 'Save mine' : 'Apply mine']: keepMine }),
    ...(canTake && { [running && !writable ? 'Take the game’s' : 'Take the disk’s']: () => take([[file, theirs]]) }),
    'Download mine': () => download(file),
  });
}

/**
 * Settles what can be settled, offers a choice where work would be lost, and returns whether theirs is simply to be taken.
 * @param {File} file
 * @param {File} theirs
 * @param {boolean} isOnDisk
 */
function compare(file, theirs, isOnDisk) {
  const name = isOnDisk ? nameOf(file) : state.document.name;
  const isSame = theirs.version === file.version;
  if (!isSame) identify(theirs);
  const text = isSame ? savedText(file) : written(theirs).text;
  const isLost = !isSame && !hasContents(theirs) && hasContents(file);
  // In a folder, files come and go. One with no edits may go, as long as that can be undone.
  const mayGo = theirs.version === 'absent' && file !== state.document.file && !isEdited([file]);
  file.seen = theirs.version;
  markStranded(file, isLost && !mayGo);
  theirTexts.delete(file);
  if (isLost && !mayGo) {
    const why = `was changed on disk, and cannot be read: ${theirs.fault ?? 'it holds neither trees nor constants'}`;
    offerChoice(file, theirs, `${name} ${theirs.version === 'absent' ? 'was deleted or moved on disk.' : why}`);
  } else if (text === savedText(file) || text === currentText(file)) {
    if (text !== savedText(file)) markSaved(file, isOnDisk);
    agree(file, theirs);
  } else if (isOnDisk ? isEdited([file]) : isAtRisk([file])) {
    theirTexts.set(file, text);
    offerChoice(file, theirs, `${name} was changed ${isOnDisk ? 'on disk' : 'in the game'}, and you have changed it here.`);
  } else {
    return true;
  }
  return false;
}

/** @param {[File, File][]} pairs the page's files, each as the server has it now */
export function reconcile(pairs) {
  const isOnDisk = state.document.writable || !state.document.running;
  const changed = pairs.filter(([file, theirs]) => compare(file, theirs, isOnDisk));
  /** @type {[File, Contents][]} */
  const mine = changed.flatMap(([file]) => (hasContents(file) ? [[file, structuredClone(contentsOf(file))]] : []));
  const goBack = () => {
    replaceContents(mine);
    banner('changed', '');
  };
  if (changed.length > 0) take(changed);
  if (mine.length > 0 && isOnDisk) {
    const [[file]] = mine;
    const one = hasContents(file) ? 'was changed on disk, and this is the new version' : 'was deleted or moved on disk';
    const several = `and ${mine.length - 1} more were changed on disk, and these are the new versions`;
    banner('changed', `${nameOf(file)} ${mine.length > 1 ? several : one}.`, { 'Go back to mine': goBack });
  }
  announce('status');
}
