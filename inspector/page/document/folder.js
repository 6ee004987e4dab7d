// The names of a document's files, and making new ones in its folder.

/** @import { Document, File } from '../types.js' */
import { hasContents } from '../model/files.js';
import { editFiles, markSaved } from '../model/history.js';
import { relativePath, resolvePath } from '../model/paths.js';
import { freeName, newUID } from '../model/tree.js';
import { allFiles, allTrees, state } from '../state.js';

/** @param {Document} document */
export const baseOf = ({ folder, file }) => folder?.path ?? file.path;

/**
 * Returns a path that holds whatever the root is: the one within the folder, or none for a file that was opened alone.
 * @param {File} file
 */
export const ownPath = (file) => relativePath(baseOf(state.document), file.path) ?? '';

/** @param {Document} document */
export const fileName = ({ origin, file }) => origin?.split(/[/\\]/).at(-1) ?? file.trees[0]?.name ?? '';

/** @param {File} file */
export const nameOf = (file) => ownPath(file) || fileName(state.document);

/**
 * Returns the file with a path from {@link ownPath}. One that the page does not have is empty.
 * @param {string} own
 */
export function fileAt(own) {
  const path = resolvePath(baseOf(state.document), own);
  const known = allFiles().find((file) => file.path === path);
  if (known) return known;
  /** @type {File} */
  const file = { path, version: 'absent', writable: true, trees: [] };
  state.others = [...state.others, file];
  markSaved(file, true);
  return file;
}

/** @param {string} name of its file */
export const emptyTree = (name) => ({ uid: newUID(), name: name.replace(/^.*\/|\.json$/gi, ''), variables: [], root: null });

/**
 * Adds a file, which the next save writes, and shows it.
 * @param {string} typed its path within the folder
 * @param {'tree' | 'constants'} sort
 * @returns {string | undefined} why it cannot be made
 */
export function createFile(typed, sort) {
  const own = /\.json$/i.test(typed) ? typed : `${typed}.json`;
  if (own.split('/').some((part) => /^$|^[._]|[\\:*?"<>|]/.test(part))) {
    return 'A name cannot start with . or _, or have any of \\ : * ? " < > |';
  }
  // Many file systems ignore case.
  const isTaken = (/** @type {File} */ file) => hasContents(file) || file.version !== 'absent';
  if (allFiles().some((file) => ownPath(file).toLowerCase() === own.toLowerCase() && isTaken(file))) return `${own} exists already.`;
  const file = fileAt(own);
  const tree = emptyTree(own);
  editFiles(() => {
    if (sort === 'tree') file.trees = [{ ...tree, name: freeName(tree.name, allTrees()) }];
    else file.table = { uid: tree.uid, values: [] };
    Object.assign(state, { shown: tree.uid, calls: [] });
  });
  return undefined;
}
