// What a file holds, and what it can see of the others.

/** @import { Constant, File, Tree } from '../types.js' */
import { resolvePath } from './paths.js';

/** @typedef {Pick<File, 'schema' | 'trees' | 'table'>} Contents */

/** @type {(file: Contents) => Contents} */
export const contentsOf = ({ schema, trees, table }) => ({ schema, trees, table });

/** @param {Contents} file one that is absent, cannot be read or is JSON of another sort has none */
export const hasContents = ({ trees, table }) => trees.length > 0 || table !== undefined;

/**
 * Returns the trees of a folder, which may call each other by name alone.
 * @param {File[]} files
 */
export const folderTrees = (files) => files.flatMap(({ writable, trees }) => (writable ? trees.slice(0, 1) : []));

/** @param {File} file is one whose first tree is empty, and which holds the rest for other files to call */
export const isLibrary = ({ trees }) => trees.length > 1 && !trees[0].root;

/** @param {Tree} tree */
export const ownConstants = ({ constants = [] }) => constants.flatMap(({ values }) => values);

/**
 * Returns the constants that a tree may name. Of two with one name, the first counts.
 * @param {Tree} tree
 * @param {File} file
 * @param {File[]} files
 * @returns {Constant[]}
 */
export function constantsOf(tree, file, files) {
  const sets = [...new Set([file.trees[0], tree])].flatMap(({ constants = [] }) => constants);
  return sets.toReversed().flatMap((set) => {
    const path = set.file && resolvePath(file.path, set.file);
    return (path && files.find((each) => each.path === path)?.table?.values) || set.values;
  });
}
