// The selected node's figures, some of its agents, and its breakpoints.

/** @import { AgentID, Breakpoint, Count } from './types.js' */
import { byID, fill, html, refill } from '../dom.js';
import { on, state } from '../state.js';
import { breakpointsHere, describeBreakpoint, removeBreakpoint, toggleBreakpointHere } from './breakpoints.js';
import { endingsElement, renderEndings } from './endings.js';
import { endings, entityOf, meanOf, nameOf, percent, runsOf, whole } from './format.js';
import { described, follow, live } from './live.js';
import { liveID, revealLive, runsAnother, shownCensus } from './shown.js';

const figures = html('div', { class: 'figures' });
const agents = html('div', { class: 'chips agents' });
const breakpoints = html('div', { class: 'chips' });

/**
 * The lines are there without a count too, lest the form move as someone types in it.
 * @param {Count | undefined} count
 */
function figuresOf(count) {
  /** @type {(label: Element, value?: string, share?: string) => Element[]} */
  const line = (label, value, share) => [label, html('b', {}, value || '–'), html('span', { class: 'hint' }, share)];
  return [
    ...line(html('span', { class: 'swatch' }, live.recalled ? 'agents then' : 'agents now'), count && whole(count.inside)),
    ...endings.flatMap((ending) =>
      line(
        html('span', { class: `swatch ${ending}` }, ending),
        count && whole(count[ending]),
        count && percent(count[ending], runsOf(count)),
      ),
    ),
    ...(count?.isCondition
      ? line(html('span', { title: 'Readings as a guard that changed nothing' }, 'of those, read again'), whole(count.rereads ?? 0))
      : line(html('span', {}, 'mean duration'), count && meanOf(count))),
  ];
}

/**
 * Returns some agents in the node, or why there are none to show.
 * @param {Count | undefined} count
 * @returns {AgentID[] | string}
 */
function agentsAt(count) {
  const census = shownCensus();
  if (!census) return runsAnother() ? 'The game runs another version.' : 'Waiting for the game…';
  if (!count) return 'The running tree does not call this one.';
  if (count.inside > 0 && census.node !== count.node) return 'Looking for agents…';
  return count.inside > 0 && census.agentsAt.length > 0 ? census.agentsAt : `No agent ${live.recalled ? 'was here then' : 'is here now'}.`;
}

/** @param {AgentID} agent */
const agentChip = (agent) =>
  html('button', { 'data-agent': agent, title: `Agent ${nameOf(agent)}`, onclick: () => follow(agent) }, entityOf(agent));

/**
 * @param {AgentID} agent "" for any
 * @param {boolean} isSet
 * @param {boolean} disabled
 */
function breakpointButton(agent, isSet, disabled) {
  const attributes = {
    class: 'failed',
    name: agent ? 'break one' : 'break any',
    'aria-pressed': String(isSet),
    disabled,
    onclick: () => toggleBreakpointHere(agent),
  };
  return html('button', attributes, `Break for ${agent ? `agent ${nameOf(agent)}` : 'any agent'}`);
}

/** @param {Breakpoint} breakpoint */
const breakpointChip = (breakpoint) =>
  html(
    'span',
    {},
    html('button', { class: 'swatch failed', onclick: () => revealLive(breakpoint.at) }, describeBreakpoint(breakpoint)),
    html('button', { title: 'Remove the breakpoint', onclick: () => removeBreakpoint(breakpoint) }, '×'),
  );

function render() {
  const isNode = state.selected !== 0 && state.document.running;
  const count = live.counts.get(liveID(state.selected));
  byID('population').hidden = !isNode && live.breakpoints.length === 0;
  figures.hidden = agents.hidden = !isNode;
  endingsElement.hidden = !isNode || !live.snapshot?.recorded;
  breakpoints.hidden = live.frame !== undefined;
  renderEndings(Boolean(count));
  refill(figures, [count, !live.recalled], () => figuresOf(count));

  // The list holds still under the pointer, or no one could hit a number.
  const some = agentsAt(count);
  if (!agents.matches(':hover') || !agents.querySelector('button') || agents.dataset.node !== count?.node) {
    agents.dataset.node = count?.node;
    refill(agents, some, () =>
      typeof some === 'string'
        ? [html('span', { class: 'hint' }, some)]
        : [html('span', { class: 'hint' }, 'Follow'), ...some.map(agentChip)],
    );
  }

  const here = breakpointsHere().map(({ agent }) => agent);
  const offered = [...new Set(['', described()?.isGone ? '' : live.agent, ...here])];
  refill(breakpoints, isNode ? [offered, here, !count] : live.breakpoints, () =>
    isNode ? offered.map((agent) => breakpointButton(agent, here.includes(agent), !count)) : live.breakpoints.map(breakpointChip),
  );
}

export function startPopulation() {
  fill(byID('population'), [figures, agents, endingsElement, breakpoints]);
  on(['live', 'form', 'trees', 'status'], render);
}
