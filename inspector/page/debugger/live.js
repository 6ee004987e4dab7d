// What is known of the running game, and which agents are followed.

/** @import { AgentID, Breakpoint, Count, Recalled, Snapshot, Spot, Step } from './types.js' */
import { labelOf } from '../model/label.js';
import { announce } from '../state.js';

const maxTimelines = 8;

export const live = {
  /** @type {Snapshot | undefined} */
  snapshot: undefined,
  /** @type {number | undefined} the recorded frame that is looked at, if it is not the present */
  frame: undefined,
  /** @type {Recalled | undefined} what the recorder last said; it is shown in place of the snapshot */
  recalled: undefined,
  /** @type {Map<string, Count>} those of the moment that is shown, by node ID */
  counts: new Map(),
  /** @type {AgentID} the one in the drawer, or "" */
  agent: '',
  /** @type {Record<AgentID, {steps: Step[], isChosen: boolean}>} the oldest first; an agent that is not chosen came by a hit */
  timelines: {},
  /** @type {Breakpoint[]} */
  breakpoints: [],
  /** @type {Record<string, unknown>} by version: what a game needs to find a breakpoint's node in another */
  outlines: {},
  /** @type {{steps: Step[], index: number, active: Set<string>} | undefined} the timeline as it was when scrubbing began */
  past: undefined,
};

/**
 * Puts an agent in the drawer. Those that were there before keep their timelines.
 * @param {AgentID} agent
 */
export function follow(agent, isChosen = true) {
  const others = Object.keys(live.timelines).filter((other) => other !== agent);
  if (others.length === maxTimelines) delete live.timelines[others.find((other) => !live.timelines[other].isChosen) ?? others[0]];
  (live.timelines[agent] ??= { steps: [], isChosen }).isChosen ||= isChosen;
  Object.assign(live, { agent, past: undefined });
  announce('live');
}

export function stopFollowing() {
  delete live.timelines[live.agent];
  Object.assign(live, { agent: Object.keys(live.timelines).at(-1) ?? '', past: undefined });
  announce('live');
}

/** Returns whether there is only a recording, and no game. */
export const isReplay = () => Boolean(live.snapshot?.replay);

/** Returns what is known of the moment that is shown. */
export const moment = () => live.recalled ?? live.snapshot;

export function setCounts() {
  live.counts = new Map(moment()?.census?.counts.map((count) => [count.node, count]));
}

/** Returns the agent in the drawer, once the game has described it. */
export const described = () => (moment()?.agent?.id === live.agent ? moment()?.agent : undefined);

/** @param {Spot} spot */
export const titleOf = ({ node, inMachine }) => labelOf(node, Boolean(inMachine)).title;

/** @param {Pick<Spot, 'version' | 'id'> | undefined} spot */
export const keyOf = (spot) => (spot ? `${spot.version} ${spot.id}` : '');

/** Returns the keys of the nodes that the agent in the drawer is in now. */
export const activeNow = () => new Set(described()?.branches.flatMap((branch) => branch.path.map(keyOf)));
