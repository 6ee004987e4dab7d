// A call names a tree, its ports and a key name variables, and an edge names a state. Each such reference
// holds the uid of its thing as its target, and its name is spelt anew from that after every edit. So a
// thing may have any name for a while, even another's. Only a reference without a thing goes by its name.

/** @import { File, Node, Thing, Tree, Value } from '../types.js' */
import { resolvePath } from './paths.js';
import { edgesOf, freeName, isState, portOf, walk } from './tree.js';
import { plain, stringValue } from './value.js';

/** @typedef {{byUID: Map<number | undefined, Thing>, byName: Map<string, Thing>}} Scope */

/**
 * @typedef {object} Reference
 * @property {{target?: number, field?: string}} holder
 * @property {Scope} scope
 * @property {string} name
 * @property {(name: string) => void} spell
 * @property {string} [field] of a key, which alone may soundly name something outside its scope: a component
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
 * @param {string} key
 * @param {Scope} scope
 * @returns {Reference}
 */
function keyReference(value, key, scope) {
  const name = scope.byName.has(key) ? key : key.split('.')[0];
  return { holder: value, scope, name, field: key.slice(name.length), spell: (to) => (value.key = to + (value.field ?? '')) };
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
    for (const node of walk(tree.root)) {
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
      for (const { value } of node.ports) {
        if (value.key !== undefined) yield keyReference(value, value.key, variables.get(tree.uid) ?? nothing);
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

/** @param {File} file */
const variablesInUse = (file) =>
  new Set(file.trees.flatMap((tree) => [...walk(tree.root)]).flatMap((node) => node.ports.map(({ value }) => value.target)));

/**
 * Gives each reference that has no thing the one of its name, if there is one.
 * @param {File} file
 * @param {File[]} files
 * @param {boolean} [asRead] as a reader of the file would. Otherwise, a variable that is in use does not
 *   take over the keys of a component, whose name it may have only in passing.
 */
export function bind(file, files, asRead = false) {
  const inUse = variablesInUse(file);
  for (const { holder, scope, name, field } of referencesIn(file, files)) {
    if (scope.byUID.has(holder.target)) continue;
    const thing = scope.byName.get(name);
    if (thing && (asRead || holder.target !== 0 || !inUse.has(thing.uid))) Object.assign(holder, { target: thing.uid, field });
    else holder.target = field === undefined ? undefined : 0;
  }
}

/**
 * Binds by name alone, for a file that is not being edited and so does not follow a thing that is renamed.
 * @param {File} file
 * @param {File[]} files
 */
export function bindByName(file, files) {
  for (const { holder, scope, name, field } of referencesIn(file, files)) {
    Object.assign(holder, { target: scope.byName.get(name)?.uid, field });
  }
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
const holdersIn = (root) =>
  [...walk(root)].flatMap((node) => [
    ...(node.calls ? [node.calls] : []),
    ...[...node.ports, ...(node.aside ?? [])].flatMap((port) => [port, port.value]),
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
