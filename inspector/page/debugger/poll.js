// Asks the game for news, again and again. Each request says all that the page wants, so a game
// that was started again needs no other introduction. The server sets the pace.

/** @import { Snapshot } from '../types.js' */
import { call, explain, sleep } from '../api.js';
import { byID } from '../dom.js';
import { open, refresh } from '../document/documents.js';
import { isAtRisk } from '../model/history.js';
import { connection, toast } from '../notice.js';
import { announce, state } from '../state.js';
import { live, liveID, revealLive, titleOf } from './live.js';

const maxSteps = 500;
const page = Math.random().toString(36).slice(2);

/** The serial of the last step that has arrived. */
let after = 0;
/** The breakpoints that the game has. */
let told = live.breakpoints;

/** Waits, for a few seconds at most, until the game has the page's breakpoints. */
export async function breakpointsTold() {
  for (let tries = 0; told !== live.breakpoints && tries < 150; tries++) await sleep(20);
}

export async function poll() {
  for (;;) {
    const { agent, pick, breakpoints } = live;
    const request = {
      page,
      tree: state.document.name,
      node: liveID(state.selected),
      agent,
      pick,
      breakpoints,
      after,
      arena: !document.hidden,
    };
    /** @type {Snapshot} */
    let snapshot;
    try {
      snapshot = await call('poll', request);
    } catch (error) {
      connection(`Reconnecting: ${explain(error)}`);
      await sleep(1000);
      continue;
    }
    connection('');
    told = breakpoints;
    await receive(snapshot, request);
  }
}

/**
 * @param {Snapshot} snapshot
 * @param {{tree: string, node: string}} asked
 */
async function receive(snapshot, asked) {
  const before = live.snapshot;
  const restarted = before && before.game !== snapshot.game;
  if (restarted) Object.assign(live, { steps: [], past: undefined });
  if (restarted || before?.revision !== snapshot.revision) refresh();

  const { hit } = snapshot;
  const isNewHit = hit && hit.serial !== before?.hit?.serial;
  if (isNewHit) Object.assign(live, { steps: hit.agent === live.agent ? live.steps : [], agent: hit.agent, past: undefined });
  if (snapshot.agent?.id === live.agent) live.steps = [...live.steps, ...snapshot.steps].slice(-maxSteps);
  after = snapshot.steps.at(-1)?.serial ?? (restarted ? 0 : after);

  if (asked.node !== liveID(state.selected)) snapshot.agentsAt = [];
  live.counts = new Map(asked.tree === state.document.name ? snapshot.counts.map((count) => [count.node, count]) : []);
  live.snapshot = snapshot;
  announce('live');

  const { agent } = snapshot;
  const isNewAgent = agent?.id === live.agent && agent.id !== before?.agent?.id;
  const tree = isNewHit ? hit.tree : isNewAgent && agent.tree;
  if (tree && tree !== state.document.name && !isAtRisk()) await open(tree);
  if (isNewHit) toast(`Breakpoint: agent ${hit.agent} entered ${titleOf(hit.tree, hit.node)}.`);
  // Someone who is typing in the form keeps it.
  if (isNewHit && hit.tree === state.document.name && !byID('fields').contains(document.activeElement)) revealLive(hit.node);
}
