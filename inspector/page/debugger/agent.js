// The agent in the drawer now: its branches, their tasks' fields, and its variables.

/** @import { Agent, AgentID, Field } from './types.js' */
import { byID, fill, html, refill } from '../dom.js';
import { open } from '../document/documents.js';
import { icon } from '../icons.js';
import { on, state } from '../state.js';
import { fewerDigits, nameOf, predecessorOf, runOf } from './format.js';
import { described, follow, keyOf, live, stopFollowing, titleOf } from './live.js';
import { goToLive } from './shown.js';

const heading = html('div', { class: 'heading' });
const others = html('div', { class: 'chips others' });
const branches = html('div');
const variables = html('div');
const events = html('div');

/** @param {Field[]} fields */
const table = (fields) =>
  html('dl', {}, ...fields.flatMap(({ name, value }) => [html('dt', {}, name), html('dd', { title: value }, fewerDigits(value))]));

/** @param {Agent['branches']} all */
function renderBranches(all) {
  const hasCalls = all.some(({ path }) => path[0].tree !== all[0].path[0].tree);
  refill(
    branches,
    all.map(({ path }) => path.map(keyOf)),
    () =>
      all.map(({ path }, i) =>
        html(
          'div',
          {},
          html('h3', {}, all.length > 1 ? `Branch ${i + 1}` : 'Running', hasCalls && html('span', {}, ` · tree ${path[0].tree}`)),
          html('div', { class: 'path' }, ...path.map((spot) => html('button', { onclick: () => goToLive(spot) }, titleOf(spot)))),
          html('div', { class: 'task' }),
        ),
      ),
  );
  branches.querySelectorAll('.task').forEach((element, i) => refill(element, all[i].task, () => [table(all[i].task)]));
}

/** @param {AgentID} agent */
function otherChip(agent) {
  const when = live.snapshot && runOf(agent) !== live.snapshot.run ? ', earlier run' : '';
  return html('button', { onclick: () => follow(agent) }, nameOf(agent) + when);
}

function render() {
  byID('drawer').hidden = !live.agent;
  if (!live.agent) return;
  const { tree = '', status = 'waiting for the game…', ...agent } = described() ?? { branches: [], variables: [], events: undefined };
  const isElsewhere = tree !== '' && tree !== state.document.name;
  refill(heading, [live.agent, status, tree, isElsewhere], () => [
    html('h2', {}, `Agent ${nameOf(live.agent)}`),
    html('span', { class: 'hint' }, status),
    isElsewhere && html('button', { onclick: () => open(tree) }, icon('tree'), `Open ${tree}`),
    html('button', { title: 'Stop following', onclick: stopFollowing }, icon('cross')),
  ]);
  const rest = Object.keys(live.timelines).filter((other) => other !== live.agent);
  const before = live.snapshot?.recorded && runOf(live.agent) === live.snapshot.run ? predecessorOf(live.agent) : '';
  refill(others, [rest, before, live.snapshot?.run], () => [
    ...(rest.length > 0 ? [html('span', { class: 'hint' }, 'Also following'), ...rest.map(otherChip)] : []),
    ...(before && !rest.includes(before) ? [html('span', { class: 'hint' }, 'Had its ID before'), otherChip(before)] : []),
  ]);
  renderBranches(agent.branches);
  refill(events, agent.events, () => (agent.events ? [html('h3', {}, 'Queued events'), html('p', {}, agent.events.join(', '))] : []));
  refill(variables, agent.variables, () =>
    agent.variables.length > 0 ? [html('h3', {}, 'Variables'), table(agent.variables)] : [],
  );
}

export function startAgent() {
  fill(byID('agent'), [heading, others, branches, events, variables]);
  on(['live'], render);
}
