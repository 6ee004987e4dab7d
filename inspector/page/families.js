// How each kind of node looks, and where the palette lists it.

/** @import { IconName } from './icons.js' */

/** @type {{title: string, colour: string, icons: Record<string, IconName>}[]} */
export const families = [
  { title: 'Tasks', colour: 'teal', icons: { task: 'play', leaf: 'play', wait: 'clock', idle: 'pause' } },
  {
    title: 'Conditions',
    colour: 'pink',
    icons: { condition: 'diamond', expr: 'formula', compare: 'diamond', event: 'bell', chance: 'dice', score: 'bars' },
  },
  {
    title: 'Actions',
    colour: 'olive',
    icons: { action: 'bolt', assign: 'bolt', raise: 'bell', reset: 'undo', succeed: 'tick', fail: 'cross' },
  },
  {
    title: 'Composites',
    colour: 'blue',
    icons: {
      sequence: 'sequence',
      selector: 'selector',
      parallel: 'parallel',
      if: 'branch',
      switch: 'cases',
      case: 'equal',
      resumingSequence: 'sequence',
      shuffledSequence: 'dice',
      shuffledSelector: 'dice',
      random: 'dice',
      weighted: 'bars',
      utility: 'bars',
      scored: 'bars',
      control: 'branch',
    },
  },
  {
    title: 'Reactive',
    colour: 'violet',
    icons: { while: 'eye', reactiveSequence: 'sequence', reactiveSelector: 'selector', reactiveIf: 'branch', waitUntil: 'eye' },
  },
  {
    title: 'Decorators',
    colour: 'orange',
    icons: {
      forever: 'loop',
      repeat: 'loop',
      retry: 'loop',
      forEach: 'list',
      untilFailure: 'loop',
      untilSuccess: 'loop',
      timeout: 'clock',
      timeBox: 'clock',
      delay: 'clock',
      cooldown: 'clock',
      limit: 'shield',
      uninterruptible: 'shield',
      onHalt: 'shield',
      invert: 'swap',
      forceSuccess: 'tick',
      forceFailure: 'cross',
      scope: 'brackets',
    },
  },
  { title: 'Machines', colour: 'indigo', icons: { machine: 'machine', state: 'state', final: 'final', edge: 'edge' } },
  { title: 'Subtrees', colour: 'slate', icons: { subtree: 'tree', run: 'play' } },
];

/** @param {string} kind */
export function lookOf(kind) {
  const family = families.find(({ icons }) => Object.hasOwn(icons, kind));
  return { family: family ?? families[0], icon: family?.icons[kind] ?? 'selector' };
}
