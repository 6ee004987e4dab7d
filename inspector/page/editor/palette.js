// The list of what can be added: the catalogue's leaves, the built-in kinds and the document's subtrees.

/** @import { Entry, Node } from '../types.js' */
import { followSelection } from '../canvas/canvas.js';
import { dragNode } from '../canvas/drag.js';
import { byID, fill, html, inputByID } from '../dom.js';
import { families, lookOf } from '../families.js';
import { icon } from '../icons.js';
import { place } from '../model/edits.js';
import { callEntries, entryOf, newNode } from '../model/grammar.js';
import { kindTitle, labelOf } from '../model/label.js';
import { fits, spotNear } from '../model/placing.js';
import { toast } from '../notice.js';
import { on, selectedNode, shownTree, state } from '../state.js';
import { focusForm } from './panel.js';

const filter = inputByID('filter');
/** Whether the next pick goes around the selected node. */
let wrapping = false;
/** The entry that Enter picks. */
let cursor = 0;

/** @param {Entry} entry */
const titleOf = (entry) => entry.name ?? kindTitle(entry.kind);

/** @param {string} text */
const squash = (text) => text.toLowerCase().replaceAll(' ', '');

function entries() {
  const { kinds, leaves } = state.setup;
  const named = new Set(['task', 'condition', 'action']);
  // Without a catalogue, a leaf is added by its kind and then named in the form.
  const offered = kinds.filter((k) => (k.registered ? leaves.length === 0 && named.has(k.kind) : k.kind !== 'subtree'));
  const wanted = squash(filter.value);
  const found = [...leaves, ...callEntries(), ...offered].filter(
    (e) => squash(titleOf(e)).includes(wanted) && (!wrapping || e.maxChildren > 0),
  );
  /** @param {Entry} entry */
  const rank = (entry) =>
    wanted ? squash(titleOf(entry)).indexOf(wanted) * 100 + titleOf(entry).length : families.indexOf(lookOf(entry.kind).family);
  return found.sort((a, b) => rank(a) - rank(b));
}

/**
 * Adds a node at the selection, or says why it cannot go there.
 * @param {Node} node
 * @param {boolean} around
 */
export function add(node, around = false) {
  const near = selectedNode() ?? shownTree()?.root ?? undefined;
  const spot = around ? { relation: /** @type {const} */ ('around'), target: near } : spotNear(node, near);
  if (spot && fits(node, spot)) {
    place(node, spot);
    followSelection();
  } else {
    toast(`There is no room for ${labelOf(node).title} ${around ? 'around' : 'at'} ${near ? labelOf(near).title : 'the root'}.`);
  }
}

/**
 * @param {Entry} entry
 * @param {boolean} around
 */
function pick(entry, around) {
  const node = newNode(entry);
  add(node, around || wrapping);
  finish(node);
}

/** @param {Node} node whose name or expression is what is typed next, if the palette gave it none */
function finish(node) {
  close();
  const { named, name } = entryOf(node);
  if (selectedNode() === node && ((named && !name) || node.kind === 'expr')) focusForm();
}

/**
 * @param {PointerEvent} press
 * @param {Entry} entry
 */
function pressed(press, entry) {
  const node = newNode(entry);
  if (press.button === 0) dragNode(press, node, { click: () => pick(entry, press.shiftKey), dropped: () => finish(node) });
}

function close() {
  filter.value = '';
  wrapping = false;
  byID('canvas').focus();
  render();
}

/** @param {boolean} around */
export function openPalette(around) {
  wrapping = around;
  document.body.classList.remove('no-palette');
  filter.focus();
  render();
}

function render() {
  filter.placeholder = wrapping ? 'Wrap in…' : 'Add a node…';
  const list = entries();
  cursor = Math.max(0, Math.min(cursor, list.length - 1));
  const rows = list.flatMap((entry, i) => {
    const look = lookOf(entry.kind);
    const startsFamily = !filter.value && (i === 0 || lookOf(list[i - 1].kind).family !== look.family);
    const row = html(
      'div',
      {
        class: `entry ${look.family.colour}`,
        role: 'option',
        'aria-selected': String(i === cursor),
        'data-entry': entry.name ?? entry.kind,
        title: entry.description,
        onpointerdown: (press) => pressed(press, entry),
        onmousedown: (event) => event.preventDefault(), // the filter keeps the focus, and so its mode
      },
      icon(look.icon),
      html('span', {}, titleOf(entry)),
    );
    return [startsFamily && html('h3', {}, look.family.title), row];
  });
  fill(byID('entries'), list.length > 0 ? rows : [html('p', { class: 'hint' }, 'Nothing has that name.')]);
}

export function startPalette() {
  on(['setup', 'view', 'trees'], render);
  filter.addEventListener('blur', () => {
    if (!wrapping) return;
    wrapping = false;
    render();
  });
  filter.addEventListener('input', () => {
    cursor = 0;
    render();
  });
  filter.addEventListener('keydown', (event) => {
    const entry = entries()[cursor];
    if (event.key === 'Enter' && entry) pick(entry, event.shiftKey);
    else if (event.key === 'Escape') close();
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') cursor += event.key === 'ArrowDown' ? 1 : -1;
    else return;
    event.preventDefault();
    render();
    if (document.activeElement === filter)
      byID('entries').querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  });
}
