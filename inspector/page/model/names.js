// Two things may have one name on the page, which knows them apart. Whatever leaves the page has the second numbered.

/** @import { File } from '../types.js' */
/** @import { Clash } from './references.js' */
import { allFiles, isOwn, ownFiles } from '../state.js';
import { folderTrees } from './files.js';
import { savedText } from './history.js';
import { clashesIn, separateNames } from './references.js';

/**
 * Returns the trees that were given the name of another file's. Those that came so from the disk are left to be renamed.
 * @returns {Clash[]}
 */
function folderClashes() {
  const peers = folderTrees(allFiles());
  const named = Map.groupBy(peers, ({ name }) => name);
  return ownFiles().flatMap((file) =>
    folderTrees([file])
      .filter(({ name }) => named.get(name)?.length !== 1 && name !== JSON.parse(savedText(file) || '{}').name)
      .map((thing) => ({ thing, what: 'tree', peers: [...peers, ...file.trees] })),
  );
}

/** Returns the things that saving would number. */
export const ownClashes = () => [...ownFiles().flatMap(clashesIn), ...folderClashes()];

/** @returns {Map<File, File>} each file as saving would make it; numbering a name changes the files that use it too */
export function settledFiles() {
  const [files, clashes] = [allFiles(), ownClashes()];
  if (clashes.length === 0) return new Map(files.map((file) => [file, file]));
  const copy = structuredClone({ files, clashes });
  const own = copy.files.filter((_, i) => isOwn(files[i]));
  separateNames(own, copy.files, copy.clashes);
  return new Map(files.map((file, i) => [file, copy.files[i]]));
}
