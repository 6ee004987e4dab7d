// A call names a tree, its ports name variables, and so do keys and expressions; an edge names a state,
// and a reset a node. Each such reference holds the uid of its thing as its target, and its name is spelt anew
// from that after every edit. So a thing may have any name for a while, even another's. Only a reference
// without a thing goes by its name.

/** @import { File, Node, Thing, Tree, Value } from '../types.js' */
import { isName, mentionsOf, rejoin, split, textOf } from './expression.js';
import { resolvePath } from './paths.js';
import { edgesOf, freeName, isResettable, isState, portOf, walk } from './tree.js';
import { plain, stringValue } from './value.js';

/** @typedef {{byUID: Map<number | undefined, Thing>, byName: Map<string, Thing>}} Scope */

/**
 * @typedef {object} Reference
 * @property {{target?: number}} holder
 * @property {Scope} scope
 * @property {string} name
 * @property {(name: string) => void} spell
 * @property {Value} [within] a key or expression, which alone may soundly name something outside its scope: a component
 */

/**
 * @param {Thing[]} things of which the first of a name has it
 * @returns {Scope}
 */
const scopeOf = (things) => ({
  byUID: new Map(things.map((thing) => [thing.uid, thing])),
  byName: new Map(things.toReversed().map((thing) => [thing.name ?? '', thing])),
});

/**
 * @param {Value} value
 * @param {string} text
 * @param {Scope} scope
 * @returns {Generator<Reference>}
 */
function* mentionsIn(value, text, scope) {
  const before = mentionsOf(value);
  if (!before.some(({ target }) => target)) {
    // A text that is a variable's whole name means that variable, whatever is in it.
    value.parts = scope.byName.has(text) ? [{ name: text }] : split(text, value.key !== undefined);
    for (const mention of mentionsOf(value)) mention.target = before[0]?.target;
  }
  for (const holder of mentionsOf(value)) {
    /** @param {string} name */
    const spell = (name) => {
      if (name === holder.name) return;
      holder.name = name;
      rejoin(value);
    };
    yield { holder, scope, name: holder.name, spell, within: value };
  }
}

/**
 * Yields a file's references. A call comes before its ports, whose scope depends on it.
 * @param {File} file
 * @param {File[]} files
 * @returns {Generator<Reference>}
 */
function* referencesIn(file, files) {
  const trees = new Map(files.map((each) => [each.path, scopeOf(each.trees)]));
  const variables = new Map(files.flatMap((each) => each.trees).map((tree) => [tree.uid, scopeOf(tree.variables)]));
  const nothing = scopeOf([]);
  for (const tree of file.trees) {
    const nodes = [...walk(tree.root)];
    const resettable = scopeOf(nodes.filter(isResettable).map(({ uid, id }) => ({ uid, name: id })));
    for (const node of nodes) {
      const { calls } = node;
      if (calls) {
        const scope = trees.get(resolvePath(file.path, calls.file)) ?? nothing;
        yield { holder: calls, scope, name: calls.name, spell: (to) => (calls.name = to) };
        const callee = variables.get(calls.target ?? 0) ?? nothing;
        const taken = new Set(node.ports.filter(({ target }) => callee.byUID.has(target)).map(({ name }) => name));
        for (const port of node.ports) {
          const scope = callee.byUID.has(port.target) || !taken.has(port.name) ? callee : nothing;
          yield { holder: port, scope, name: port.name, spell: (to) => (port.name = to) };
        }
      }
      for (const port of node.ports) {
        const text = textOf(node, port);
        if (text !== undefined) yield* mentionsIn(port.value, text, variables.get(tree.uid) ?? nothing);
      }
      if (node.kind === 'reset' && (node.name || node.target)) {
        yield { holder: node, scope: resettable, name: node.name ?? '', spell: (to) => (node.name = to) };
      }
      if (node.kind === 'machine') yield* edgeReferences(node);
    }
  }
}

/**
 * @param {Node} machine
 * @returns {Generator<Reference>}
 */
function* edgeReferences(machine) {
  const scope = scopeOf(machine.children.filter(isState));
  for (const to of edgesOf(machine).map((edge) => portOf(edge, 'to'))) {
    if (!to?.json?.startsWith('"')) continue;
    yield { holder: to, scope, name: plain(to), spell: (name) => Object.assign(to, stringValue(name)) };
  }
}

/**
 * Returns the uids of all that keys and expressions name, in a node and below it.
 * @param {Node | null} root
 */
export const mentionedIn = (root) =>
  [...walk(root)].flatMap((node) => node.ports.flatMap(({ value }) => mentionsOf(value).map(({ target }) => target)));

