// What happens when the file on disk, or the tree in the game, is no longer the one that the page started from.
// Neither version is ever lost: taking one is a step that can be undone.

/** @import { Document, File } from '../types.js' */
/** @import { Contents } from '../model/history.js' */
import {
  contents,
  currentText,
  editFile,
  isAtRisk,
  isEdited,
  markSaved,
  markStranded,
  savedText,
  written,
} from '../model/history.js';
import { identify } from '../model/identity.js';
import { foldToSize } from '../model/navigation.js';
import { banner } from '../notice.js';
import { announce, on, state } from '../state.js';
import { refresh } from './documents.js';
import { download, fileName, save } from './saving.js';

/** @type {unknown} the other side of a conflict, which editing or undoing may come to agree with */
let theirText;
on(['trees'], () => currentText() === theirText && refresh());

/**
 * Puts other trees in the place of the page's.
 * @param {Contents} others
 */
export function replaceContents({ schema, trees }) {
  const { file } = state.document;
  const next = { ...file, schema, trees: structuredClone(trees) };
  identify(next, file);
  for (const tree of next.trees) if (!file.trees.some(({ uid }) => uid === tree.uid)) foldToSize(tree);
  editFile(() => Object.assign(file, next));
}

/** @param {File} theirs */
function take(theirs) {
  replaceContents(theirs);
  state.document.file.version = theirs.version;
  markSaved(state.document.file, true);
  banner('conflict', '');
  announce('status');
}

/**
 * @param {File} theirs
 * @param {string} message
 */
function offerChoice(theirs, message) {
  const { writable, running } = state.document;
  banner('changed', '');
  banner('conflict', message, {
    ...((writable || running) && { [writable ? 'Save mine' : 'Apply mine']: () => save(theirs.version) }),
    ...(!theirs.fault && { [running && !writable ? 'Take the game’s' : 'Take the disk’s']: () => take(theirs) }),
    'Download mine': download,
  });
}

/** @param {Document} opened the document as the server has it now */
export function reconcile({ file: theirs, writable, running }) {
  const { file } = Object.assign(state.document, { writable, running });
  const isOnDisk = writable || !running;
  const name = isOnDisk ? fileName(state.document) : state.document.name;
  const isSame = theirs.version === file.version;
  if (!isSame) identify(theirs);
  const text = isSame ? savedText() : !theirs.fault && written(theirs).text;
  file.path = theirs.path;
  markStranded(!isSame && Boolean(theirs.fault));
  theirText = undefined;
  if (text === savedText() || text === currentText()) {
    if (text !== savedText()) markSaved(file, isOnDisk);
    file.version = theirs.version;
    banner('conflict', '');
  } else if (theirs.version === 'absent') {
    offerChoice(theirs, `${name} was deleted or moved on disk.`);
  } else if (theirs.fault) {
    offerChoice(theirs, `${name} was changed on disk, and cannot be read: ${theirs.fault}`);
  } else if (isOnDisk ? isEdited() : isAtRisk()) {
    theirText = text;
    offerChoice(theirs, `${name} was changed ${isOnDisk ? 'on disk' : 'in the game'}, and you have changed it here.`);
  } else {
    const mine = structuredClone(contents());
    const goBack = () => {
      replaceContents(mine);
      banner('changed', '');
    };
    take(theirs);
    if (isOnDisk) banner('changed', `${name} was changed on disk, and this is the new version.`, { 'Go back to mine': goBack });
  }
  announce('status');
}
