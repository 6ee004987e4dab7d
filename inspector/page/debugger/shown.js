// Whether the tree on the page is the one that the game runs. Only then do the game's node IDs mean the page's nodes.

/** @import { Spot } from './types.js' */
import { followSelection } from '../canvas/canvas.js';
import { open } from '../document/documents.js';
import { fileName } from '../document/folder.js';
import { isAtRisk, isDirty, isEdited } from '../model/history.js';
import { reveal } from '../model/navigation.js';
import { banner } from '../notice.js';
import { allTrees, announce, calleeOf, mainTree, on, state } from '../state.js';
import { keyOf, live, moment } from './live.js';

/** How long a file and the game may differ before it is said, in milliseconds: either may be first to see a change. */
const grace = 1000;

/** @type {string | undefined} that of the page's tree: "" if no game has it, and undefined while it is being checked */
let shownVersion;
/** The last trees whose version was learnt, so that a note or an undo does not hide the figures for a moment. */
let known = { content: '', version: '' };

/**
 * The version of a file's tree comes from checking it. Any other tree came from the game, with its version.
 * @param {boolean} isChecked
 */
function takeStock(isChecked) {
  if (!state.setup.live) return;
  const { writable, file } = state.document;
  const content = JSON.stringify(allTrees(), (key, value) => (key === 'note' ? undefined : value));
  if (writable ? isChecked : !isEdited()) known = { content, version: writable ? state.checkedVersion : file.version };
  shownVersion = known.content === content ? known.version : writable ? undefined : '';
  if (isChecked) announce('live');
}

on(['trees', 'status'], () => takeStock(false));
on(['checked'], () => takeStock(true));

/** Returns the game's census, if it is of the tree on the page. */
export const shownCensus = () => (moment()?.census?.version === shownVersion ? moment()?.census : undefined);

/** Returns whether the game is known to run another version of the page's tree. */
export const runsAnother = () => moment()?.census?.tree === state.document.name && shownVersion !== undefined && !shownCensus();

/**
 * Returns the ID by which the game knows a node on the canvas, or "" if it does not.
 * @param {number} uid
 */
export function liveID(uid) {
  const isCalled = (state.places.get(state.calls[0])?.tree.uid ?? state.shown) === mainTree()?.uid;
  const ids = [...state.calls, uid].map((each) => state.places.get(each)?.id);
  return shownCensus() && isCalled && ids.every(Boolean) ? ids.join('/') : '';
}

/**
 * Returns what {@link keyOf} does for the spot that a node on the canvas is, if any.
 * @param {number} uid
 */
export const liveKey = (uid) => keyOf({ version: shownCensus()?.version ?? '', id: liveID(uid) });

/**
 * Selects a node of the game, and returns whether it is on the page.
 * @param {Spot} spot
 */
export function revealLive({ version, id }) {
  if (version !== shownCensus()?.version) return false;
  const places = [...state.places.values()];
  /** @type {number[]} the subtree calls that lead to the node, and then the node */
  const uids = [];
  let tree = mainTree();
  for (const part of id.split('/')) {
    const node = places.find((place) => place.tree === tree && place.id === part)?.node;
    if (!node) return false;
    uids.push(node.uid);
    tree = calleeOf(node);
  }
  reveal(uids.pop() ?? 0, uids);
  followSelection();
  return true;
}

/** @type {Spot | undefined} one in a tree that is being opened */
let awaited;

/**
 * Is {@link revealLive} for a node that may be in another tree, such as one that a run node chose.
 * @param {Spot} spot
 */
export function goToLive(spot) {
  if (revealLive(spot) || isAtRisk() || spot.tree === (live.recalled?.tree ?? state.document.name)) return;
  awaited = spot;
  open(spot.tree);
}

function revealAwaited() {
  const spot = awaited;
  if (!spot || spot.tree !== state.document.name || !shownCensus()) return;
  awaited = undefined;
  revealLive(spot);
}

let agreedAt = 0;
let said = '';

function sayIfFileDiffers() {
  if (!runsAnother() || live.recalled || !state.document.writable || isDirty()) agreedAt = performance.now();
  const name = fileName(state.document);
  const why = state.problems.some(({ warning }) => !warning)
    ? `${name} has errors, so the game runs on with the tree that it had.`
    : `${name} differs from the tree that the game runs. Save to reload the agents.`;
  const message = performance.now() - agreedAt > grace ? why : '';
  if (message !== said) banner('differs', (said = message)); // once closed, it stays so
}

export function startShown() {
  on(['live', 'status'], sayIfFileDiffers);
  on(['live'], revealAwaited);
}
