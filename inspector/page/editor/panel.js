// The panel on the right: the selected node, or else the tree.

import { byID, fill, html } from '../dom.js';
import { canEdit } from '../model/history.js';
import { on, selectedNode, shownFile, shownTree, state } from '../state.js';
import { markColumns } from './expression-field.js';
import { nodeFields, nodeHeading } from './node-form.js';
import { treeFields, treeHeading } from './tree-form.js';

function renderForm() {
  const [node, tree] = [selectedNode(), shownTree()];
  if (!tree) return;
  const elsewhere =
    !canEdit() && html('p', { class: 'hint' }, `This tree is in ${shownFile()?.path}. Open that file to change it.`);
  const focused = byID('fields').querySelector('select:focus')?.getAttribute('name');
  // Blurring first lets an input's change listener run while its form still stands.
  if (byID('fields').contains(document.activeElement)) byID('canvas').focus();
  fill(byID('heading'), [...(node ? nodeHeading(node) : treeHeading(tree)), elsewhere]);
  fill(byID('fields'), node ? nodeFields(node) : treeFields(tree)).toggleAttribute('disabled', !canEdit());
  [...byID('fields').querySelectorAll('select')].find((select) => select.name === focused)?.focus();
}

function renderProblems() {
  /** @param {number} uid */
  const about = (uid) =>
    state.problems
      .filter((p) => p.uid === uid)
      .map(({ message, warning }) => html('p', { class: warning ? 'warning' : 'error' }, message));
  fill(byID('own-problems'), about(state.selected || state.shown));
  markColumns(byID('fields'), state.problems.filter(({ uid }) => uid === state.selected));
  for (const box of byID('fields').querySelectorAll('[data-variable]')) {
    const faults = box.querySelector('.faults');
    if (faults) fill(faults, about(Number(box.getAttribute('data-variable'))));
  }
}

/**
 * @param {EventTarget | null} input
 * @returns {input is HTMLInputElement | HTMLTextAreaElement}
 */
const isOneLine = (input) => input instanceof Element && input.matches('input, .expression textarea');

/** Goes to the first input that holds a value. An arrow key in the list of kinds would make the node another. */
export function focusForm() {
  const holdsValue = 'input:enabled, select:not([name=kind], [name=calls], [name=name]), textarea';
  const input = byID('fields').querySelector(holdsValue);
  if (input instanceof HTMLElement) input.focus();
  if (isOneLine(input)) input.select();
}

export function startPanel() {
  on(['form'], renderForm);
  on(['form', 'marks'], renderProblems);
  byID('fields').addEventListener('keydown', (event) => {
    const { key, target, isComposing, defaultPrevented } = event;
    if (key !== 'Enter' || isComposing || defaultPrevented || !isOneLine(target) || target.name === 'new port') return;
    event.preventDefault();
    byID('canvas').focus();
  });
}
