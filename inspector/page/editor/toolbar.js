// The bars above and on the canvas: the document, the way to the shown tree, and the buttons.

/** @import { Tree } from '../types.js' */
import { open } from '../document/documents.js';
import { fileName, nameOf } from '../document/folder.js';
import { isRecorded, isSaving } from '../document/saving.js';
import { byID, fill, html, refill } from '../dom.js';
import { isAtRisk, isDirty } from '../model/history.js';
import { routes, show } from '../model/navigation.js';
import { allTrees, on, shownFile, shownTable, shownTree, state } from '../state.js';
import { commandButton, refreshButtons } from './commands.js';

function renderDocuments() {
  const { documents } = state.setup;
  const options = documents.map((name) => html('option', { value: name, selected: name === state.document.name }, name));
  fill(byID('documents'), options).hidden = documents.length < 2;
}

function renderStatus() {
  const { origin, writable, running, folder } = state.document;
  const file = folder && shownFile();
  const name = file ? `${fileName({ ...state.document, origin: folder.origin })}/${nameOf(file)}` : fileName(state.document);
  fill(byID('file'), [
    (origin || state.setup.documents.length < 2) && html('b', { title: origin }, name),
    !writable && name && html('span', {}, origin ? 'imported, never overwritten' : isRecorded() ? 'as recorded' : 'no file'),
    (isDirty() || isAtRisk()) && html('span', { class: 'dirty' }, isDirty() ? 'unsaved' : 'not downloaded'),
  ]);
  document.title = `${isDirty() ? '• ' : ''}${name} – arche-bt`;
  const label = isSaving() ? 'Saving…' : writable ? 'Save' : running && !isRecorded() ? 'Apply' : 'Download JSON';
  refill(byID('saving'), label, () => [commandButton('download'), commandButton('save', label)]);
  byID('saving').classList.toggle('dirty', isDirty());
  refreshButtons();
}

function renderTrail() {
  const callers = state.calls.map((uid) => state.places.get(uid)?.tree);
  const trail = [...callers, shownTree()].filter((tree) => tree !== undefined);
  const [called, file] = [routes(), shownFile()];
  /** @type {(tree: Tree, onclick: () => void) => Element} */
  const button = (tree, onclick) =>
    html('button', { onclick, 'aria-current': tree === shownTree() && 'true' }, tree.name || '(no name)');
  fill(
    byID('trail'),
    shownTable() && file
      ? [html('button', { 'aria-current': 'true' }, nameOf(file))]
      : trail.map((tree, i) => button(tree, () => show(tree, state.calls.slice(0, i)))),
  );

  const trees = allTrees();
  const options = trees.map((tree) => html('option', {}, `${tree.name}${called.has(tree) ? '' : ' (never called)'}`));
  fill(byID('trees'), [html('option', { hidden: true, selected: true }, `${trees.length} ${trees.length === 1 ? 'tree' : 'trees'}`), ...options]).hidden =
    trees.length < (shownTree() ? 2 : 1);
}

export function startToolbar() {
  fill(byID('layout'), [commandButton('palette')]);
  fill(byID('history'), [commandButton('undo'), commandButton('redo')]);
  byID('zoom').before(commandButton('foldAll'), commandButton('unfoldAll'), commandButton('zoomOut'));
  byID('zoom').after(commandButton('zoomIn'), commandButton('fit'), commandButton('help'));
  const [documents, trees] = /** @type {HTMLSelectElement[]} */ ([byID('documents'), byID('trees')]);
  documents.addEventListener('change', () => open(documents.value));
  trees.addEventListener('change', () => show(allTrees()[trees.selectedIndex - 1]));
  on(['setup', 'view'], renderDocuments);
  on(['trees', 'view'], renderTrail);
  on(['setup', 'trees', 'status', 'view', 'marks', 'form'], renderStatus);
}
