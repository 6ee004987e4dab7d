// Finds nodes in all the document's trees by their kind, name, ID, note or ports.

/** @import { Node } from '../types.js' */
import { followSelection } from '../canvas/canvas.js';
import { byID, inputByID } from '../dom.js';
import { kindTitle } from '../model/label.js';
import { reveal } from '../model/navigation.js';
import { brief } from '../model/value.js';
import { announce, on, state } from '../state.js';

const input = inputByID('search');

/** @param {Node} node */
const textOf = (node) =>
  [
    node.kind,
    kindTitle(node.kind),
    node.name,
    node.calls?.name,
    node.id,
    node.note,
    ...node.ports.flatMap((port) => [port.name, brief(port.value)]),
  ]
    .join(' ')
    .toLowerCase();

function search() {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const nodes = words.length > 0 ? [...state.places.values()].map((place) => place.node) : [];
  state.matches = new Set(nodes.filter((node) => words.every((word) => textOf(node).includes(word))).map((node) => node.uid));
  announce('marks');
}

function count() {
  const place = [...state.matches].indexOf(state.selected) + 1;
  byID('found').textContent =
    input.value.trim() && (place > 0 ? `${place} of ${state.matches.size}` : `${state.matches.size} found`);
}

/** @param {-1 | 1} direction */
function next(direction) {
  const uids = [...state.matches];
  const at = uids.indexOf(state.selected);
  reveal(uids.at(at < 0 ? Math.min(direction, 0) : (at + direction) % uids.length) ?? 0);
  followSelection();
}

export function startSearch() {
  on(['trees'], () => input.value && search());
  on(['marks', 'form'], count);
  input.addEventListener('input', search);
  input.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') next(event.shiftKey ? -1 : 1);
    if (event.key !== 'Escape') return;
    input.value = '';
    search();
  });
}
