// What may be typed next in a key or an expression.

/** @import { Tree, Variable, Word } from '../types.js' */
import { allFiles, shownFile, state } from '../state.js';
import { mentionsOf, nameAt } from './expression.js';
import { constantsOf } from './files.js';
import { anyType, portsOf } from './grammar.js';
import { portOf, walk } from './tree.js';
import { members } from './value.js';

const entity = 'ecs.Entity';
const maxOffers = 100;
/** How many keys are looked at for those that fit a port, shortest first. */
const maxKeys = 5000;

/** @typedef {Word & {json?: string}} Offer with the value of a constant, whose type is open */

/** @type {(name: string, json?: string) => Offer} */
const constantOffer = (name, json = 'null') => ({ name, json, hint: `= ${json.slice(0, 100)}` });

/**
 * @param {Offer} word
 * @returns {Offer[]}
 */
function membersOf({ json, type = '' }) {
  if (json) return [...(members(json) ?? [])].map(([name, value]) => constantOffer(name, value));
  return (Object.hasOwn(state.setup.members, type) && state.setup.members[type]) || [];
}

/**
 * Returns a variable's type, or else that of a port that it is bound to.
 * @param {Variable} variable
 * @param {Tree} tree
 */
function typeOf({ uid, name, type }, tree) {
  if (type) return type;
  for (const node of walk(tree.root)) {
    if (!node.ports.some(({ value }) => value.key === name && mentionsOf(value)[0]?.target === uid)) continue;
    const typed = portsOf(node).find((port) => port.type.name !== anyType.name && portOf(node, port.name)?.key === name);
    if (typed) return typed.type.name;
  }
  return undefined;
}

/**
 * Returns what a key may start with. Of two with one name, the first counts.
 * @param {Tree} tree
 * @returns {Offer[]}
 */
function rootsOf(tree) {
  const constants = constantsOf(tree, shownFile() ?? state.document.file, allFiles());
  return [
    ...tree.variables.map((variable) => ({ name: variable.name, type: typeOf(variable, tree) })),
    ...constants.map(({ name, value }) => constantOffer(name, value?.json)),
    ...state.setup.keys,
  ];
}

/**
 * Returns the whole keys that may have a type, and then the entities through which more can be reached.
 * @param {Offer[]} roots
 * @param {string} wanted
 */
function keysFitting(roots, wanted) {
  const keys = [...roots];
  for (let i = 0; i < keys.length && keys.length < maxKeys; i++) {
    const { name, type } = keys[i];
    const fields = type === entity || type?.startsWith('*') ? [] : membersOf(keys[i]).filter((member) => member.name !== '[]');
    keys.push(...fields.map((field) => ({ ...field, name: `${name}.${field.name}` })));
  }
  return [
    ...keys.filter(({ type = anyType.name }) => type === wanted || [type, wanted].includes(anyType.name)),
    ...keys.filter(({ name, type }) => type === entity && name !== 'self').map((key) => ({ ...key, name: `${key.name}.` })),
  ];
}

/**
 * Returns the words that could take the place of the name at the caret, best first.
 * @param {string} text
 * @param {number} caret
 * @param {Tree} tree
 * @param {string} [keyType] that of the port, if the text is a key and no expression
 */
export function completions(text, caret, tree, keyType) {
  const at = nameAt(text, caret);
  if (!at) return undefined;
  const { path, start, end } = at;
  let words = rootsOf(tree);
  for (const step of path) {
    const word = words.find(({ name }) => name === step);
    // What has no known type may be an entity.
    words = word ? membersOf({ ...word, type: word.type ?? entity }) : [];
  }
  if (path.length > 0) words = words.filter(({ name }) => name !== '[]');
  else if (keyType && start === 0) words = keysFitting(words, keyType);
  else words = [...words, ...state.setup.functions.map((f) => ({ ...f, name: `${f.name}(` }))];

  const typed = text.slice(start, caret);
  /** @param {Word} word */
  const rank = ({ name }) => (name === typed ? 0 : name.toLowerCase().startsWith(typed.toLowerCase()) ? 1 : 2);
  const named = Map.groupBy(words, ({ name }) => name);
  const found = [...named.values()].map(([first]) => first).filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()));
  return { start, end, words: found.sort((a, b) => rank(a) - rank(b)).slice(0, maxOffers) };
}
