// The recent steps of the agent in the drawer. Scrubbing holds them still, and shows the path as it was.

/** @import { Gap, Step } from '../types.js' */
import { byID, html, inputByID, refill } from '../dom.js';
import { announce, on } from '../state.js';
import { toneOf, whole } from './format.js';
import { activeNow, described, keyOf, live, titleOf } from './live.js';
import { revealLive } from './shown.js';

/** How many steps before and after the current one are listed. */
const around = 40;

const slider = inputByID('scrub');

const stepsNow = () => live.timelines[live.agent]?.steps ?? [];

/**
 * Returns the nodes that the agent is known to have been in after a step: those that it
 * had been seen to enter, and unless a gap lies between, what undoing the later steps leaves.
 * @param {NonNullable<typeof live.past>} past
 */
export function activeThen({ steps, index, active }) {
  /** @type {(nodes: Set<string>, step: Step, adds: boolean) => unknown} */
  const apply = (nodes, { at }, adds) => (adds ? nodes.add(keyOf(at)) : nodes.delete(keyOf(at)));
  const [earlier, later] = [steps.slice(0, index + 1), steps.slice(index + 1)];
  /** @type {Set<string>[]} */
  const [entered, undone] = [new Set(), new Set(active)];
  for (const step of earlier.slice(earlier.findLastIndex(({ gap }) => gap) + 1)) apply(entered, step, step.event === 'entered');
  if (later.some(({ gap }) => gap)) return entered;
  for (const step of later.reverse()) apply(undone, step, step.event !== 'entered');
  return new Set([...entered, ...undone]);
}

/** @param {(steps: Step[], index: number) => number} choose */
export function scrub(choose) {
  const past = live.past ?? { steps: stepsNow(), index: stepsNow().length, active: activeNow() };
  if (past.steps.length === 0 || !described()) return;
  live.past = { ...past, index: Math.max(0, Math.min(past.steps.length - 1, choose(past.steps, past.index))) };
  announce('live');
}

export function stopScrubbing() {
  live.past = undefined;
  announce('live');
}

/** @type {Record<string, (cause: string, event?: string) => string>} the reasons of package bttask, in words */
const reasons = {
  start: () => 'the tree was started',
  result: (cause) => `${cause} reported its result`,
  timer: (cause) => `time was up for ${cause}`,
  guard: (cause) => `guard: ${cause} answered otherwise`,
  parallel: (cause) => `${cause} decided`,
  'next frame': (cause) => `${cause} was put off to this frame`,
  order: () => 'the game stopped the agent',
  reload: (_, event) => (event === 'entered' ? 'carried over into the new tree; nothing starts' : 'taken out of the old tree'),
};

/** @type {Record<Gap, string>} */
const gaps = { unwatched: 'Followed from here on.', reloaded: 'The tree was reloaded.' };

/** @param {Step} step */
const reasonOf = ({ reason = '', cause, event }) => reasons[reason]?.(cause ? titleOf(cause) : 'a node', event) ?? reason;

/** @param {Step} step */
function isHit({ frame, at, event }) {
  const hit = live.snapshot?.pause?.hit;
  return hit?.agent === live.agent && hit.frame === frame && event === 'entered' && keyOf(hit.at) === keyOf(at);
}

/**
 * @param {Step} step
 * @param {boolean} isCurrent
 */
function stepRow(step, isCurrent) {
  const { at, gap = 'unwatched', details } = step;
  if (!at) return html('p', { class: 'hint', 'aria-current': isCurrent && 'true' }, gaps[gap]);
  // On the press, since the list may have moved on by the release.
  const onpointerdown = () => {
    scrub((steps) => steps.indexOf(step));
    revealLive(at);
  };
  return html(
    'button',
    { class: isHit(step) && 'hit', 'aria-current': isCurrent && 'true', tabindex: -1, onpointerdown },
    html('span', { class: `swatch ${toneOf(step)}` }, toneOf(step)),
    html('b', {}, titleOf(at)),
    details && html('span', { class: 'hint details' }, details),
  );
}

/**
 * Puts the steps that one thing set off in one frame under a heading.
 * @param {Step[]} steps
 * @param {Step | undefined} current
 */
function sections(steps, current) {
  /** @param {Step} step */
  const occasion = (step) => (step.gap ? step.serial : `${step.frame} ${step.reason} ${keyOf(step.cause)}`);
  /** @type {Element[]} */
  const all = [];
  steps.forEach((step, i) => {
    if (i === 0 || occasion(step) !== occasion(steps[i - 1])) {
      const frame = html('span', { class: 'frame-number', title: `${step.time.toFixed(3)} s` }, whole(step.frame));
      all.push(html('section', {}, !step.gap && html('h4', {}, frame, html('span', {}, reasonOf(step)))));
    }
    all.at(-1)?.append(stepRow(step, step === current));
  });
  return all;
}

function render() {
  const { steps, index } = live.past ?? { steps: stepsNow(), index: stepsNow().length - 1 };
  slider.max = String(Math.max(0, steps.length - 1));
  slider.value = String(index);
  byID('now').toggleAttribute('disabled', !live.past);
  const list = byID('steps');
  refill(list, [live.agent, steps.at(-1)?.serial, index, Boolean(live.past), live.snapshot?.pause], () => {
    queueMicrotask(() => {
      list.scrollTop = live.past ? list.scrollTop : list.scrollHeight;
      (list.querySelector('[aria-current]') ?? list.querySelector('.hit'))?.scrollIntoView({ block: 'nearest' });
    });
    return sections(steps.slice(Math.max(0, index - around), index + around), live.past && steps[index]);
  });
}

export function startTimeline() {
  slider.addEventListener('input', () => scrub(() => slider.valueAsNumber));
  byID('now').addEventListener('click', stopScrubbing);
  on(['live'], render);
}
