// Looking back through the recorder: the slider over its frames, and what it has of the one that is chosen.

/** @import { Recalled, Span } from './types.js' */
import { call, explain } from '../api.js';
import { byID, html } from '../dom.js';
import { open } from '../document/documents.js';
import { commandButton } from '../editor/commands.js';
import { isAtRisk } from '../model/history.js';
import { banner, toast } from '../notice.js';
import { announce, on, state } from '../state.js';
import { whole } from './format.js';
import { isReplay, live, setCounts } from './live.js';
import { liveID } from './shown.js';

/** How many frames a recording plays in a second. */
const playRate = 60;

/** The question that was last sent, and whether its answer is awaited. */
let asked = '';
let isAsking = false;
/** @type {{frame: number, since: number} | undefined} where playing began */
let playing;

/** @returns {Span | undefined} the frames that can be chosen; they hold still while the page looks back */
const span = () => live.recalled?.span ?? live.snapshot?.recorded;

export const isPlaying = () => Boolean(playing);

/** @param {number} frame */
function goTo(frame) {
  const { first = 0 } = span() ?? {};
  const last = Math.max(span()?.last ?? 0, live.snapshot?.recorded?.last ?? 0);
  Object.assign(live, { frame: Math.max(first, Math.min(last, frame)), past: undefined });
  announce('live');
}

/** @param {number} frame */
export function lookAt(frame) {
  playing = undefined;
  goTo(frame);
}

/** @param {number} by */
export const moveFrame = (by) => lookAt((live.frame ?? span()?.last ?? 0) + by);

export function lookAtNow() {
  if (live.frame === undefined) return;
  if (isReplay()) return lookAt(Infinity);
  const { tree, document } = live.recalled ?? {};
  Object.assign(live, { frame: undefined, recalled: undefined, past: undefined });
  asked = '';
  setCounts();
  announce('live');
  if (tree && document === state.document.name) openUnlessEdited(tree);
}

export function togglePlaying() {
  const { first = 0, last = 0 } = span() ?? {};
  const frame = live.frame === undefined || live.frame >= last ? first : live.frame;
  playing = playing ? undefined : { frame, since: performance.now() };
  if (playing) requestAnimationFrame(playOn);
  announce('live');
}

function playOn() {
  if (!playing) return;
  const frame = playing.frame + Math.floor(((performance.now() - playing.since) * playRate) / 1000);
  if (frame >= (span()?.last ?? 0)) playing = undefined;
  else requestAnimationFrame(playOn);
  goTo(frame);
}

/** @param {string} name */
function openUnlessEdited(name) {
  if (name !== state.document.name && !isAtRisk()) open(name);
}

/** Asks one question at a time, so that dragging the slider piles none up. */
async function ask() {
  const request = { frame: live.frame, tree: state.document.name, node: liveID(state.selected), agent: live.agent };
  const question = JSON.stringify([live.snapshot?.run, request]);
  if (isAsking || question === asked || live.frame === undefined) return;
  [isAsking, asked] = [true, question];
  /** @type {Recalled | void} */
  const recalled = await call('recall', { ...request, fresh: !live.recalled }).catch((error) => toast(`Cannot look back: ${explain(error)}.`));
  isAsking = false;
  if (!recalled && !isReplay()) lookAtNow();
  if (recalled && live.frame !== undefined) receive(recalled, request);
}

/**
 * @param {Recalled} recalled
 * @param {{frame?: number, agent: string}} request
 */
function receive(recalled, request) {
  const before = live.recalled;
  if (live.frame === request.frame) live.frame = recalled.frame;
  live.recalled = recalled;
  setCounts();
  announce('live');
  const ofAgent = recalled.agent?.id !== before?.agent?.id && before && recalled.agent?.tree;
  const document = ofAgent || (recalled.frame !== before?.frame && recalled.document);
  if (document) openUnlessEdited(document);
}

/** The run of the file that was last introduced. */
let introduced = -1;

function introduceReplay() {
  const { replay, run = -1, recorded } = live.snapshot ?? {};
  if (!replay || !recorded || run === introduced) return;
  introduced = run;
  Object.assign(live, { frame: recorded.last, recalled: undefined });
  banner('panic', replay.panic ? `The game wrote this recording when it panicked: ${replay.panic}` : '');
  banner('cut', replay.lost ? `${replay.file} is cut short. It has nothing before frame ${whole(recorded.first)}.` : '');
}

export function startRecall() {
  const slider = html('input', { id: 'frames', type: 'range', 'aria-label': 'Frame' });
  slider.addEventListener('input', () => lookAt(slider.valueAsNumber));
  const [title, from, to] = [html('h3', {}, 'Recorded'), html('span', { class: 'hint' }), html('span', { class: 'hint' })];
  const now = html('button', { name: 'present', onclick: lookAtNow });
  const buttons = [commandButton('frameBefore', '‹'), commandButton('frameAfter', '›'), now];
  const bar = html('div', { id: 'recording', hidden: true }, title, from, slider, to, ...buttons);
  byID('transport').append(bar);
  on(['live'], () => {
    introduceReplay();
    const { first = 0, last = 0 } = span() ?? {};
    bar.hidden = !span();
    document.body.classList.toggle('replay', isReplay());
    document.body.classList.toggle('looking-back', live.frame !== undefined);
    Object.assign(slider, { min: first, max: last, value: live.frame ?? last });
    [from.textContent, to.textContent] = [whole(first), whole(last)];
    now.textContent = isReplay() ? 'End' : 'Now';
    now.disabled = isReplay() ? live.frame === last : live.frame === undefined;
  });
  on(['live', 'form', 'trees', 'status', 'view'], ask);
}
