// The seam between the two hosts: a request goes to the server, or to a worker that runs the engine under Pyodide.
import { language, say, start } from "./settings.js";

/** @typedef {Record<string, any>} Reply */

/** `loaded` runs from 0 to 1, and `pending` counts the requests that wait. */
export const state = { loaded: start.engine === "server" ? 1 : 0, pending: 0, worksOffline: false, changed: () => {} };

/** @param {string} path @param {object} fields @returns {Promise<Reply>} */
export async function post(path, fields) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(fields) });
    return response.ok ? await response.json() : { error: `${response.status} ${response.statusText}` };
  } catch {
    return { error: say("unreachable") };
  }
}

/** The worker answers in the order in which it was asked. @type {((reply: Reply) => void)[]} */
const waiting = [];
/** @type {Worker | null} */
let worker = null;

/** @param {string} error */
function endWorker(error) {
  // A worker may still report while it is being ended, and that must not reach the next one's requests.
  if (worker) worker.onerror = worker.onmessage = null;
  worker?.terminate();
  worker = null;
  for (const resolve of waiting.splice(0)) resolve({ error });
}

/** Keeping the site for offline use fetches all of it, which must not slow a first answer. */
const BEFORE_KEEPING = 3000;

async function keepForOffline() {
  const registered = await navigator.serviceWorker?.register("offline.js").catch(() => null);
  if (!registered) return;
  await navigator.serviceWorker.ready;
  state.worksOffline = true;
  state.changed();
}

function runningWorker() {
  if (worker) return worker;
  worker = new Worker("worker.js", { type: "module" });
  state.loaded = 0;
  worker.onerror = () => {
    state.loaded = 1;
    endWorker(say("unreachable"));
    state.changed();
  };
  worker.onmessage = ({ data }) => {
    if ("reply" in data) waiting.shift()?.(JSON.parse(data.reply));
    else state.loaded = data.loaded;
    if (data.loaded === 1) setTimeout(keepForOffline, BEFORE_KEEPING);
    state.changed();
  };
  return worker;
}

/** @param {string} action @param {object} fields @returns {Promise<Reply>} */
export async function ask(action, fields) {
  const request = { ...fields, action, lang: language() };
  state.pending += 1;
  state.changed();
  try {
    if (start.engine === "server") return await post("api", request);
    return await new Promise((resolve) => {
      waiting.push(resolve);
      runningWorker().postMessage(JSON.stringify(request));
    });
  } finally {
    state.pending -= 1;
    state.changed();
  }
}

/** Asks, and gives null for a reply that a later request of the same asker has overtaken. */
export function latestOnly() {
  let count = 0;
  return async (/** @type {string} */ action, /** @type {object} */ fields) => {
    const own = ++count;
    const reply = await ask(action, fields);
    return own === count ? reply : null;
  };
}

export function stop() {
  if (start.engine === "server") return post("stop", {});
  endWorker(say("stopped"));
  return runningWorker();
}

if (start.engine === "browser") runningWorker();
