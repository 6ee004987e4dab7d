// The selected agent now: its branches, their tasks' fields, and its variables.

/** @import { Agent, Field } from '../types.js' */
import { byID, fill, html, refill } from '../dom.js';
import { open } from '../document/documents.js';
import { icon } from '../icons.js';
import { on, state } from '../state.js';
import { live, revealLive, selectAgent, titleOf } from './live.js';

const heading = html('div', { class: 'heading' });
const branches = html('div');
const variables = html('div');

/** @param {Field[]} fields */
const table = (fields) =>
  html(
    'dl',
    {},
    ...fields.flatMap(({ name, value }) => [
      html('dt', {}, name),
      html(
        'dd',
        { title: value },
        value.replace(/\d+\.\d{5,}(?![\de])/g, (n) => `${Number(n).toFixed(3)}…`),
      ),
    ]),
  );

/** @param {Agent} agent */
function renderBranches({ tree, branches: all }) {
  const titles = all.map(({ path }) => path.map((id) => titleOf(tree, id)));
  refill(branches, [all.map((branch) => branch.path), titles], () =>
    all.map(({ path }, i) =>
      html(
        'div',
        {},
        html('h3', {}, all.length > 1 ? `Branch ${i + 1}` : 'Running'),
        html(
          'div',
          { class: 'path' },
          ...path.map((id, depth) => html('button', { onclick: () => revealLive(id) }, titles[i][depth])),
        ),
        html('div', { class: 'task' }),
      ),
    ),
  );
  branches.querySelectorAll('.task').forEach((element, i) => refill(element, all[i].task, () => [table(all[i].task)]));
}

function render() {
  byID('drawer').hidden = live.agent === 0;
  const known = live.snapshot?.agent;
  const agent = known?.id === live.agent ? known : { id: live.agent, tree: '', status: '', branches: [], variables: [] };
  const isElsewhere = agent.tree !== '' && agent.tree !== state.document.name;
  refill(heading, [agent.id, agent.status, agent.tree, isElsewhere], () => [
    html('h2', {}, `Agent ${agent.id}`),
    html('span', { class: 'hint' }, agent.status),
    isElsewhere && html('button', { onclick: () => open(agent.tree) }, icon('tree'), `Open ${agent.tree}`),
    html('button', { title: 'Stop following', onclick: () => selectAgent(0) }, icon('cross')),
  ]);
  renderBranches(agent);
  refill(variables, agent.variables, () =>
    agent.variables.length > 0 ? [html('h3', {}, 'Variables'), table(agent.variables)] : [],
  );
}

export function startAgent() {
  fill(byID('agent'), [heading, branches, variables]);
  on(['live'], render);
}
