// Who has lately failed at the selected node, or been interrupted there. The recorder is asked only on a click.

/** @import { Ending } from './types.js' */
import { call, explain } from '../api.js';
import { html, refill } from '../dom.js';
import { toast } from '../notice.js';
import { announce, state } from '../state.js';
import { nameOf, whole } from './format.js';
import { follow, live } from './live.js';
import { lookAt } from './recall.js';
import { liveID, liveKey } from './shown.js';

const questions = { failed: 'Who failed?', interrupted: 'Who was interrupted?' };

export const endingsElement = html('div', { class: 'chips endings' });

/** @type {{node: string, how: string, found?: Ending[]} | undefined} the last question, with its answer once that is there */
let asked;

const here = () => `${live.snapshot?.run} ${liveKey(state.selected)}`;

/** @param {string} how */
async function ask(how) {
  const own = (asked = { node: here(), how });
  const request = { how, tree: state.document.name, node: liveID(state.selected), frame: live.frame ?? Number.MAX_SAFE_INTEGER };
  announce('live');
  const found = await call('endings', request).catch((error) => toast(`Cannot look back: ${explain(error)}.`));
  if (asked === own) asked = found && { ...own, found };
  announce('live');
}

/** @param {Ending} ending */
function chip({ agent, frame }) {
  const onclick = () => {
    lookAt(frame);
    follow(agent);
  };
  return html('button', { 'data-ending': agent, onclick }, nameOf(agent), html('span', { class: 'hint' }, `frame ${whole(frame)}`));
}

/** @param {NonNullable<typeof asked>} answer */
function answerOf({ how, found }) {
  if (found?.length) return html('div', { class: 'chips' }, ...found.map(chip));
  return html('span', { class: 'hint' }, found ? `No run ${how === 'failed' ? how : `was ${how}`} here in the recorded frames.` : 'Looking…');
}

/** @param {boolean} isCounted whether the selected node is one of the game's */
export function renderEndings(isCounted) {
  const answer = asked?.node === here() ? asked : undefined;
  refill(endingsElement, [isCounted, answer], () => [
    ...Object.entries(questions).map(([how, question]) =>
      html('button', { class: how, name: how, 'aria-pressed': String(answer?.how === how), disabled: !isCounted, onclick: () => ask(how) }, question),
    ),
    answer && answerOf(answer),
  ]);
}
