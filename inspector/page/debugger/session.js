// What outlasts a reload of the page: its name with the game, its breakpoints and its timelines.
// It is stored only while no page holds it, so that a duplicated tab is a page of its own.

import { live } from './live.js';

const key = `debugger 1 ${location.pathname}`;

export const session = {
  page: Math.random().toString(36).slice(2),
  /** The run of the game that was last heard of, and the last hit that was followed. */
  run: -1,
  hit: '',
};

/** @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch {
    // The browser's store is full, or turned off.
  }
}

function store() {
  const { agent, timelines, breakpoints, outlines } = live;
  // A large outline may not fit, and is needed only if the tree has changed meanwhile.
  for (const more of [{}, { outlines }])
    withStorage(() => sessionStorage.setItem(key, JSON.stringify([session, { agent, timelines, breakpoints, ...more }])));
}

export function startSession() {
  withStorage(() => {
    const [was, watched] = JSON.parse(sessionStorage.getItem(key) ?? '[]');
    Object.assign(session, was);
    Object.assign(live, watched);
    sessionStorage.removeItem(key);
  });
  addEventListener('pagehide', store);
  addEventListener('pageshow', () => withStorage(() => sessionStorage.removeItem(key)));
}
