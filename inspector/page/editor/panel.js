// The panel on the right: the selected node, or else the tree.

import { byID, fill, html } from '../dom.js';
import { canEdit } from '../model/history.js';
import { on, selectedNode, shownTree, state } from '../state.js';
import { nodeFields, nodeHeading } from './node-form.js';
import { treeFields, treeHeading } from './tree-form.js';

function renderForm() {
  const [node, tree] = [selectedNode(), shownTree()];
  if (!tree) return;
  const elsewhere =
    tree.elsewhere && html('p', { class: 'hint' }, `This tree is in ${tree.elsewhere}. Open that file to change it.`);
  const focused = byID('fields').querySelector('select:focus')?.getAttribute('name');
  // Blurring first lets an input's change listener run while its form still stands.
  if (byID('fields').contains(document.activeElement)) byID('canvas').focus();
  fill(byID('heading'), [...(node ? nodeHeading(node) : treeHeading(tree)), elsewhere]);
  fill(byID('fields'), node ? nodeFields(node) : treeFields(tree)).toggleAttribute('disabled', !canEdit());
  [...byID('fields').querySelectorAll('select')].find((select) => select.name === focused)?.focus();
}

function renderProblems() {
  const own = state.problems.filter((problem) => state.selected !== 0 && problem.uid === state.selected);
  fill(
    byID('own-problems'),
    own.map(({ message, warning }) => html('p', { class: warning ? 'warning' : 'error' }, message)),
  );
}

export function startPanel() {
  on(['form'], renderForm);
  on(['form', 'marks'], renderProblems);
}
