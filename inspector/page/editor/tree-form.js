/** @import { Tree, Variable } from '../types.js' */
import { fill, html } from '../dom.js';
import { icon } from '../icons.js';
import { typeNamed } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { routes } from '../model/navigation.js';
import { freeName, newUID, walk } from '../model/tree.js';
import { shownFile, state } from '../state.js';
import { constantsFields } from './constants.js';
import { focusThing, row, selectInput, textInput } from './fields.js';
import { literalInput } from './values.js';

/** @param {Tree} tree */
export function treeHeading(tree) {
  const count = [...walk(tree.root)].length;
  return [html('h2', { class: 'slate' }, icon('tree'), 'Tree', html('small', {}, `${count} ${count === 1 ? 'node' : 'nodes'}`))];
}

/** @param {Tree} tree */
export function treeFields(tree) {
  const isMain = tree === shownFile()?.trees[0];
  const isRunning = isMain && state.setup.live && state.setup.documents.includes(tree.name);
  const addVariable = () => {
    const uid = newUID();
    edit(() => tree.variables.push({ uid, name: freeName('variable', tree.variables) }));
    focusThing(uid);
  };
  return [
    // A game knows its trees by name.
    row(
      'Name',
      textInput('tree name', tree.name, (name) => (tree.name = name), { disabled: isRunning }),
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
    ...tree.variables.map((variable) => variableFields(tree, variable, isMain && !state.document.folder)),
    tree.variables.length === 0 &&
      html('p', { class: 'hint' }, 'A variable carries a value from one node to another. Each agent has its own.'),
    ...constantsFields(tree),
    !isMain &&
      !routes().has(tree) &&
      html('button', { onclick: () => removeTree(tree) }, icon('bin'), 'Delete this tree, which nothing calls'),
  ];
}

/** @param {Tree} tree */
function removeTree(tree) {
  const trees = shownFile()?.trees ?? [];
  edit(() => trees.splice(trees.indexOf(tree), 1));
}

/**
 * @param {Tree} tree
 * @param {Variable} variable
 * @param {boolean} isNeverCalled
 */
function variableFields(tree, variable, isNeverCalled) {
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
    { class: 'variable', 'data-thing': variable.uid },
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
    // Only imported files begin with such variables, so the others are spared the row.
    variable.required !== undefined &&
      row(
        'Unset',
        selectInput('required', variable.required ? 'an error' : 'zero', ['zero', 'an error'], (how) => (variable.required = how !== 'zero')),
      ),
    !isNeverCalled &&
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
