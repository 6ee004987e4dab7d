// Turns the debugger on, with its commands and its part of the toolbar.

import { call, explain } from '../api.js';
import { byID, fill, html, refill } from '../dom.js';
import { commandButton, register } from '../editor/commands.js';
import { icon } from '../icons.js';
import { toast } from '../notice.js';
import { on, state } from '../state.js';
import { startAgent } from './agent.js';
import { startArena } from './arena.js';
import { whole } from './format.js';
import { live, liveID, selectAgent } from './live.js';
import { startOverlay } from './overlay.js';
import { breakpointsTold, poll } from './poll.js';
import { breakpointHere, startPopulation, toggleBreakpoint } from './population.js';
import { scrub, startTimeline, stopScrubbing } from './timeline.js';

/** @param {'pause' | 'resume' | 'step' | 'recount'} order */
async function command(order) {
  if (order === 'resume' || order === 'step') {
    stopScrubbing();
    await breakpointsTold(); // or it might stop at one that was just removed
  }
  return call('command', { order }).catch((error) => toast(`Cannot ${order}: ${explain(error)}.`));
}

function registerDebugCommands() {
  const isLive = () => liveID(state.selected);
  register({
    pause: { title: 'Pause or resume the game', keys: ['P'], run: () => command(live.snapshot?.paused ? 'resume' : 'pause') },
    step: { title: 'Run one frame', keys: ['N'], icon: 'step', run: () => command('step') },
    recount: { title: 'Count runs afresh', keys: ['R'], icon: 'loop', run: () => command('recount') },
    breakAny: { title: 'Break here for any agent', keys: ['B'], enabled: isLive, run: () => toggleBreakpoint(breakpointHere(0)) },
    breakOne: {
      title: 'Break here for this agent',
      keys: ['Shift+B'],
      enabled: () => isLive() && live.agent,
      run: () => toggleBreakpoint(breakpointHere(live.agent)),
    },
    stepBefore: { title: 'Show the step before', keys: [','], run: () => scrub((_, index) => index - 1) },
    stepAfter: { title: 'Show the step after', keys: ['.'], run: () => scrub((_, index) => index + 1) },
  });
}

function startTransport() {
  const pause = commandButton('pause');
  const clock = html('span', { class: 'clock' });
  const agent = html('input', {
    name: 'agent',
    placeholder: 'Agent ID',
    'aria-label': 'Follow the agent with this ID',
    inputmode: 'numeric',
    autocomplete: 'off',
  });
  agent.addEventListener('change', () => {
    if (/^\s*\d{1,9}\s*$/.test(agent.value)) selectAgent(Number(agent.value));
    else toast('An agent’s ID is a whole number: that of its entity.');
    agent.value = '';
    byID('canvas').focus();
  });
  fill(byID('transport'), [pause, commandButton('step', 'Step'), commandButton('recount'), clock, agent]);
  on(['live'], () => {
    const { paused = false, frame = 0, time = 0 } = live.snapshot ?? {};
    document.body.classList.toggle('paused', paused);
    refill(pause, paused, () => [icon(paused ? 'play' : 'pause'), paused ? 'Resume' : 'Pause']);
    clock.textContent = `frame ${whole(frame)} · ${time.toFixed(1)} s`;
  });
}

export function startDebugger() {
  registerDebugCommands();
  startTransport();
  startOverlay();
  startPopulation();
  startAgent();
  startTimeline();
  startArena();
  poll();
}
