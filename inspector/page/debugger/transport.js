// The bar that holds the game and moves it on, and says why it stands still.

/** @import { Pause } from './types.js' */
import { call, explain } from '../api.js';
import { byID, fill, html, refill } from '../dom.js';
import { commandButton } from '../editor/commands.js';
import { icon } from '../icons.js';
import { toast } from '../notice.js';
import { announce, on } from '../state.js';
import { nameOf, runOf, whole } from './format.js';
import { follow, isReplay, live, moment, titleOf } from './live.js';
import { breakpointsTold, nextPoll } from './poll.js';
import { isPlaying, lookAtNow } from './recall.js';
import { session } from './session.js';
import { revealLive } from './shown.js';
import { stopScrubbing } from './timeline.js';

/** @typedef {'pause' | 'resume' | 'step'} Order */

/** @type {{order: Order} | undefined} the last one, until the page has seen what came of it */
let pending;
/** @type {Promise<unknown>} */
let sent = Promise.resolve();

/** @param {Order | 'recount'} order */
export const send = (order) => call('command', { order }).catch((error) => toast(`Cannot ${order}: ${explain(error)}.`));

/**
 * Orders reach the game in turn, however quickly they are given.
 * @param {Order} order
 */
export async function give(order) {
  const own = (pending = { order });
  if (order !== 'pause') {
    stopScrubbing();
    lookAtNow();
  }
  announce('live');
  // The game must not stop again at a breakpoint that was just removed.
  await (sent = sent.then(() => (order === 'pause' ? undefined : breakpointsTold())).then(() => send(order)));
  await nextPoll();
  if (pending === own) pending = undefined;
  announce('live');
}

const isMeantToPause = () => (pending ? pending.order !== 'resume' : Boolean(live.snapshot?.pause));

export const togglePause = () => give(isMeantToPause() ? 'resume' : 'pause');

const underWay = { pause: 'Pausing…', resume: 'Resuming…', step: 'Stepping…' };
const causes = { page: 'Paused from the inspector', step: 'Paused after a step', game: 'Paused by the game', breakpoint: '' };

/** @param {Pause} pause */
function causeOf({ by, hit }) {
  if (!hit) return [causes[by]];
  const whose = hit.page === session.page ? 'Breakpoint' : 'Breakpoint of another page';
  if (runOf(hit.agent) !== live.snapshot?.run)
    return [`${whose}: agent ${nameOf(hit.agent)} of another world entered ${titleOf(hit.at)}`];
  const onclick = () => {
    lookAtNow();
    follow(hit.agent);
    revealLive(hit.at);
  };
  return [html('button', { title: 'Show it', onclick }, `${whose}: agent ${nameOf(hit.agent)} entered ${titleOf(hit.at)}`)];
}

function status() {
  const { pause, replay } = live.snapshot ?? {};
  if (replay) return [`Replay of ${replay.file}`];
  if (pending) return [underWay[pending.order]];
  if (live.frame !== undefined) return [`Looking back, while the game ${pause ? 'is paused' : 'runs on'}`];
  return pause ? causeOf(pause) : [];
}

function agentInput() {
  const input = html('input', {
    name: 'agent',
    placeholder: 'Agent ID',
    'aria-label': 'Follow the entity with this ID',
    inputmode: 'numeric',
    autocomplete: 'off',
  });
  input.addEventListener('change', () => {
    const typed = input.value.trim();
    input.value = '';
    byID('canvas').focus();
    if (!/^\d{1,9}$/.test(typed)) return toast('An agent’s ID is a whole number: that of its entity.');
    call('find', { id: Number(typed), frame: live.frame }).then(follow, (error) => toast(`Cannot follow ${typed}: ${explain(error)}.`));
  });
  return input;
}

export function startTransport() {
  const button = commandButton('pause');
  const clock = html('span', { class: 'clock' });
  const cause = html('span', { id: 'cause', role: 'status' });
  const parts = [button, commandButton('step', 'Step'), commandButton('recount'), clock, cause, agentInput()];
  fill(byID('transport'), parts).hidden = false;
  on(['live'], () => {
    const { pause, run, replay } = live.snapshot ?? {};
    const { frame = -1, time = 0 } = moment() ?? {};
    const paused = isReplay() ? !isPlaying() : isMeantToPause();
    const label = paused ? (isReplay() ? 'Play' : 'Resume') : 'Pause';
    document.body.classList.toggle('paused', Boolean(pause) && !pending);
    refill(button, label, () => [icon(paused ? 'play' : 'pause'), label]);
    refill(cause, [pending, pause, run, replay?.file, live.frame === undefined], status);
    clock.textContent = frame < 0 ? 'no frame yet' : `frame ${whole(frame)} · ${time.toFixed(1)} s`;
  });
}
