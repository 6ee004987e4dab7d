// What a press on the canvas means.

import { byID } from '../dom.js';
import { enter, select, toggleFold } from '../model/navigation.js';
import { selectedNode, state } from '../state.js';
import { dragEdge, dragNode } from './drag.js';
import { track } from './gesture.js';
import { pan } from './viewport.js';

/** Opens the selected node: a subtree by showing it, any other by folding or unfolding it. */
export function openSelected() {
  const node = selectedNode();
  if (node?.kind === 'subtree') enter(node);
  else if (node) toggleFold(node);
}

/** @param {PointerEvent} press */
function pressed(press) {
  if (press.button > 1) return;
  const target = /** @type {Element} */ (press.target);
  const holder = target.closest('[data-uid]');
  const node = state.places.get(Number(holder?.getAttribute('data-uid')))?.node;
  const action = target.closest('[data-action]')?.getAttribute('data-action');
  if (press.button === 1 || !node || !holder?.classList.contains('card')) {
    let last = press;
    track(press, {
      click: () => select(node?.uid ?? 0),
      move(event) {
        pan(event.clientX - last.clientX, event.clientY - last.clientY);
        last = event;
      },
    });
    return;
  }
  select(node.uid);
  if (action === 'connect') dragEdge(press, node);
  else dragNode(press, node, { click: action ? openSelected : undefined });
}

export function startPointer() {
  byID('canvas').addEventListener('pointerdown', pressed);
  byID('canvas').addEventListener('dblclick', ({ target }) => {
    if (target instanceof Element && target.closest('.card') && !target.closest('.knob')) openSelected();
  });
}
