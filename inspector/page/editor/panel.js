// The panel on the right: the selected node, or else the tree.

/** @import { Problem } from '../types.js' */
import { byID, fill, html } from '../dom.js';
import { canEdit } from '../model/history.js';
import { on, selectedNode, shownFile, shownTable, shownTree, state } from '../state.js';
import { tableFields, tableHeading } from './constants.js';
import { markColumns } from './expression-field.js';
import { nodeFields, nodeHeading } from './node-form.js';
import { treeFields, treeHeading } from './tree-form.js';

function renderForm() {
  const [node, tree, table, file] = [selectedNode(), shownTree(), shownTable(), shownFile()];
  const elsewhere = file && !canEdit() && html('p', { class: 'hint' }, `This is in ${file.path}. Open its folder to change it.`);
  const focused = byID('fields').querySelector('select:focus')?.getAttribute('name');
  // Blurring first lets an input's change listener run while its form still stands.
  if (byID('fields').contains(document.activeElement)) byID('canvas').focus();
  fill(byID('heading'), [...(node ? nodeHeading(node) : tree ? treeHeading(tree) : table ? tableHeading(table) : []), elsewhere]);
  fill(byID('fields'), node ? nodeFields(node) : tree ? treeFields(tree) : table ? tableFields(table) : []).toggleAttribute('disabled', !canEdit());
  [...byID('fields').querySelectorAll('select')].find((select) => select.name === focused)?.focus();
}

function renderProblems() {
  /** @param {number} uid */
  const about = (uid) => state.problems.filter((problem) => problem.uid === uid);
  /** @param {Problem} problem */
  const say = ({ message, warning }) => html('p', { class: warning ? 'warning' : 'error' }, message);
  fill(byID('own-problems'), markColumns(byID('fields'), about(state.selected || state.shown)).map(say));
  for (const box of document.querySelectorAll('[data-thing]')) {
    const faults = box.querySelector('.faults');
    if (faults) fill(faults, about(Number(box.getAttribute('data-thing'))).map(say));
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
  addEventListener('keydown', (event) => {
    const { key, target, isComposing, defaultPrevented } = event;
    if (key !== 'Enter' || isComposing || defaultPrevented || !isOneLine(target) || !target.closest('fieldset')) return;
    if (target.name === 'new port' || target.name === 'use file') return;
    event.preventDefault();
    byID('canvas').focus();
  });
}
