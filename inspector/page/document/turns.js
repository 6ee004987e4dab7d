/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Runs one piece of work after the other, so that a look at the disk never mistakes a save for someone else's.
 * @param {() => Promise<unknown>} work
 * @param {(error: unknown) => void} failed
 */
export function inTurn(work, failed) {
  queue = queue.then(work).catch(failed);
  return queue;
}
