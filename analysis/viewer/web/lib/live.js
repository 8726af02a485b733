/**
 * @typedef {object} Update What live_data.cpp answers.
 * @property {number} version
 * @property {boolean} running
 * @property {string | null} problem
 * @property {import("viewer/lib/data.js").Page | null} page Null if it has not changed.
 */

const PERIOD_MS = 1000;

/**
 * Asks the server for news until the runs have ended. It goes on trying a server that is silent,
 * since a tunnel may come back.
 * @param {(update: Update) => void} take
 * @param {() => boolean} busy Whether the user is doing something that new data would interrupt.
 */
export async function follow(take, busy) {
  for (let version = 0; ;) {
    /** @type {Update} */
    const update = await fetch(`since/${version}`)
      .then((response) => response.json())
      .catch(() => ({ version, running: true, problem: "the server does not answer", page: null }));
    if (!busy()) {
      version = update.version;
      take(update);
      if (!update.running) {
        return;
      }
    }
    await new Promise((resume) => setTimeout(resume, PERIOD_MS));
  }
}
