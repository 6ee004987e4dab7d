/** @import { Node } from '../types.js' */
import { followSelection } from '../canvas/canvas.js';
import { download, save } from '../document/saving.js';
import { canUnwrap, extract, place, remove, spotBeyond, unwrap } from '../model/edits.js';
import { canEdit, canRedo, canUndo, redo, undo } from '../model/history.js';
import { copyOf } from '../model/identity.js';
import { relativePath, resolvePath } from '../model/paths.js';
import { fits } from '../model/placing.js';
import { isEdge, isState, walk } from '../model/tree.js';
import { selectedNode, shownFile, shownTree, state } from '../state.js';
import { register } from './commands.js';
import { add, openPalette } from './palette.js';
import { focusForm } from './panel.js';

/** @type {{node: Node, path: string, trees: string[]} | undefined} with the file that it is from, and the trees in that */
let clipboard;

function copy() {
  const node = selectedNode();
  const { path, trees } = shownFile() ?? state.document.file;
  clipboard = node && { node: structuredClone(node), path, trees: trees.map(({ name }) => name) };
}

/** @param {Node} node */
const duplicate = (node) => copyOf(node, shownTree()?.root ?? null);

function paste() {
  if (!clipboard) return;
  const { path: from, trees } = clipboard;
  const to = shownFile()?.path ?? '';
  const node = duplicate(clipboard.node);
  for (const { calls } of from && from !== to ? walk(node) : []) {
    // A call by name alone of a folder's tree, or of the game's, holds in any file.
    if (calls && (calls.file || trees.includes(calls.name))) calls.file = relativePath(to, resolvePath(from, calls.file));
  }
  add(node);
}

/**
 * Returns the parts of a command that changes the selected node.
 * @param {(node: Node) => unknown} change
 * @param {(node: Node) => unknown} allowed
 */
function onSelected(change, allowed = () => true) {
  return {
    enabled() {
      const node = selectedNode();
      return node && canEdit() && allowed(node);
    },
    run() {
      const node = selectedNode();
      if (node) change(node);
      followSelection();
    },
  };
}

/** @param {-1 | 1} direction */
const shift = (direction) =>
  onSelected(
    (node) => {
      const spot = spotBeyond(node, direction);
      if (spot) place(node, spot);
    },
    (node) => spotBeyond(node, direction),
  );

/** @param {Node} node */
const isPlain = (node) => !isState(node) && !isEdge(node);

const canAdd = () => canEdit() && shownTree();

export function registerEditCommands() {
  register({
    save: { title: 'Save', keys: ['Ctrl+S'], anywhere: true, run: () => save() },
    download: { title: 'Download as JSON', icon: 'download', run: () => download() },
    undo: { title: 'Undo', keys: ['Ctrl+Z'], icon: 'undo', enabled: canUndo, run: undo },
    redo: { title: 'Redo', keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], icon: 'redo', enabled: canRedo, run: redo },
    add: { title: 'Add a node', keys: ['A'], icon: 'plus', enabled: canAdd, run: () => openPalette(false) },
    wrap: { title: 'Wrap in a node', keys: ['W'], icon: 'brackets', ...onSelected(() => openPalette(true), isPlain) },
    unwrap: { title: 'Replace by its children', keys: ['Shift+Delete', 'Shift+Backspace'], ...onSelected(unwrap, canUnwrap) },
    delete: { title: 'Delete', keys: ['Delete', 'Backspace'], icon: 'bin', ...onSelected(remove) },
    fields: { title: 'Go to the form', keys: ['E'], run: focusForm },
    copy: { title: 'Copy', keys: ['Ctrl+C'], enabled: selectedNode, run: copy },
    cut: {
      title: 'Cut',
      keys: ['Ctrl+X'],
      ...onSelected((node) => {
        copy();
        remove(node, false);
      }),
    },
    paste: { title: 'Paste', keys: ['Ctrl+V'], enabled: () => clipboard && canAdd(), run: paste },
    duplicate: {
      title: 'Duplicate',
      keys: ['Ctrl+D'],
      icon: 'copy',
      ...onSelected(
        (target) => place(duplicate(target), { relation: 'after', target }),
        (target) => fits({ ...target, children: [] }, { relation: 'after', target }),
      ),
    },
    earlier: { title: 'Move earlier', keys: ['Alt+Up'], icon: 'up', ...shift(-1) },
    later: { title: 'Move later', keys: ['Alt+Down'], icon: 'down', ...shift(1) },
    extract: { title: 'Make a subtree of it', keys: ['T'], icon: 'tree', ...onSelected(extract, isPlain) },
  });
}
