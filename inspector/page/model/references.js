// A call names a tree, and its ports variables; keys and expressions name variables and constants, an edge a state,
// and a reset a node. Each such reference holds the uid of its thing as its target, and its name is spelt anew
// from that after every edit. So a thing may have any name for a while, even another's. Only a reference
// without a thing goes by its name.

/** @import { File, Node, Thing, Tree, Value } from '../types.js' */
import { isName, mentionsOf, rejoin, split, textOf } from './expression.js';
import { constantsOf, folderTrees } from './files.js';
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

const nothing = scopeOf([]);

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
 * Yields the references of some files. A call comes before its ports, whose scope depends on it.
 * @param {File[]} some
 * @param {File[]} files
 * @returns {Generator<Reference>}
 */
function* referencesIn(some, files) {
  const trees = new Map(files.map((each) => [each.path, scopeOf(each.trees)]));
  const variables = new Map(files.flatMap((each) => each.trees).map((tree) => [tree.uid, scopeOf(tree.variables)]));
  for (const file of some) {
    const byNameAlone = scopeOf([...file.trees, ...folderTrees(files)]);
    for (const tree of file.trees) {
      const nodes = [...walk(tree.root)];
      const names = scopeOf([...tree.variables, ...constantsOf(tree, file, files)]);
      const resettable = scopeOf(nodes.filter(isResettable).map(({ uid, id }) => ({ uid, name: id })));
      for (const node of nodes) {
        const { calls } = node;
        if (calls) {
          const scope = calls.file ? (trees.get(resolvePath(file.path, calls.file)) ?? nothing) : byNameAlone;
          yield { holder: calls, scope, name: calls.name, spell: (to) => (calls.name = to) };
          yield* argumentReferences(node, variables.get(calls.target ?? 0) ?? nothing);
        }
        for (const port of node.ports) {
          const text = textOf(node, port);
          if (text !== undefined) yield* mentionsIn(port.value, text, names);
        }
        if (node.kind === 'reset' && (node.name || node.target)) {
          yield { holder: node, scope: resettable, name: node.name ?? '', spell: (to) => (node.name = to) };
        }
        if (node.kind === 'machine') yield* edgeReferences(node);
      }
    }
  }
}

/**
 * @param {Node} call
 * @param {Scope} callee
 * @returns {Generator<Reference>}
 */
function* argumentReferences({ ports }, callee) {
  const taken = new Set(ports.filter(({ target }) => callee.byUID.has(target)).map(({ name }) => name));
  for (const port of ports) {
    const scope = callee.byUID.has(port.target) || !taken.has(port.name) ? callee : nothing;
    yield { holder: port, scope, name: port.name, spell: (to) => (port.name = to) };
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

/** @param {File[]} files */
const inUseIn = (files) => new Set(files.flatMap(({ trees }) => trees.flatMap((tree) => mentionedIn(tree.root))));

/**
 * Gives each reference that has no thing the one of its name, if there is one.
 * @param {File[]} some
 * @param {File[]} files
 * @param {boolean} [asRead] as a reader of the file would. Otherwise, a variable or constant that is in use does not
 *   take over the keys of a component, whose name it may have only in passing.
 */
export function bind(some, files, asRead = false) {
  const inUse = inUseIn(some);
  for (const { holder, scope, name, within } of referencesIn(some, files)) {
    if (scope.byUID.has(holder.target)) continue;
    const thing = scope.byName.get(name);
    if (thing && (asRead || holder.target !== 0 || !inUse.has(thing.uid))) holder.target = thing.uid;
    else holder.target = within ? 0 : undefined;
  }
}

/**
 * Binds by name alone, for files that are not being edited and so do not follow a thing that is renamed.
 * @param {File[]} some
 * @param {File[]} files
 */
export function bindByName(some, files) {
  for (const { holder, scope, name } of referencesIn(some, files)) holder.target = scope.byName.get(name)?.uid;
}

/**
 * Gives each reference the name that its thing has now.
 * @param {File[]} some
 * @param {File[]} files
 */
export function respell(some, files) {
  for (const { holder, scope, spell } of referencesIn(some, files)) {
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
 * Returns the things that have a name by which some reference means something else, such as a component or another file's tree.
 * @param {File[]} some
 * @param {File[]} files
 * @param {Clash[]} clashes which saving settles
 */
export function hiding(some, files, clashes) {
  const inUse = inUseIn(some);
  const clashing = new Set(clashes.map(({ thing }) => thing.uid));
  const things = [...referencesIn(some, files)].flatMap(({ holder: { target }, scope, name }) => {
    const thing = scope.byName.get(name);
    if (!thing || thing.uid === target || clashing.has(target ?? 0) || clashing.has(thing.uid)) return [];
    return scope.byUID.has(target) || (target === 0 && inUse.has(thing.uid)) ? [thing] : [];
  });
  return [...new Map(things.map((thing) => [thing.uid, thing])).values()];
}

/**
 * Returns the things that some expression uses, and whose names it would read as something else.
 * @param {File[]} some
 * @param {File[]} files
 */
export function unspeakable(some, files) {
  const things = [...referencesIn(some, files)].flatMap(({ holder, scope, name, within }) => {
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
    ...(tree.constants ?? []).flatMap(({ values }) => among('constant', values)),
    ...[...walk(tree.root)].flatMap((node) => (node.kind === 'machine' ? among('state', node.children.filter(isState)) : [])),
  ];
  return [...among('tree', file.trees), ...among('constant', file.table?.values ?? []), ...file.trees.flatMap(within)];
}

/**
 * Numbers the names that clash, so that each reference leads to the same thing once the file is read again.
 * @param {File[]} some
 * @param {File[]} files
 */
export function separateNames(some, files, clashes = some.flatMap(clashesIn)) {
  bind(some, files, true);
  for (const { thing, what, peers } of clashes) thing.name = freeName(thing.name || what, peers);
  respell(some, files);
  bindByName(some, files);
}
