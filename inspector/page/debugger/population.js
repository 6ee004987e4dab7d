// The selected node's figures, some of its agents, and its breakpoints.

/** @import { Breakpoint, Count } from '../types.js' */
import { byID, fill, html, refill } from '../dom.js';
import { announce, on, state } from '../state.js';
import { endings, meanOf, runsOf, whole } from './format.js';
import { live, liveID, revealLive, selectAgent, titleOf } from './live.js';

const figures = html('div', { class: 'figures' });
const agents = html('div', { class: 'chips agents' });
const breakpoints = html('div', { class: 'chips' });

/** @type {(a: Breakpoint, b: Breakpoint) => boolean} */
const same = (a, b) => a.tree === b.tree && a.node === b.node && a.agent === b.agent;

/** @param {number} agent 0 for any */
export const breakpointHere = (agent) => ({ tree: state.document.name, node: liveID(state.selected), agent });

/** @param {Breakpoint} breakpoint */
export function toggleBreakpoint(breakpoint) {
  const others = live.breakpoints.filter((other) => !same(other, breakpoint));
  live.breakpoints = others.length < live.breakpoints.length ? others : [...others, breakpoint];
  announce('live');
}

/** @param {Count} count */
function figuresOf(count) {
  const runs = runsOf(count);
  /** @type {(label: Element, value: string, share?: string) => Element[]} */
  const line = (label, value, share = '') => [label, html('b', {}, value), html('span', { class: 'hint' }, share)];
  return [
    ...line(html('span', { class: 'swatch' }, 'agents now'), whole(count.inside)),
    ...endings.flatMap((ending) =>
      line(
        html('span', { class: `swatch ${ending}` }, ending),
        whole(count[ending]),
        runs > 0 ? `${Math.round((100 * count[ending]) / runs)}%` : '',
      ),
    ),
    ...line(html('span', {}, 'mean duration'), meanOf(count) || '–'),
  ];
}

/** @param {Breakpoint} breakpoint */
function breakpointButton(breakpoint) {
  const isSet = live.breakpoints.some((other) => same(other, breakpoint));
  const attributes = {
    class: 'failed',
    name: breakpoint.agent ? 'break one' : 'break any',
    'aria-pressed': String(isSet),
    onclick: () => toggleBreakpoint(breakpoint),
  };
  return html('button', attributes, `Break for ${breakpoint.agent ? `agent ${breakpoint.agent}` : 'any agent'}`);
}

/** @param {Breakpoint} breakpoint */
function breakpointChip(breakpoint) {
  const { tree, node, agent } = breakpoint;
  return html(
    'span',
    {},
    html(
      'button',
      { class: 'swatch failed', onclick: () => revealLive(node) },
      `${titleOf(tree, node)}${agent ? `, agent ${agent}` : ''}`,
    ),
    html('button', { title: 'Remove the breakpoint', onclick: () => toggleBreakpoint(breakpoint) }, '×'),
  );
}

function render() {
  const id = liveID(state.selected);
  const count = live.counts.get(id);
  byID('population').hidden = !count && (state.selected !== 0 || live.breakpoints.length === 0);
  figures.hidden = agents.hidden = !count;
  refill(figures, count, () => (count ? figuresOf(count) : []));

  // The list holds still under the pointer, or no one could hit a number.
  const some = live.snapshot?.agentsAt ?? [];
  if (!agents.matches(':hover') || !agents.querySelector('button')) {
    refill(agents, some, () =>
      some.length === 0
        ? [html('span', { class: 'hint' }, 'No agent is here now.')]
        : [
            html('span', { class: 'hint' }, 'Follow'),
            ...some.map((agent) => html('button', { 'data-agent': agent, onclick: () => selectAgent(agent) }, String(agent))),
          ],
    );
  }

  const here = live.breakpoints.filter((b) => same({ ...b, agent: 0 }, breakpointHere(0))).map((b) => b.agent);
  refill(breakpoints, [breakpointHere(live.agent), Boolean(count), live.breakpoints], () =>
    count
      ? [...new Set([0, live.agent, ...here])].map(breakpointHere).map(breakpointButton)
      : live.breakpoints.map(breakpointChip),
  );
}

export function startPopulation() {
  fill(byID('population'), [figures, agents, breakpoints]);
  on(['live', 'form'], render);
}
