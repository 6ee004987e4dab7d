// Has every edit validated in Go, adds what only the page can know, and lists what is wrong.

/** @import { File, Problem, Table, Thing, Tree } from '../types.js' */
import { call, explain, Refusal, sleep } from '../api.js';
import { followSelection } from '../canvas/canvas.js';
import { nameOf } from '../document/folder.js';
import { byID, fill, html } from '../dom.js';
import { folderTrees, hasContents, isLibrary, ownConstants } from '../model/files.js';
import { written } from '../model/history.js';
import { labelOf } from '../model/label.js';
import { ownClashes, settledFiles } from '../model/names.js';
import { reveal, select, show } from '../model/navigation.js';
import { resolvePath } from '../model/paths.js';
import { clashesIn, hiding, unspeakable } from '../model/references.js';
import { connection } from '../notice.js';
import { allFiles, announce, isOwn, on, ownFiles, state } from '../state.js';
import { causeOf } from './expression-field.js';

const maxListed = 200;

let edits = 0;
let checked = 0;
let checking = false;
/** @type {Problem[]} the server's last answer */
let reported = [];

/** One request is under way at a time, and an answer counts only if nothing was edited meanwhile. */
async function check() {
  if (!state.document.name) return;
  edits++;
  byID('problems').setAttribute('aria-busy', 'true');
  if (checking) return;
  checking = true;
  while (checked !== edits) {
    await sleep(60);
    const asked = edits;
    const answer = await ask();
    if (asked !== edits) continue;
    if (answer) [checked, reported, state.checkedVersion] = [asked, answer.problems, answer.version];
    render();
    if (answer) announce('checked');
    else await sleep(500);
  }
  checking = false;
}

/** @returns {Promise<{problems: Problem[], version: string} | undefined>} */
async function ask() {
  const files = [...settledFiles().values()].filter(hasContents).map((file) => ({ path: file.path, ...written(file, true) }));
  try {
    const request = { name: state.document.name, files: files.map(({ path, text }) => ({ path, text })) };
    /** @type {{problems: {file: string, line: number, message: string}[], version: string}} */
    const { problems: found, version } = await call('check', request);
    connection('');
    const problems = found.flatMap(({ file, line, ...problem }) => {
      const uids = files.find(({ path }) => path === file)?.uids;
      if (uids) return [{ uid: uids[line] ?? 0, ...problem }];
      // The file cannot be read, so its calls stand in for it.
      return callsInto(file).map((uid) => ({ ...problem, uid, port: undefined, message: `${file}${line ? `:${line}` : ''}: ${problem.message}` }));
    });
    return { problems, version };
  } catch (error) {
    if (error instanceof Refusal && error.status < 500) return { problems: [{ uid: 0, message: explain(error) }], version: '' };
    connection(`Reconnecting: ${explain(error)}`);
    return undefined;
  }
}

/** @param {string} path */
function callsInto(path) {
  const calls = [...state.places.values()].filter(
    ({ node, file }) => node.calls && resolvePath(file.path, node.calls.file) === path,
  );
  return calls.length > 0 ? calls.map(({ node }) => node.uid) : [0];
}

/**
 * Returns the problems that the server cannot see, since it is sent the names that saving would give.
 * @returns {Problem[]}
 */
function nameProblems() {
  const { running, writable } = state.document;
  /** @param {{what: string}} clash */
  const isFault = ({ what }) => what !== 'tree' || writable || !running; // Go code may build one subtree twice
  const clashes = [...ownClashes(), ...state.others.filter((file) => !isOwn(file)).flatMap(clashesIn)];
  return [
    ...clashes.filter(isFault).map(({ thing, what }) => ({
      uid: thing.uid,
      message: `another ${what} is named "${thing.name ?? ''}" too; saving would number this one`,
    })),
    ...unspeakable(ownFiles(), allFiles()).map(({ uid }) => ({
      uid,
      message: 'an expression uses it, so its name may have only letters, digits and _, and no digit first',
    })),
    ...hiding(ownFiles(), allFiles(), clashes).map(({ uid, name }) => ({
      uid,
      message: `some nodes mean something else by "${name}"; once saved, they will mean this`,
      warning: true,
    })),
    ...folderTrees(allFiles().filter((file) => !isLibrary(file)))
      .filter(({ root }) => !root)
      .map(({ uid }) => ({ uid, message: 'it is empty, so a game passes over its file', warning: true })),
  ];
}

/** Returns, by uid, each tree, table, variable and constant, with the tree or table that it is shown in. */
export function owners() {
  /** @type {Map<number, {thing: Thing, owner: Tree | Table, file: File}>} */
  const found = new Map();
  for (const file of allFiles()) {
    for (const owner of file.table ? [file.table] : file.trees) {
      const own = 'values' in owner ? owner.values : [...owner.variables, ...ownConstants(owner)];
      for (const thing of [owner, ...own]) found.set(thing.uid, { thing, owner, file });
    }
  }
  return found;
}

/**
 * Returns a problem for each call that leads to an error, however deep.
 * @param {Problem[]} problems
 * @returns {Problem[]}
 */
function inherited(problems) {
  const owner = owners();
  const errors = problems.filter(({ warning }) => !warning);
  const faulty = new Set(errors.map(({ uid }) => state.places.get(uid)?.tree ?? owner.get(uid)?.owner));
  const callers = Map.groupBy(state.places.values(), ({ node }) => node.calls?.target);
  const marks = [];
  for (const callee of faulty) {
    for (const { node, tree } of (callee && callers.get(callee.uid)) ?? []) {
      marks.push({ uid: node.uid, message: `tree "${node.calls?.name}" has an error`, inherited: true });
      faulty.add(tree);
    }
  }
  return marks;
}

function render() {
  const listed = [...nameProblems(), ...reported];
  state.problems = [...listed, ...inherited(listed)];
  announce('marks');
  const owner = owners();
  const rows = listed.slice(0, maxListed).map((problem) => {
    const { uid, warning } = problem;
    const [place, named] = [state.places.get(uid), owner.get(uid)];
    const onclick = () => {
      const now = owners().get(uid)?.owner;
      if (!now) reveal(uid);
      else if (now.uid === state.shown) select(0);
      else show(now);
      followSelection();
    };
    const file = state.document.folder && (place ?? named)?.file;
    const title = place ? labelOf(place.node).title : named?.thing.name;
    const parts = [file && html('i', {}, nameOf(file)), html('b', {}, title), html('span', {}, causeOf(problem))];
    return html('button', { class: warning ? 'warning' : 'error', onclick }, ...parts);
  });
  fill(byID('problems'), rows).removeAttribute('aria-busy');
}

export function startProblems() {
  on(['trees', 'setup'], check);
}
