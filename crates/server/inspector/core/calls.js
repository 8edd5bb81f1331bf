// Calls operations in an agent's name, and remembers how the latest have gone.

import { path, send } from "./api.js";
import { refreshNow } from "./refresh.js";
import { listed, written } from "./terms.js";

/** @import { Call, Called } from "./wire.js" */
/**
 * @typedef {{ id: number | string, agent: string, text: string, state: "waiting" | "done" | "failed" | "withdrawn",
 *   outcome: string, key?: string }} Entry
 */

/** Seconds for which the server holds an answer back. Longer would tie up one of the browser's few connections. */
const WAIT = 1;
const BETWEEN_TRIES = 500;
const KEPT = 5;

/** @type {Entry[]} Newest first. */
let entries = [];
let count = 0;

/**
 * This page's calls, and then those that wait but were made elsewhere or before it was loaded.
 * @param {string} agent
 * @param {string[]} waiting The keys that the server has.
 * @returns {Entry[]}
 */
export function callsOf(agent, waiting) {
  const own = entries.filter((entry) => entry.agent === agent);
  // A call whose key has not come yet may be any of them.
  if (own.some(({ state, key }) => state === "waiting" && !key)) return own;
  const others = waiting.filter((key) => !own.some((entry) => entry.key === key));
  return own.concat(
    others.map((key) => ({ id: key, agent, text: `the call ${key}`, state: "waiting", outcome: "", key })),
  );
}

/**
 * Ends when the operation has, or as soon as it is known to wait. It is then followed in `callsOf`.
 * @param {string} agent
 * @param {Call} call
 * @returns {Promise<string>} What has happened, in words.
 */
export async function perform(agent, call) {
  const text = written({ functor: call.operation, args: call.arguments });
  /** @type {Entry} */
  const entry = { id: ++count, agent, text, state: "waiting", outcome: "" };
  entries = [entry, ...entries].filter(({ state }, position) => position < KEPT || state === "waiting");
  await attempt(entry, call);
  if (entry.state !== "waiting") return `${text} is done${entry.outcome && `: ${entry.outcome}`}`;
  // The entry shows a failure that comes later.
  keepWaiting(entry, call)
    .catch(() => {})
    .finally(refreshNow);
  return `${text} is waiting`;
}

/** @param {Entry} entry */
export async function withdraw(entry) {
  await send("DELETE", path`agents/${entry.agent}/operations/${entry.key ?? ""}`);
  Object.assign(entry, { state: "withdrawn", outcome: "" });
  return `${entry.text} is withdrawn`;
}

/**
 * @param {Entry} entry
 * @param {Call} call
 */
async function keepWaiting(entry, call) {
  while (entry.state === "waiting") {
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_TRIES));
    if (entry.state === "waiting") await attempt(entry, call);
  }
}

/**
 * @param {Entry} entry
 * @param {Call} call
 */
async function attempt(entry, call) {
  /** @type {Record<string, string>} */
  const headers = entry.key ? { "Idempotency-Key": entry.key } : {};
  try {
    /** @type {Called} */
    const called = await send(
      "POST",
      path`agents/${entry.agent}/operations`,
      { ...call, wait: WAIT },
      headers,
    );
    if (called.state === "waiting") entry.key = called.key;
    else Object.assign(entry, { state: "done", outcome: listed(called.results) });
  } catch (error) {
    if (entry.state === "waiting")
      Object.assign(entry, { state: "failed", outcome: /** @type {Error} */ (error).message });
    throw error;
  }
}
