// Paths within the root folder, with / between folders.

/**
 * Returns the file that a call leads into.
 * @param {string} from the caller's file
 * @param {string} [relative] as the call gives it
 */
export function resolvePath(from, relative) {
  if (!relative) return from;
  const parts = from.split('/').slice(0, -1);
  for (const part of relative.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

/**
 * Returns what a call must give to lead into a file: nothing, for its own.
 * @param {string} from
 * @param {string} to
 */
export function relativePath(from, to) {
  if (from === to) return undefined;
  const [folders, parts] = [from.split('/').slice(0, -1), to.split('/')];
  while (folders.length > 0 && folders[0] === parts[0]) {
    folders.shift();
    parts.shift();
  }
  return [...folders.map(() => '..'), ...parts].join('/');
}
