// The recent steps of the agent in the drawer. Scrubbing holds them still, and shows the path as it was.

/** @import { Gap, Step } from './types.js' */
import { byID, html, inputByID, refill } from '../dom.js';
import { announce, on } from '../state.js';
import { fewerDigits, toneOf, whole } from './format.js';
import { activeNow, described, keyOf, live, titleOf } from './live.js';
import { goToLive } from './shown.js';

/** How many steps before and after the current one are listed. */
const around = 40;

const slider = inputByID('scrub');

const stepsNow = () => (live.recalled ? described() && live.recalled.steps : live.timelines[live.agent]?.steps) ?? [];

/** @param {Step} step */
const isMove = ({ event }) => event === 'entered' || event === 'ended' || event === 'interrupted';

/**
 * Returns the nodes that the agent is known to have been in after a step: those that it
 * had been seen to enter, and unless a gap lies between, what undoing the later steps leaves.
 * @param {NonNullable<typeof live.past>} past
 */
export function activeThen({ steps, index, active }) {
  /** @type {(nodes: Set<string>, step: Step, adds: boolean) => unknown} */
  const apply = (nodes, step, adds) => isMove(step) && (adds ? nodes.add(keyOf(step.at)) : nodes.delete(keyOf(step.at)));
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
  event: () => 'events',
  import: () => 'loaded or imported; nothing starts',
  reload: (_, event) => (event === 'entered' ? 'carried over into the new tree; nothing starts' : 'taken out of the old tree'),
};

/** @type {Record<Gap, string>} */
const gaps = { unwatched: 'Followed from here on.', unrecorded: 'The recording begins here.', reloaded: 'The tree was reloaded.' };

/** @param {Step} step */
const occasionOf = (step) => (step.gap ? step.serial : `${step.frame} ${step.reason} ${keyOf(step.cause)}`);

/** @param {Step} step what it says of why a guard has acted, or "" */
function findingOf({ at, event, outcome, isCondition, details }) {
  const values = details && fewerDigits(details);
  if (event === 'scored') return 'the scores have changed';
  if (event === 'read') return values;
  if (event !== 'ended' || !at || !(isCondition || at.node.kind === 'event')) return '';
  if (!isCondition) return outcome === 'failure' ? '' : `${titleOf(at)} came`;
  return `${titleOf(at)} ${outcome === 'failure' ? 'does not hold' : 'holds'}${values ? ` (${values})` : ''}`;
}

/**
 * Returns what a guard read before it acted.
 * @param {Step[]} steps
 * @param {number} index of any step of the occasion
 */
function findingsOf(steps, index) {
  const occasion = occasionOf(steps[index]);
  const findings = new Set();
  while (index > 0 && occasionOf(steps[index - 1]) === occasion) index--;
  for (const step of steps.slice(index)) {
    if (occasionOf(step) !== occasion || step.event === 'interrupted') break;
    findings.add(findingOf(step));
    if (step.event === 'ended' && keyOf(step.at) === keyOf(step.cause)) break;
  }
  return [...findings].filter(Boolean).join('; ');
}

/**
 * @param {Step[]} steps
 * @param {number} index
 */
function reasonOf(steps, index) {
  const { reason = '', cause, event } = steps[index];
  const findings = reason === 'guard' && findingsOf(steps, index);
  return findings ? `guard: ${findings}` : (reasons[reason]?.(cause ? titleOf(cause) : 'a node', event) ?? reason);
}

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
  const { at, gap, name, details } = step;
  if (gap) return html('p', { class: 'hint', 'aria-current': isCurrent && 'true' }, gaps[gap]);
  // On the press, since the list may have moved on by the release.
  const onpointerdown = () => {
    scrub((steps) => steps.indexOf(step));
    if (at) goToLive(at);
  };
  return html(
    'button',
    { class: isHit(step) && 'hit', 'aria-current': isCurrent && 'true', tabindex: -1, onpointerdown },
    html('span', { class: `swatch ${toneOf(step)}` }, toneOf(step)),
    html('b', {}, at ? titleOf(at) : `Event ${name}`, step.event === 'scored' && at?.node.id && ` #${at.node.id}`),
    details && html('span', { class: 'hint details', title: details }, fewerDigits(details)),
  );
}

/**
 * Puts the steps that one thing set off in one frame under a heading.
 * @param {Step[]} steps
 * @param {number} index those around it are listed
 */
function sections(steps, index) {
  const first = Math.max(0, index - around);
  /** @type {Element[]} */
  const all = [];
  steps.slice(first, index + around).forEach((step, i) => {
    if (i === 0 || occasionOf(step) !== occasionOf(steps[first + i - 1])) {
      const frame = html('span', { class: 'frame-number', title: `${step.time.toFixed(3)} s` }, whole(step.frame));
      all.push(html('section', {}, !step.gap && html('h4', {}, frame, html('span', {}, reasonOf(steps, first + i)))));
    }
    all.at(-1)?.append(stepRow(step, Boolean(live.past) && first + i === index));
  });
  return all;
}

function scrollToCurrent() {
  const list = byID('steps');
  list.scrollTop = live.past ? list.scrollTop : list.scrollHeight;
  (list.querySelector('[aria-current]') ?? list.querySelector('.hit'))?.scrollIntoView({ block: 'nearest' });
}

function render() {
  const { steps, index } = live.past ?? { steps: stepsNow(), index: stepsNow().length - 1 };
  slider.max = String(Math.max(0, steps.length - 1));
  slider.value = String(index);
  byID('now').toggleAttribute('disabled', !live.past);
  const list = byID('steps');
  refill(list, [live.agent, steps.at(-1)?.serial, steps.at(-1)?.frame, !live.recalled, index, Boolean(live.past), live.snapshot?.pause], () => {
    queueMicrotask(scrollToCurrent);
    return sections(steps, index);
  });
}

export function startTimeline() {
  slider.addEventListener('input', () => scrub(() => slider.valueAsNumber));
  byID('now').addEventListener('click', stopScrubbing);
  new ResizeObserver(scrollToCurrent).observe(byID('steps'));
  on(['live'], render);
}
