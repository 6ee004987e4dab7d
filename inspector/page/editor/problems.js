// Has every edit validated in Go, and lists what is wrong.

/** @import { Problem } from '../types.js' */
import { call, explain, Refusal, sleep } from '../api.js';
import { followSelection } from '../canvas/canvas.js';
import { byID, fill, html } from '../dom.js';
import { labelOf } from '../model/label.js';
import { reveal } from '../model/navigation.js';
import { connection } from '../notice.js';
import { announce, on, state } from '../state.js';

const maxListed = 200;

let edits = 0;
let checked = 0;
let checking = false;

/** One request is under way at a time, and an answer counts only if nothing was edited meanwhile. */
async function check() {
  if (state.document.trees.length === 0) return;
  edits++;
  byID('problems').setAttribute('aria-busy', 'true');
  if (checking) return;
  checking = true;
  while (checked !== edits) {
    await sleep(60);
    const asked = edits;
    const problems = await ask();
    if (!problems) await sleep(1000);
    if (!problems || asked !== edits) continue;
    checked = asked;
    state.problems = problems;
    announce('marks');
    render();
  }
  checking = false;
}

/** @returns {Promise<Problem[] | undefined>} */
async function ask() {
  try {
    const problems = await call('check', state.document);
    connection('');
    return problems;
  } catch (error) {
    if (error instanceof Refusal && error.status < 500) return [{ uid: 0, tree: '', message: error.message }];
    connection(`Reconnecting: ${explain(error)}`);
    return undefined;
  }
}

function render() {
  const isEmpty = !state.document.trees[0]?.root;
  const rows = (isEmpty ? [] : state.problems).slice(0, maxListed).map(({ uid, tree, message, warning }) => {
    const node = state.places.get(uid)?.node;
    const onclick = () => {
      reveal(uid);
      followSelection();
    };
    return html(
      'button',
      { class: warning ? 'warning' : 'error', onclick },
      html('b', {}, node ? labelOf(node).title : tree),
      html('span', {}, message),
    );
  });
  fill(byID('problems'), rows).removeAttribute('aria-busy');
}

export function startProblems() {
  on(['trees', 'setup'], check);
}
