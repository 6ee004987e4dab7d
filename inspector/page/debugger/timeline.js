// The selected agent's recent steps. Scrubbing holds them still, and shows the path as it was.

/** @import { Step } from '../types.js' */
import { byID, html, inputByID, refill } from '../dom.js';
import { announce, on, state } from '../state.js';
import { toneOf } from './format.js';
import { activeNow, live, revealLive, titleOf } from './live.js';

/** How many steps before and after the current one are listed. */
const around = 40;

const slider = inputByID('scrub');

/**
 * Returns the nodes that the agent was in after a step, by undoing the later ones.
 * @param {NonNullable<typeof live.past>} past
 */
export function activeThen({ steps, index, active }) {
  const then = new Set(active);
  for (const step of steps.slice(index + 1).reverse()) {
    if (step.tree !== state.document.name) continue;
    if (step.event === 'entered') then.delete(step.node);
    else then.add(step.node);
  }
  return then;
}

/** @param {(steps: Step[], index: number) => number} choose */
export function scrub(choose) {
  const past = live.past ?? { steps: live.steps, index: live.steps.length, active: activeNow() };
  if (past.steps.length === 0) return;
  live.past = { ...past, index: Math.max(0, Math.min(past.steps.length - 1, choose(past.steps, past.index))) };
  announce('live');
}

export function stopScrubbing() {
  live.past = undefined;
  announce('live');
}

/** @type {Record<string, (cause: string) => string>} the reasons of package bttask, in words */
const reasons = {
  start: () => 'the tree was started',
  result: (cause) => `${cause} reported its result`,
  timer: (cause) => `time was up for ${cause}`,
  guard: (cause) => `guard: ${cause} answered otherwise`,
  parallel: (cause) => `${cause} decided`,
  'next frame': (cause) => `${cause} was put off to this frame`,
  order: () => 'the game stopped the agent',
  reload: () => 'the tree was reloaded',
};

/** @param {Step} step */
function reasonOf({ tree, outcome, reason, cause }) {
  const named = outcome && outcome !== 'success' && outcome !== 'failure' ? `outcome ${outcome}` : '';
  const why = reasons[reason ?? '']?.(cause ? titleOf(tree, cause) : 'a node') ?? reason;
  return [named, why].filter(Boolean).join('; ');
}

/**
 * @param {Step} step
 * @param {boolean} isCurrent
 */
function stepRow(step, isCurrent) {
  // On the press, since the list may have moved on by the release.
  const onpointerdown = () => {
    scrub((steps) => steps.indexOf(step));
    if (step.tree === state.document.name) revealLive(step.node);
  };
  const isHit = step.serial === live.snapshot?.hit?.serial;
  return html(
    'button',
    {
      class: isHit && 'hit',
      'aria-current': isCurrent && 'true',
      title: `${step.time.toFixed(3)} s`,
      tabindex: -1,
      onpointerdown,
    },
    html('span', { class: 'frame-number' }, String(step.frame)),
    html('span', { class: `swatch ${toneOf(step)}` }, toneOf(step)),
    html('b', {}, titleOf(step.tree, step.node)),
    html('span', { class: 'hint' }, reasonOf(step)),
  );
}

function render() {
  const { steps, index } = live.past ?? { steps: live.steps, index: live.steps.length - 1 };
  slider.max = String(Math.max(0, steps.length - 1));
  slider.value = String(index);
  byID('now').toggleAttribute('disabled', !live.past);
  const list = byID('steps');
  refill(list, [steps.at(-1)?.serial, index, Boolean(live.past), live.snapshot?.hit?.serial, state.document.file.version], () => {
    queueMicrotask(() =>
      (list.querySelector('[aria-current]') ?? list.querySelector('.hit') ?? list.lastElementChild)?.scrollIntoView({
        block: 'nearest',
      }),
    );
    if (steps.length === 0) return [html('p', { class: 'hint' }, 'The steps that the agent takes from now on will appear here.')];
    return steps
      .slice(Math.max(0, index - around), index + around)
      .map((step) => stepRow(step, Boolean(live.past) && step === steps[index]));
  });
}

export function startTimeline() {
  slider.addEventListener('input', () => scrub(() => slider.valueAsNumber));
  byID('now').addEventListener('click', stopScrubbing);
  on(['live'], render);
}
