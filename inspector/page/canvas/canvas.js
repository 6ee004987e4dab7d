// Draws the shown tree, and marks on it the selection, problems and search matches.

/** @import { Box, Drawing } from '../layout/drawing.js' */
import { byID, fill, refill, svg } from '../dom.js';
import { blank } from '../layout/drawing.js';
import { layOut } from '../layout/tree.js';
import { entryOf } from '../model/grammar.js';
import { labelOf } from '../model/label.js';
import { isEdge, isState } from '../model/tree.js';
import { on, parentOf, selectedNode, shownTree, state } from '../state.js';
import { cardSize, colourOf, drawCard, knob, looksOf } from './card.js';
import { pathOf } from './link.js';
import { drawMinimap } from './minimap.js';
import { bringIntoView, redrawn, resetView } from './viewport.js';

/** What is on the canvas. */
export const drawn = {
  /** @type {Drawing} */
  drawing: blank(),
  /** @type {Map<number, {box: Box, element: SVGGElement, looks: string}>} by uid */
  cards: new Map(),
};

/**
 * Keeps the element of each card that looks as before, so that typing in a large tree stays quick.
 * @param {Drawing} drawing
 */
function placeCards({ cards, frames }) {
  const before = drawn.cards;
  drawn.cards = new Map(
    cards.map((box) => {
      const frame = box.node.kind === 'state' ? frames.find(({ node }) => node === box.node) : undefined;
      const looks = `${looksOf(box)}${frame?.h}`;
      const old = before.get(box.node.uid);
      const element = old?.looks === looks ? old.element : byID('cards').appendChild(drawCard(box));
      if (frame && element !== old?.element)
        element.append(knob({ action: 'connect', label: '↘', hint: 'Drag to a state to add an edge' }, frame.w, frame.h));
      if (element !== old?.element || box.x !== old.box.x || box.y !== old.box.y)
        element.setAttribute('transform', `translate(${box.x} ${box.y})`);
      return [box.node.uid, { box, element, looks }];
    }),
  );
  for (const [uid, { element }] of before) if (drawn.cards.get(uid)?.element !== element) element.remove();
}

function draw() {
  const root = shownTree()?.root;
  const before = drawn.cards;
  const drawing = root ? layOut(root, { size: cardSize, isFolded: (node) => state.folded.has(node.uid) }) : blank();
  drawn.drawing = drawing;
  placeCards(drawing);
  drawMinimap(drawing);

  fill(
    byID('frames'),
    drawing.frames.map(({ node, x, y, w, h }) =>
      svg('rect', {
        class: `frame ${colourOf(node)}`,
        'data-uid': node.uid,
        'data-kind': node.kind,
        x,
        y,
        width: w,
        height: h,
        rx: 8,
      }),
    ),
  );
  // An edge is a path of its own, so that it can be lit. The other links share one for each style.
  const paths = Map.groupBy(drawing.links, (link) => (isEdge(link.node) && link.style !== 'branch' ? link.node : link.style));
  fill(
    byID('links'),
    [...paths].map(([of, links]) => {
      const attributes = typeof of === 'string' ? { class: of } : { class: `edge ${colourOf(of)}`, 'data-edge': of.uid };
      return svg('path', { ...attributes, d: links.map(pathOf).join('') });
    }),
  );
  byID('empty').hidden = root !== null;

  const steady =
    [state.selected, state.places.get(state.selected)?.parent?.uid ?? 0, root?.uid ?? 0].find(
      (uid) => before.has(uid) && drawn.cards.has(uid),
    ) ?? 0;
  const [was, is] = [before.get(steady)?.box, drawn.cards.get(steady)?.box];
  redrawn(
    { w: drawing.w, h: drawing.h, rootY: drawing.cards[0]?.y ?? 0 },
    was && is ? { x: is.x - was.x, y: is.y - was.y } : { x: 0, y: 0 },
  );
}

/**
 * Returns the card of a node, or of the folded node that hides it.
 * @param {number} uid
 */
function cardFor(uid) {
  let node = state.places.get(uid)?.node;
  while (node && !drawn.cards.has(node.uid)) node = parentOf(node);
  return node && drawn.cards.get(node.uid);
}

/** Lights the edge that is selected, or the edges of the selected state, and dims the others. */
function lightEdges() {
  let around = selectedNode();
  while (around && !isEdge(around) && !isState(around) && around.kind !== 'machine') around = parentOf(around);
  const edges = around && around.kind !== 'machine' ? [around, ...around.children].filter(isEdge) : [];
  const lit = new Set(edges.map(({ uid }) => String(uid)));
  for (const path of byID('links').querySelectorAll('.edge'))
    path.classList.toggle('lit', lit.has(path.getAttribute('data-edge') ?? ''));
}

function mark() {
  lightEdges();
  const problems = Map.groupBy(state.problems, (problem) => cardFor(problem.uid));
  const matches = new Set([...state.matches].map(cardFor));
  for (const [uid, card] of drawn.cards) {
    const {
      box: { node },
      element,
    } = card;
    const own = problems.get(card) ?? [];
    element.classList.toggle('selected', uid === state.selected);
    element.classList.toggle('match', matches.has(card));
    element.classList.toggle(
      'error',
      own.some((problem) => !problem.warning),
    );
    element.classList.toggle('warning', own.length > 0 && own.every((problem) => problem.warning));
    const { title, detail } = labelOf(node);
    const hint = [title, detail, node.note ?? entryOf(node).description, ...own.map((problem) => problem.message)];
    refill(element.children[0], hint, () => [hint.filter(Boolean).join('\n')]);
  }
  byID('canvas').classList.toggle('searching', state.matches.size > 0);
}

export function followSelection() {
  const card = drawn.cards.get(state.selected);
  if (card) bringIntoView(card.box);
}

export function startCanvas() {
  on(['trees', 'view', 'folds'], draw);
  on(['view'], resetView);
  on(['trees', 'view', 'folds', 'marks'], mark);
}
