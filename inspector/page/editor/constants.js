// The constants of a tree, in its form, and those of a file, which take the place of the canvas.

/** @import { Constant, Constants, Table, Tree } from '../types.js' */
import { followSelection } from '../canvas/canvas.js';
import { byID, fill, html } from '../dom.js';
import { icon } from '../icons.js';
import { mentionsOf } from '../model/expression.js';
import { anyType } from '../model/grammar.js';
import { canEdit, edit } from '../model/history.js';
import { reveal, show } from '../model/navigation.js';
import { relativePath, resolvePath } from '../model/paths.js';
import { bind } from '../model/references.js';
import { freeName, newUID } from '../model/tree.js';
import { allFiles, on, shownFile, shownTable, state } from '../state.js';
import { focusThing, row, textInput } from './fields.js';
import { gridInput } from './grid-field.js';
import { literalInput } from './values.js';

/** @param {Constant} constant */
const asText = (constant) => literalInput('value', { type: anyType }, constant.value, (value) => (constant.value = value));

/**
 * Shows a list or an object as cells, or else as text, in which its shape can be changed.
 * @param {Constant} constant
 */
function asCellsOrText(constant) {
  const box = html('div', { class: 'value' });
  /** @param {boolean} wantsCells */
  function turn(wantsCells) {
    const take = (/** @type {string} */ json) => (constant.value = { ...constant.value, json });
    const grid = wantsCells && gridInput(constant.name, constant.value?.json ?? '', take);
    const title = grid ? 'Edit as JSON, to add or rename members' : 'Edit as a table';
    const toggle = html('button', { class: 'bind', name: 'cells', title, 'aria-pressed': String(Boolean(grid)), onclick: () => turn(!grid) }, icon('table'));
    const offer = () => toggle.toggleAttribute('hidden', !/^[[{]/.test(constant.value?.json ?? ''));
    offer();
    fill(box, [grid || asText(constant), toggle]).oninput = offer;
  }
  turn(true);
  return box;
}

/**
 * @param {Constant} constant
 * @param {() => void} remove
 * @param {Element} [uses] in a file of constants, which has the room for tables
 */
const constantRow = (constant, remove, uses) =>
  html(
    'div',
    { class: 'constant', 'data-thing': constant.uid },
    textInput('constant', constant.name, (name) => (constant.name = name)),
    uses ? asCellsOrText(constant) : asText(constant),
    uses,
    html('button', { title: 'Delete the constant', onclick: () => edit(remove) }, icon('bin')),
    html('div', { class: 'faults' }),
  );

/** @param {() => Constant[]} listOf */
function addConstant(listOf) {
  const uid = newUID();
  edit(() => {
    const values = listOf();
    values.push({ uid, name: freeName('Constant', values), value: { json: '0' } });
  });
  focusThing(uid);
}

/** @param {Tree} tree */
export function constantsFields(tree) {
  const file = shownFile() ?? state.document.file;
  const sets = tree.constants ?? [];
  /** @param {Constants} set */
  const drop = (set) => (tree.constants = sets.filter((other) => other !== set));
  const ownValues = () => {
    const last = sets.at(-1);
    const set = last && !last.file ? last : { values: [] };
    if (set !== last) tree.constants = [...sets, set];
    return set.values;
  };
  /** @param {Constants} set */
  const rowsOf = (set) => {
    /** @param {Constant} constant */
    const remove = (constant) => (set.values.length > 1 ? set.values.splice(set.values.indexOf(constant), 1) : drop(set));
    if (!set.file) return set.values.map((constant) => constantRow(constant, () => remove(constant)));
    const open = () => {
      const table = allFiles().find(({ path }) => path === resolvePath(file.path, set.file))?.table;
      if (table) show(table);
    };
    const link = html('a', { class: 'link', role: 'button', tabindex: 0, title: 'Show these constants', onclick: open }, icon('table'), set.file);
    link.addEventListener('keydown', ({ key }) => key === 'Enter' && open());
    return html('div', { class: 'heading' }, link, html('button', { title: 'Stop using this file', onclick: () => edit(() => drop(set)) }, icon('bin')));
  };
  const add = html('button', { name: 'add constant', title: 'Add a constant', onclick: () => addConstant(ownValues) }, icon('plus'));
  const inherits = tree !== file.trees[0] && file.trees[0].constants?.length;
  return [
    html('h3', {}, 'Constants', add),
    ...sets.flatMap(rowsOf),
    state.document.writable && fileInput(tree),
    inherits ? html('p', { class: 'hint' }, `It also has those of ${file.trees[0].name}, the first tree of its file.`) : undefined,
  ];
}

/**
 * Takes the name of one more file of constants for a tree.
 * @param {Tree} tree
 */
function fileInput(tree) {
  const from = shownFile()?.path ?? '';
  const listed = (tree.constants ?? []).map(({ file }) => file);
  const known = allFiles().flatMap(({ table, path }) => (table && relativePath(from, path)) || []);
  const options = known.filter((path) => !listed.includes(path)).map((value) => html('option', { value }));
  const attributes = { name: 'use file', 'aria-label': 'use file', list: 'tables', placeholder: 'name, then Enter', autocomplete: 'off' };
  const input = html('input', attributes);
  input.addEventListener('change', () => {
    const file = input.value.trim();
    input.value = '';
    if (!file || listed.includes(file)) return;
    edit(() => {
      const sets = tree.constants ?? [];
      // The tree's own values stay last, and so count.
      tree.constants = sets.toSpliced(sets.findLastIndex((set) => set.file) + 1, 0, { file, values: [] });
      bind([shownFile() ?? state.document.file], allFiles(), true);
    });
  });
  return row('Use file', html('div', { class: 'input' }, input, html('datalist', { id: 'tables' }, ...options)));
}

/** Returns, for each constant, the first node of each tree that names it. */
function uses() {
  /** @type {Map<number | undefined, Map<Tree, number>>} */
  const found = new Map();
  for (const { node, tree } of state.places.values()) {
    for (const { target } of node.ports.flatMap(({ value }) => mentionsOf(value))) {
      const trees = found.get(target) ?? new Map();
      if (!trees.has(tree)) found.set(target, trees.set(tree, node.uid));
    }
  }
  return found;
}

function renderTable() {
  const table = shownTable();
  byID('table').hidden = !table;
  if (!table) return void fill(byID('table'), []);
  const users = uses();
  /** @param {[Tree, number]} use */
  const link = ([tree, uid]) => {
    const onclick = () => {
      reveal(uid);
      followSelection();
    };
    return html('a', { class: 'link', role: 'button', onclick }, tree.name);
  };
  const rows = table.values.map((constant) => {
    const links = [...(users.get(constant.uid) ?? [])].map(link);
    const used = html('div', { class: 'uses hint' }, ...(links.length > 0 ? links : ['unused']));
    return constantRow(constant, () => table.values.splice(table.values.indexOf(constant), 1), used);
  });
  fill(byID('table'), [
    html('div', { class: 'constant' }, ...['Name', 'Value', 'Used by'].map((title) => html('h3', {}, title))),
    ...rows,
    html('button', { name: 'add constant', onclick: () => addConstant(() => table.values) }, icon('plus'), 'Add a constant'),
  ]).toggleAttribute('disabled', !canEdit());
}

/** @param {Table} table */
export const tableHeading = ({ values }) => [
  html('h2', { class: 'slate' }, icon('table'), 'Constants', html('small', {}, String(values.length))),
  html('p', { class: 'hint' }, 'A tree that uses this file may name them in its keys and expressions.'),
];

/** @param {Table} table */
export const tableFields = (table) => [
  row(
    'Note',
    textInput('note', table.note, (note) => (table.note = note || undefined), { multiline: true }),
  ),
];

export const startConstants = () => on(['form'], renderTable);
