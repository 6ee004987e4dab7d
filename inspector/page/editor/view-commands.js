/** @import { Node } from '../types.js' */
import { followSelection } from '../canvas/canvas.js';
import { openSelected } from '../canvas/pointer.js';
import { fitAll, resetView, zoom } from '../canvas/viewport.js';
import { inputByID } from '../dom.js';
import { foldToSize, reveal, select } from '../model/navigation.js';
import { announce, parentOf, selectedNode, shownTree, state } from '../state.js';
import { register, showShortcuts } from './commands.js';

/** @param {(node: Node) => Node | undefined} neighbour */
const go = (neighbour) => () => {
  const node = selectedNode();
  reveal((node ? neighbour(node) : shownTree()?.root)?.uid ?? 0);
  followSelection();
};

/**
 * Returns the next sibling in a direction, or else that of the nearest ancestor that has one.
 * @param {Node} node
 * @param {-1 | 1} direction
 * @returns {Node | undefined}
 */
function beside(node, direction) {
  const parent = parentOf(node);
  return parent && (parent.children[parent.children.indexOf(node) + direction] ?? beside(parent, direction));
}

/** @param {number} size */
const foldTo = (size) => () => {
  const tree = shownTree();
  if (tree) foldToSize(tree, size);
  announce('folds');
  resetView();
};

function back() {
  if (state.selected !== 0 || state.calls.length === 0) return select(0);
  reveal(state.calls[state.calls.length - 1], state.calls.slice(0, -1));
  followSelection();
}

export function registerViewCommands() {
  register({
    previous: { title: 'Select the previous node', keys: ['Up'], run: go((node) => beside(node, -1)) },
    next: { title: 'Select the next node', keys: ['Down'], run: go((node) => beside(node, 1)) },
    parent: { title: 'Select the parent', keys: ['Left'], run: go(parentOf) },
    child: { title: 'Select the first child', keys: ['Right'], run: go((node) => node.children[0]) },
    open: { title: 'Fold, unfold or open a subtree', keys: ['Enter', 'Space'], enabled: selectedNode, run: openSelected },
    back: { title: 'Deselect, or leave a subtree', keys: ['Escape'], run: back },
    search: { title: 'Search', keys: ['/', 'Ctrl+F'], run: () => inputByID('search').select() },
    foldAll: { title: 'Fold all', keys: ['['], icon: 'fold', run: foldTo(0) },
    unfoldAll: { title: 'Unfold all', keys: [']'], icon: 'unfold', run: foldTo(Infinity) },
    zoomOut: { title: 'Zoom out', keys: ['-'], icon: 'minus', run: () => zoom(0.8) },
    zoomIn: { title: 'Zoom in', keys: ['+', '='], icon: 'plus', run: () => zoom(1.25) },
    fit: { title: 'Fit the tree', keys: ['F'], icon: 'fit', run: fitAll },
    palette: {
      title: 'Show or hide the palette',
      keys: ['\\'],
      icon: 'panel',
      run: () => document.body.classList.toggle('no-palette'),
    },
    help: { title: 'Keyboard shortcuts', keys: ['?'], icon: 'keyboard', run: showShortcuts },
  });
}