/** @param {File} file */
const variablesInUse = (file) => new Set(file.trees.flatMap((tree) => mentionedIn(tree.root)));

/**
 * Gives each reference that has no thing the one of its name, if there is one.
 * @param {File} file
 * @param {File[]} files
 * @param {boolean} [asRead] as a reader of the file would. Otherwise, a variable that is in use does not
 *   take over the keys of a component, whose name it may have only in passing.
 */
export function bind(file, files, asRead = false) {
  const inUse = variablesInUse(file);
  for (const { holder, scope, name, within } of referencesIn(file, files)) {
    if (scope.byUID.has(holder.target)) continue;
    const thing = scope.byName.get(name);
    if (thing && (asRead || holder.target !== 0 || !inUse.has(thing.uid))) holder.target = thing.uid;
    else holder.target = within ? 0 : undefined;
  }
}

/**
 * Binds by name alone, for a file that is not being edited and so does not follow a thing that is renamed.
 * @param {File} file
 * @param {File[]} files
 */
export function bindByName(file, files) {
  for (const { holder, scope, name } of referencesIn(file, files)) holder.target = scope.byName.get(name)?.uid;
}

/**
 * Gives each reference the name that its thing has now.
 * @param {File} file
 * @param {File[]} files
 */
export function respell(file, files) {
  for (const { holder, scope, spell } of referencesIn(file, files)) {
    const thing = scope.byUID.get(holder.target);
    if (thing) spell(thing.name ?? '');
  }
}

/**
 * Returns all that may have a target in a node and below it.
 * @param {Node | null} root
 */
export const holdersIn = (root) =>
  [...walk(root)].flatMap((node) => [
    node.calls ?? node,
    ...[...node.ports, ...(node.aside ?? [])].flatMap((port) => [port, port.value, ...mentionsOf(port.value)]),
  ]);

/**
 * Points the references in a node and below it at the successors of their things.
 * @param {Node | null} root
 * @param {Map<number, number>} successors by uid
 * @param {(target: number) => number | undefined} otherwise
 */
export function retarget(root, successors, otherwise = (target) => target) {
  for (const holder of holdersIn(root)) holder.target &&= successors.get(holder.target) ?? otherwise(holder.target);
}

/**
 * Returns the variables that have the name with which some key means a component.
 * @param {File} file
 */
export function hidingVariables(file) {
  const inUse = variablesInUse(file);
  const named = [...referencesIn(file, [file])].flatMap(
    ({ holder, scope, name }) => (holder.target === 0 && scope.byName.get(name)) || [],
  );
  return [...new Set(named)].filter(({ uid }) => inUse.has(uid));
}

/**
 * Returns the things that some expression uses, and whose names it would read as something else.
 * @param {File} file
 * @param {File[]} files
 */
export function unspeakable(file, files) {
  const things = [...referencesIn(file, files)].flatMap(({ holder, scope, name, within }) => {
    if (!within || isName(name)) return [];
    const text = within.key ?? plain(within);
    const isPlainKey = within.key !== undefined && !text.includes('[') && !name.includes('.');
    return text === name || isPlainKey ? [] : (scope.byUID.get(holder.target) ?? []);
  });
  return [...new Set(things)];
}

/** @typedef {{thing: Thing, what: string, peers: Thing[]}} Clash */

/**
 * Returns the things that have the name of an earlier one, so that a file could not tell them apart.
 * @param {File} file
 * @returns {Clash[]}
 */
export function clashesIn(file) {
  /** @type {(what: string, peers: Thing[]) => Clash[]} */
  const among = (what, peers) => {
    const { byName } = scopeOf(peers);
    return peers.filter((thing) => byName.get(thing.name ?? '') !== thing).map((thing) => ({ thing, what, peers }));
  };
  /** @param {Tree} tree */
  const within = (tree) => [
    ...among('variable', tree.variables),
    ...[...walk(tree.root)].flatMap((node) => (node.kind === 'machine' ? among('state', node.children.filter(isState)) : [])),
  ];
  return [...among('tree', file.trees), ...file.trees.flatMap(within)];
}

/**
 * Numbers the names that clash, so that each reference leads to the same thing once the file is read again.
 * @param {File} file
 * @param {File[]} files
 */
export function separateNames(file, files) {
  bind(file, files, true);
  const clashes = clashesIn(file);
  for (const { thing, what, peers } of clashes) thing.name = freeName(thing.name || what, peers);
  respell(file, files);
  return clashes;
}
