// Turns the debugger on, with its commands.

import { register } from '../editor/commands.js';
import { announce, state } from '../state.js';
import { startAgent } from './agent.js';
import { startArena } from './arena.js';
import { toggleBreakpointHere } from './breakpoints.js';
import { isReplay, live } from './live.js';
import { startOverlay } from './overlay.js';
import { poll } from './poll.js';
import { startPopulation } from './population.js';
import { moveFrame, startRecall, togglePlaying } from './recall.js';
import { startSession } from './session.js';
import { liveID, startShown } from './shown.js';
import { scrub, startTimeline } from './timeline.js';
import { startTotals } from './totals.js';
import { give, send, startTransport, togglePause } from './transport.js';

function registerDebugCommands() {
  const isLive = () => live.frame === undefined && liveID(state.selected);
  register({
    pause: { title: 'Pause or resume the game', keys: ['P'], run: () => (isReplay() ? togglePlaying() : togglePause()) },
    step: { title: 'Run one frame', keys: ['N'], icon: 'step', run: () => (isReplay() ? moveFrame(1) : give('step')) },
    recount: { title: 'Count runs afresh', keys: ['R'], icon: 'loop', run: () => isReplay() || send('recount') },
    breakAny: { title: 'Break here for any agent', keys: ['B'], enabled: isLive, run: () => toggleBreakpointHere('') },
    breakOne: {
      title: 'Break here for this agent',
      keys: ['Shift+B'],
      enabled: () => isLive() && live.agent,
      run: () => toggleBreakpointHere(live.agent),
    },
    frameBefore: { title: 'Show the recorded frame before', keys: ['<'], run: () => live.snapshot?.recorded && moveFrame(-1) },
    frameAfter: { title: 'Show the recorded frame after', keys: ['>'], run: () => live.frame !== undefined && moveFrame(1) },
    stepBefore: { title: 'Show the step before', keys: [','], run: () => scrub((_, index) => index - 1) },
    stepAfter: { title: 'Show the step after', keys: ['.'], run: () => scrub((_, index) => index + 1) },
  });
}

export function startDebugger() {
  registerDebugCommands();
  startSession();
  startShown();
  startTransport();
  startRecall();
  startOverlay();
  startTotals();
  startPopulation();
  startAgent();
  startTimeline();
  startArena();
  announce('live');
  poll();
}
