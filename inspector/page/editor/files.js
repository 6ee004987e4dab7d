// The list of a folder's files, above the palette.

/** @import { File, Tree } from '../types.js' */
import { open } from '../document/documents.js';
import { createFile, nameOf } from '../document/folder.js';
import { byID, html, inputByID, refill } from '../dom.js';
import { icon } from '../icons.js';
import { hasContents, isLibrary } from '../model/files.js';
import { isDirty } from '../model/history.js';
import { routes, show } from '../model/navigation.js';
import { toast } from '../notice.js';
import { mainTree, on, ownFiles, shownFile, state } from '../state.js';
import { owners } from './problems.js';

const input = inputByID('new-file');
/** @type {'tree' | 'constants'} */
let sort = 'tree';

/**
 * Returns whether a game has figures of a tree that the open one does not lead to.
 * @param {Tree} tree
 */
function runsApart(tree) {
  const top = state.places.get(routes().get(tree)?.[0] ?? 0)?.tree ?? tree;
  return state.setup.live && top !== mainTree() && state.setup.documents.includes(tree.name);
}

/** @param {File} file */
function choose(file) {
  const { table, trees, fault } = file;
  const tree = trees[isLibrary(file) ? 1 : 0];
  if (tree && runsApart(tree)) open(tree.name);
  else if (table ?? tree) show(table ?? tree);
  else toast(fault ?? '');
  byID('canvas').focus();
}

/** @type {(a: File, b: File) => number} those at the top of the folder come first */
const byPath = (a, b) => Number(nameOf(a).includes('/')) - Number(nameOf(b).includes('/')) || a.path.localeCompare(b.path);

function render() {
  byID('folder').hidden = !state.document.folder;
  if (!state.document.folder) return;
  const owner = owners();
  const errors = state.problems.filter(({ warning, inherited }) => !warning && !inherited);
  const faulty = new Set(errors.map(({ uid }) => (state.places.get(uid) ?? owner.get(uid))?.file));
  const files = ownFiles().filter((file) => hasContents(file) || (file.fault && file.version !== 'absent'));
  const shown = shownFile();
  const rows = files.sort(byPath).map((file) => ({
    name: nameOf(file),
    isTable: Boolean(file.table),
    isShown: file === shown,
    isUnsaved: isDirty([file]),
    hasError: faulty.has(file) || !hasContents(file),
  }));
  refill(byID('files'), rows, () =>
    rows.map(({ name, isTable, isShown, isUnsaved, hasError }) => {
      const onclick = () => ownFiles().forEach((file) => nameOf(file) === name && choose(file));
      return html(
        'button',
        { class: hasError && 'error', 'data-file': name, 'aria-current': isShown && 'true', title: name, onclick },
        icon(isTable ? 'table' : 'tree'),
        html('span', {}, name.replace(/\.json$/i, '')),
        isUnsaved && html('i', { title: 'unsaved' }, '•'),
      );
    }),
  );
}

/** @param {typeof sort} wanted */
function newFileButton(wanted) {
  const onclick = () => {
    sort = wanted;
    Object.assign(input, { hidden: false, value: '', placeholder: `Name of the ${wanted}…` }).focus();
  };
  const title = wanted === 'tree' ? 'New tree' : 'New file of constants';
  return html('button', { name: `new ${wanted}`, title, 'aria-label': title, onclick }, '+', icon(wanted === 'tree' ? 'tree' : 'table'));
}

export function startFiles() {
  byID('folder').querySelector('h3')?.append(newFileButton('tree'), newFileButton('constants'));
  input.addEventListener('blur', () => (input.hidden = true));
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    const refusal = createFile(input.value.trim(), sort);
    if (refusal) toast(refusal);
    else byID('canvas').focus();
  });
  on(['trees', 'status', 'view', 'marks'], render);
  on(['view'], () => byID('files').querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' }));
}
