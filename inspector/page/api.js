const unavailable = 503;

/** The server said no, or nothing. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} action
 * @param {object} request
 * @returns {Promise<any>}
 */
export async function call(action, request = {}) {
  const response = await fetch(`api/${action}`, { method: 'POST', body: JSON.stringify(request) }).catch(() => {
    throw new Refusal(unavailable, 'the server does not answer');
  });
  if (!response.ok) throw new Refusal(response.status, (await response.text()).trim());
  return response.json();
}

/** @param {unknown} error from {@link call}, which may pass by itself */
export const isUnanswered = (error) => error instanceof Refusal && error.status === unavailable;

/** @param {unknown} error from {@link call} */
export const explain = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
