// Finding the other files of a document: the rest of its folder, and all that its trees use.

/** @import { Document, File } from '../types.js' */
import { call } from '../api.js';
import { identify } from '../model/identity.js';
import { foldToSize } from '../model/navigation.js';
import { resolvePath } from '../model/paths.js';
import { walk } from '../model/tree.js';

const maxFiles = 256;

/**
 * Returns the paths of the files that a file calls into, or takes constants from.
 * @param {File} file
 */
const pathsUsedBy = (file) =>
  file.trees
    .flatMap((tree) => [...(tree.constants ?? []), ...[...walk(tree.root)].map(({ calls }) => calls)])
    .flatMap((use) => (use?.file ? [resolvePath(file.path, use.file)] : []));

/** @param {Pick<File, 'path' | 'version' | 'seen'>} file */
export const stamp = ({ path, version, seen }) => ({ path, version: seen ?? version });

/**
 * Returns a document's other files. Those that have not changed are the same objects, and so are
 * those that may be edited: if one of these has changed, it is in the news with its version on disk.
 * @param {Document} document
 * @param {File[]} known
 */
export async function readOthers({ name, file, writable, folder }, known) {
  const earlier = new Map(known.map((each) => [each.path, each]));
  const found = new Map([[file.path, file]]);
  /** @type {[File, File][]} */
  const news = [];
  /** @param {File} fresh */
  function receive(fresh) {
    const old = earlier.get(fresh.path);
    if (old?.writable) {
      news.push([old, fresh]);
      return old;
    }
    identify(fresh, old);
    for (const tree of fresh.trees) if (!old?.trees.some(({ uid }) => uid === tree.uid)) foldToSize(tree);
    return fresh;
  }
  let wanted = writable ? [...known.filter((each) => each.writable).map(({ path }) => path), ...pathsUsedBy(file)] : [];
  for (let lists = Boolean(folder); ; lists = false) {
    const paths = [...new Set(wanted)].filter((path) => !found.has(path)).slice(0, Math.max(0, maxFiles + 1 - found.size));
    if (paths.length === 0 && !lists) break;
    const files = paths.map((path) => earlier.get(path) ?? { path, version: '', trees: [] });
    /** @type {File[]} */
    const changed = await call('read', { name, files: files.map(stamp), folder: lists ? folder?.path : undefined });
    const round = new Map([...files, ...changed.map(receive)].map((each) => [each.path, each]));
    for (const [path, each] of round) found.set(path, each);
    wanted = [...round.values()].flatMap(pathsUsedBy);
  }
  return { others: [...found.values()].slice(1), news };
}
