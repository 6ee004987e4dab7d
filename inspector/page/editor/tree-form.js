/** @import { Tree, Variable } from '../types.js' */
import { byID, fill, html } from '../dom.js';
import { icon } from '../icons.js';
import { typeNamed } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { routes } from '../model/navigation.js';
import { freeName, newUID, walk } from '../model/tree.js';
import { mainTree, state } from '../state.js';
import { row, selectInput, textInput } from './fields.js';
import { literalInput } from './values.js';

/** @param {Tree} tree */
export function treeHeading(tree) {
  const count = [...walk(tree.root)].length;
  return [html('h2', { class: 'slate' }, icon('tree'), 'Tree', html('small', {}, `${count} ${count === 1 ? 'node' : 'nodes'}`))];
}

/** @param {Tree} tree */
export function treeFields(tree) {
  const isMain = tree === mainTree();
  const addVariable = () => {
    const uid = newUID();
    edit(() => tree.variables.push({ uid, name: freeName('variable', tree.variables) }));
    const input = byID('fields').querySelector(`[data-variable="${uid}"] input`);
    if (!(input instanceof HTMLInputElement)) return;
    input.focus();
    input.select();
  };
  return [
    // A game knows its trees by name.
    row(
      'Name',
      textInput('tree name', tree.name, (name) => (tree.name = name), { disabled: isMain && state.document.running }),
    ),
    row(
      'Note',
      textInput('note', tree.note, (note) => (tree.note = note || undefined), { multiline: true }),
    ),
    html(
      'h3',
      {},
      'Variables',
      html('button', { name: 'add variable', title: 'Add a variable', onclick: addVariable }, icon('plus')),
    ),
    ...tree.variables.map((variable) => variableFields(tree, variable, isMain)),
    tree.variables.length === 0 &&
      html('p', { class: 'hint' }, 'A variable carries a value from one node to another. Each agent has its own.'),
    !routes().has(tree) &&
      html('button', { onclick: () => removeTree(tree) }, icon('bin'), 'Delete this tree, which nothing calls'),
  ];
}

/** @param {Tree} tree */
function removeTree(tree) {
  const { trees } = state.document.file;
  edit(() => trees.splice(trees.indexOf(tree), 1));
}

/**
 * @param {Tree} tree
 * @param {Variable} variable
 * @param {boolean} isMain
 */
function variableFields(tree, variable, isMain) {
  const initial = html('div');
  const showInitial = () =>
    fill(initial, [
      literalInput('initial', { type: typeNamed(variable.type) }, variable.initial, (value) => (variable.initial = value)),
    ]);
  showInitial();
  /** @param {string} type */
  const retype = (type) => {
    variable.type = type || undefined;
    showInitial();
  };
  const remove = () => edit(() => tree.variables.splice(tree.variables.indexOf(variable), 1));
  return html(
    'div',
    { class: 'variable', 'data-variable': variable.uid },
    html(
      'div',
      { class: 'heading' },
      textInput('variable', variable.name, (name) => (variable.name = name)),
      html('button', { title: 'Delete the variable', onclick: remove }, icon('bin')),
    ),
    html('div', { class: 'faults' }),
    row(
      'Type',
      textInput('type', variable.type, retype, {
        placeholder: 'that of its ports',
        suggestions: state.setup.types.map((type) => type.name),
      }),
    ),
    row('Initial', initial),
    !isMain &&
      row(
        'Next call',
        selectInput(
          'keep',
          variable.keep ? 'keep' : 'reset',
          ['reset', 'keep'],
          (how) => (variable.keep = how === 'keep' || undefined),
        ),
      ),
  );
}
