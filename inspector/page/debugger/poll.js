// Asks the game for news, again and again. Each request says all that the page wants, so a game
// that was started again needs little introduction. The server sets the pace.

/** @import { Snapshot, Spot } from './types.js' */
import { call, explain, Refusal, sleep } from '../api.js';
import { byID } from '../dom.js';
import { open, refresh } from '../document/documents.js';
import { isAtRisk } from '../model/history.js';
import { banner, connection } from '../notice.js';
import { announce, state } from '../state.js';
import { moveBreakpoints } from './breakpoints.js';
import { described, follow, keyOf, live, setCounts } from './live.js';
import { lookAtNow } from './recall.js';
import { session } from './session.js';
import { liveID, revealLive } from './shown.js';

const maxSteps = 500;
const pageIsUnknown = 428;

/** The IDs of the breakpoints that the game has. */
let told = '';
/** @type {((value: void) => void)[]} */
let waiting = [];
/** @type {Spot | undefined} where the game has stopped, until that is on the canvas */
let unrevealed;

const breakpointIDs = () => String(live.breakpoints.map(({ id }) => id));

/**
 * Waits for the outcome of a poll that has yet to be sent.
 * @returns {Promise<void>}
 */
export const nextPoll = () => new Promise((resolve) => waiting.push(resolve));

export async function breakpointsTold() {
  if (told !== breakpointIDs()) await nextPoll();
}

/** @returns {Promise<Snapshot>} */
function ask() {
  const request = {
    page: session.page,
    introduction: live.snapshot ? undefined : live.outlines,
    outlined: Object.keys(live.outlines),
    tree: state.document.name,
    node: liveID(state.selected),
    agent: live.agent,
    arena: !document.hidden,
    timelines: Object.fromEntries(Object.entries(live.timelines).map(([agent, { steps }]) => [agent, steps.at(-1)?.serial ?? 0])),
    breakpoints: live.breakpoints.map(({ id, at, agent }) => ({ id, tree: at.tree, version: at.version, node: at.id, agent })),
  };
  return call('poll', request).catch((error) => {
    if (!(error instanceof Refusal && error.status === pageIsUnknown)) throw error;
    return call('poll', { ...request, introduction: live.outlines });
  });
}

export async function poll() {
  for (;;) {
    const [answered, breakpoints] = [waiting, breakpointIDs()];
    waiting = [];
    const snapshot = await ask().catch((error) => connection(`Reconnecting: ${explain(error)}`));
    if (snapshot) {
      connection('');
      told = breakpoints;
      receive(snapshot);
    }
    for (const resolve of answered) resolve();
    if (!snapshot) await sleep(500);
  }
}

/** @param {Snapshot} snapshot */
function receive(snapshot) {
  const [before, wasDescribed] = [live.snapshot, described()];
  const isNewRun = session.run >= 0 && session.run !== snapshot.run;
  session.run = snapshot.run;
  if (isNewRun && !snapshot.replay) banner('restart', 'The game was started again, or its world was reset. Its agents and counts are new.');
  if (isNewRun || before?.revision !== snapshot.revision) refresh();

  for (const [agent, steps] of Object.entries(snapshot.timelines ?? {})) {
    const timeline = live.timelines[agent];
    if (timeline && steps.length > 0) timeline.steps = [...timeline.steps, ...steps].slice(-maxSteps);
  }
  moveBreakpoints(snapshot);
  live.snapshot = snapshot;
  if (!snapshot.replay && (isNewRun || !snapshot.recorded)) lookAtNow();
  setCounts();
  announce('live');
  if (!wasDescribed && !live.recalled) openTree(described()?.tree);
  followHit(snapshot, !before);
}

/** @param {string} [name] */
function openTree(name) {
  if (name && name !== state.document.name && !isAtRisk()) open(name);
}

/**
 * @param {Snapshot} snapshot
 * @param {boolean} isFirst
 */
function followHit({ pause }, isFirst) {
  const hit = pause?.hit?.page === session.page ? pause.hit : undefined;
  const name = hit ? `${hit.agent} ${hit.frame} ${keyOf(hit.at)}` : '';
  if (name !== session.hit || isFirst) unrevealed = hit?.at;
  if (name !== session.hit && hit) {
    lookAtNow();
    follow(hit.agent, false);
    openTree(hit.at.tree);
  }
  session.hit = name;
  // Someone who is typing in the form keeps it.
  if (unrevealed && (byID('fields').contains(document.activeElement) || revealLive(unrevealed))) unrevealed = undefined;
}
