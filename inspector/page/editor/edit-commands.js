/** @import { Node } from '../types.js' */
import { followSelection } from '../canvas/canvas.js';
import { byID } from '../dom.js';
import { canUnwrap, extract, place, remove, spotBeyond, unwrap } from '../model/edits.js';
import { canEdit, canRedo, canUndo, redo, undo } from '../model/history.js';
import { fits } from '../model/placing.js';
import { duplicate, isEdge, isState } from '../model/tree.js';
import { selectedNode, shownTree } from '../state.js';
import { register } from './commands.js';
import { download, save } from './documents.js';
import { add, openPalette } from './palette.js';

/** @type {Node | undefined} */
let clipboard;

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

export function registerEditCommands() {
  register({
    save: { title: 'Save', keys: ['Ctrl+S'], anywhere: true, run: save },
    download: { title: 'Download as JSON', icon: 'download', run: download },
    undo: { title: 'Undo', keys: ['Ctrl+Z'], icon: 'undo', enabled: canUndo, run: undo },
    redo: { title: 'Redo', keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], icon: 'redo', enabled: canRedo, run: redo },
    add: { title: 'Add a node', keys: ['A'], icon: 'plus', enabled: canEdit, run: () => openPalette(false) },
    wrap: { title: 'Wrap in a node', keys: ['W'], icon: 'brackets', ...onSelected(() => openPalette(true), isPlain) },
    unwrap: { title: 'Replace by its children', keys: ['Shift+Delete'], ...onSelected(unwrap, canUnwrap) },
    delete: { title: 'Delete', keys: ['Delete', 'Backspace'], icon: 'bin', ...onSelected(remove) },
    fields: {
      title: 'Go to the form',
      keys: ['E'],
      run: () => /** @type {HTMLElement | null} */ (byID('fields').querySelector('input, select'))?.focus(),
    },
    copy: { title: 'Copy', keys: ['Ctrl+C'], enabled: selectedNode, run: () => (clipboard = structuredClone(selectedNode())) },
    cut: {
      title: 'Cut',
      keys: ['Ctrl+X'],
      ...onSelected((node) => {
        clipboard = structuredClone(node);
        remove(node);
      }),
    },
    paste: {
      title: 'Paste',
      keys: ['Ctrl+V'],
      enabled: () => clipboard && canEdit(),
      run: () => clipboard && add(duplicate(clipboard, shownTree())),
    },
    duplicate: {
      title: 'Duplicate',
      keys: ['Ctrl+D'],
      icon: 'copy',
      ...onSelected(
        (target) => place(duplicate(target, shownTree()), { relation: 'after', target }),
        (target) => fits({ ...target, children: [] }, { relation: 'after', target }),
      ),
    },
    earlier: { title: 'Move earlier', keys: ['Alt+Up'], icon: 'up', ...shift(-1) },
    later: { title: 'Move later', keys: ['Alt+Down'], icon: 'down', ...shift(1) },
    extract: { title: 'Make a subtree of it', keys: ['T'], icon: 'tree', ...onSelected(extract, isPlain) },
  });
}
