import { svg } from './dom.js';

const ring = 'M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11';

/** Strokes on a grid of 16 by 16. */
const paths = {
  sequence: 'M2.5 8h11M9.5 4l4 4-4 4',
  selector: 'M5 5.6a3 3 0 1 1 4.4 2.6C8.5 8.7 8 9.3 8 10.2M8 13.2v.1',
  branch: 'M2 8h4l3-4h5M6 8l3 4h5',
  dice: 'M3 3h10v10H3zM6 6v.1M10 10v.1M10 6v.1M6 10v.1',
  bars: 'M4 13V9M8 13V3M12 13V6',
  eye: 'M1.5 8Q8 0 14.5 8Q8 16 1.5 8zM8 7.3a.7.7 0 1 0 .01 0',
  parallel: 'M2.5 5h10M10 2.5L12.5 5L10 7.5M2.5 11h10M10 8.5l2.5 2.5l-2.5 2.5',
  swap: 'M5 13V3M2.5 5.5L5 3l2.5 2.5M11 3v10M8.5 10.5L11 13l2.5-2.5',
  tick: 'M3 8.5l3.5 3.5L13 4.5',
  cross: 'M4 4l8 8M12 4l-8 8',
  loop: 'M13 8a5 5 0 1 1-1.8-3.8M11.8 1.5v3.2H8.6',
  clock: `${ring}M8 5v3l2 1.5`,
  shield: 'M8 2l5 2v4c0 3-2 5-5 6c-3-1-5-3-5-6V4z',
  brackets: 'M6 3H3.5v10H6M10 3h2.5v10H10',
  play: 'M5 3l8 5l-8 5z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  step: 'M3.5 3.5l6 4.5l-6 4.5zM12.5 3.5v9',
  diamond: 'M8 2l6 6l-6 6l-6-6z',
  bolt: 'M9 2L3.5 9H8l-1 5l5.5-7H8z',
  formula: 'M8.5 2.5c-4-.5-1.5 11.5-6 11M3.5 6.5h4M9.5 8l4 5M13.5 8l-4 5',
  cases: 'M2 8h11.5M5.5 8V3.5h8M5.5 8v4.5h8',
  equal: 'M3.5 6h9M3.5 10h9',
  list: 'M3 4v.1M3 8v.1M3 12v.1M6.5 4H13M6.5 8H13M6.5 12H13',
  bell: 'M3 11.5h10l-1.5-2V6.5a3.5 3.5 0 0 0-7 0v3zM7 14h2',
  machine: 'M2 2.5h5v4H2zM9 9.5h5v4H9zM9.5 4.5h2v3M6.5 11.5h-2v-3',
  state: ring,
  final: `${ring}M8 6.5a1.5 1.5 0 1 0 .01 0`,
  edge: 'M3 3v3a4 4 0 0 0 4 4h6M10 7l3 3l-3 3',
  tree: 'M2 6.5h3.5v3H2zM10.5 2.5H14v3h-3.5zM10.5 10.5H14v3h-3.5zM5.5 8H8M10.5 4H8v8h2.5',
  table: 'M2.5 3h11v10h-11zM2.5 6.5h11M7 3v10',
  undo: 'M3 6h6.5a3.5 3.5 0 0 1 0 7H6M6 3L3 6l3 3',
  redo: 'M13 6H6.5a3.5 3.5 0 0 0 0 7H10M10 3l3 3l-3 3',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  fold: 'M5 2.5L8 6l3-3.5M5 13.5L8 10l3 3.5',
  unfold: 'M5 6l3-3.5L11 6M5 10l3 3.5l3-3.5',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  bin: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9',
  up: 'M8 13V3M4 7l4-4l4 4',
  down: 'M8 3v10M4 9l4 4l4-4',
  download: 'M8 2v8M4.5 7L8 10.5L11.5 7M3 13.5h10',
  panel: 'M2 3h12v10H2zM6 3v10',
  keyboard: 'M1.5 4h13v8h-13zM4.5 6.8v.1M8 6.8v.1M11.5 6.8v.1M5 9.5h6',
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export const glyph = (name) => svg('path', { class: 'glyph', d: paths[name] });

/** @param {IconName} name */
export const icon = (name) => svg('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, glyph(name));
