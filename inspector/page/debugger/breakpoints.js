// The page's breakpoints. The game says where each is after a reload, or that it had to be dropped.

/** @import { AgentID, Breakpoint, Snapshot } from './types.js' */
import { banner, toast } from '../notice.js';
import { announce, selectedNode, state } from '../state.js';
import { nameOf } from './format.js';
import { keyOf, live, titleOf } from './live.js';
import { liveID, liveKey, shownCensus } from './shown.js';

const maxBreakpoints = 64;

/** Returns those on the selected node. */
export const breakpointsHere = () => live.breakpoints.filter(({ at }) => keyOf(at) === liveKey(state.selected));

/** @param {Breakpoint} breakpoint */
export const describeBreakpoint = ({ at, agent }) => `${titleOf(at)}${agent && ` for agent ${nameOf(agent)}`}`;

/** @param {Breakpoint} breakpoint */
export function removeBreakpoint({ id }) {
  live.breakpoints = live.breakpoints.filter((other) => other.id !== id);
  announce('live');
}

/** @param {AgentID} agent "" for any */
export function toggleBreakpointHere(agent) {
  const [old, node, census] = [breakpointsHere().find((b) => b.agent === agent), selectedNode(), shownCensus()];
  if (old) return removeBreakpoint(old);
  if (!node || !census) return;
  if (live.breakpoints.length === maxBreakpoints) return toast(`There may be at most ${maxBreakpoints} breakpoints.`);
  const { tree, version } = census;
  const at = { tree, version, id: liveID(state.selected), node: structuredClone({ ...node, children: [] }) };
  live.breakpoints.push({ id: Math.floor(Math.random() * 2 ** 31), at, agent });
  announce('live');
}

/** @param {Snapshot} snapshot */
export function moveBreakpoints({ breakpoints = [], outlines }) {
  const notices = [];
  for (const { id, at, dropped } of breakpoints) {
    const own = live.breakpoints.find((b) => b.id === id);
    if (own && at) own.at = at;
    else if (own) {
      notices.push(`The breakpoint on ${describeBreakpoint(own)} was dropped: ${dropped}.`);
      live.breakpoints = live.breakpoints.filter((b) => b !== own);
    }
  }
  if (notices.length > 0) banner('dropped', notices.join('\n'));
  const needed = Object.entries({ ...live.outlines, ...outlines });
  live.outlines = Object.fromEntries(needed.filter(([version]) => live.breakpoints.some(({ at }) => at.version === version)));
}
