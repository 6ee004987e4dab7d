/** @import { Tree, Variable } from '../types.js' */
import { fill, html } from '../dom.js';
import { icon } from '../icons.js';
import { typeNamed } from '../model/grammar.js';
import { edit } from '../model/history.js';
import { routes, show } from '../model/navigation.js';
import { freeName, walk } from '../model/tree.js';
import { calleeOf, state } from '../state.js';
import { literalInput, row, selectInput, textInput } from './fields.js';

/** @param {Tree} tree */
const callsOf = (tree) => [...state.places.values()].map((place) => place.node).filter((node) => calleeOf(node) === tree);

/** @param {Tree} tree */
export function treeHeading(tree) {
  const count = [...walk(tree.root)].length;
  return [html('h2', { class: 'slate' }, icon('tree'), 'Tree', html('small', {}, `${count} ${count === 1 ? 'node' : 'nodes'}`))];
}

/** @param {Tree} tree */
export function treeFields(tree) {
  const isMain = tree === state.document.trees[0];
  const calls = callsOf(tree).filter((call) => call.name === tree.name);
  /** @param {string} name */
  const rename = (name) => {
    for (const named of [tree, ...calls]) named.name = name;
  };
  const addVariable = () => edit(() => tree.variables.push({ name: freeName('variable', tree.variables) }));
  return [
    // A game knows its trees by name.
    row('Name', textInput('tree name', tree.name, rename, { disabled: isMain && state.document.running })),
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
  edit(() => {
    state.document.trees = state.document.trees.filter((other) => other !== tree);
  });
  show(state.document.trees[0]);
}

/**
 * Returns a function that renames a variable, the keys that name it, and the ports of the tree's calls.
 * They are found before typing, since a half-typed name may be that of another variable.
 * @param {Tree} tree
 * @param {Variable} variable
 */
function renamer(tree, variable) {
  const values = [...walk(tree.root)].flatMap((node) => node.ports.map((port) => port.value));
  const keys = values.filter(({ key }) => key !== undefined && `${key}.`.startsWith(`${variable.name}.`));
  const ports = callsOf(tree).flatMap((call) => call.ports.filter((port) => port.name === variable.name));
  return (/** @type {string} */ name) => {
    for (const value of keys) value.key = name + value.key?.slice(variable.name.length);
    for (const named of [...ports, variable]) named.name = name;
  };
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
    { class: 'variable' },
    html(
      'div',
      { class: 'heading' },
      textInput('variable', variable.name, renamer(tree, variable)),
      html('button', { title: 'Delete the variable', onclick: remove }, icon('bin')),
    ),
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
