/** The server was reached, and said no. */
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
  const response = await fetch(`api/${action}`, { method: 'POST', body: JSON.stringify(request) });
  if (!response.ok) throw new Refusal(response.status, (await response.text()).trim());
  return response.json();
}

/** @param {unknown} error from {@link call} */
export const explain = (error) => (error instanceof Refusal ? error.message : 'the server does not answer');

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
