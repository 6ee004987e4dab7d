// The line beneath the canvas: where all the entities are, or why there are no figures, and what the colours mean.

/** @import { Totals } from './types.js' */
import { isRecorded } from '../document/saving.js';
import { byID, fill, html, refill } from '../dom.js';
import { on, state } from '../state.js';
import { endings, whole } from './format.js';
import { live } from './live.js';
import { runsAnother, shownCensus } from './shown.js';

/** @param {Totals} totals */
function account({ here, elsewhere, outside, treeless, calls = 0 }) {
  const { recalled } = live;
  if (recalled) return `After frame ${whole(recalled.frame)}: ${whole(here)} in this tree · runs counted from frame ${whole(recalled.span.first)}`;
  const all = here + elsewhere + outside + treeless;
  const parts = [
    `${whole(here)} in this tree`,
    elsewhere > 0 && `${whole(elsewhere)} in other trees`,
    outside > 0 && `${whole(outside)} ended or yet to start`,
    treeless > 0 && `${whole(treeless)} with no tree`,
  ];
  const dropped = live.snapshot?.dropped?.map(({ event, count }) => `${event} ${whole(count)}`);
  return [
    `${whole(all)} ${all === 1 ? 'entity' : 'entities'}: ${parts.filter(Boolean).join(', ')}`,
    calls > 0 && `called by ${whole(calls)} run ${calls === 1 ? 'node' : 'nodes'}`,
    dropped && `events dropped: ${dropped.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function whyNoFigures() {
  if (!state.document.running) return 'No figures: the game runs no tree of this name.';
  if (live.recalled && !live.recalled.census) return 'No figures: there was no such tree at this frame.';
  if (live.recalled && runsAnother()) return 'No figures: agents ran another version at this frame.';
  if (live.frame === undefined && isRecorded()) return 'No figures: the game ran this version earlier. Choose one of those frames.';
  return runsAnother() ? 'No figures: the game runs another version.' : 'Waiting for the game…';
}

export function startTotals() {
  const totals = html('span', { id: 'totals' });
  const key = [html('span', { class: 'swatch' }, 'agents'), ...endings.map((ending) => html('span', { class: `swatch ${ending}` }, ending))];
  fill(byID('legend'), [totals, ...key]).hidden = false;
  on(['live', 'trees', 'status'], () => {
    const census = shownCensus();
    const text = census ? account(census.totals) : whyNoFigures();
    totals.classList.toggle('another', runsAnother());
    refill(totals, text, () => [text]);
  });
}
