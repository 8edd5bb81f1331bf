// Follows the server's events, only to learn that something has changed. A flood is not read at all.

import { respond } from "./api.js";
import { refreshSoon } from "./refresh.js";

/** @import { System } from "./wire.js" */

/** Events a second at which the stream is dropped, and below which it is taken up again. */
const FLOOD = 2000;
const CALM = 500;
const SECOND = 1000;

export const stream = {
  /** @type {"closed" | "open" | "flooded"} */
  state: "closed",
  /** Whether events were missed, and the user has not yet dismissed the notice. */
  missed: false,
  /** Counts the gaps. The server may be another after each, so whatever is cached goes with it. */
  epoch: 0,
};

/** @type {AbortController | null} */
let connection = null;
/** @type {string | null} */
let lastId = null;
let sample = { at: 0, number: 0 };

/**
 * Opens the stream unless it is open, or still floods.
 * @param {System} system
 */
export function follow(system) {
  const now = performance.now();
  if (stream.state === "flooded") {
    if (now - sample.at < SECOND) return;
    const rate = ((system.last_event - sample.number) * SECOND) / (now - sample.at);
    sample = { at: now, number: system.last_event };
    if (rate > CALM) return;
    stream.state = "closed";
  }
  if (connection || document.hidden) return;
  lastId ??= String(system.last_event);
  const own = (connection = new AbortController());
  // However it ends, the next reading of the page finds out why, and opens it again.
  const ended = () => {
    if (connection !== own) return;
    connection = null;
    stream.state = "closed";
    refreshSoon();
  };
  listen(own.signal, lastId).then(ended, ended);
}

/** Closes the stream. It will start again from the present. */
export function unfollow() {
  connection?.abort();
  connection = lastId = null;
  stream.state = "closed";
}

// A browser has only a few connections to a host for all its tabs.
document.addEventListener("visibilitychange", () => document.hidden && unfollow());

/**
 * @param {AbortSignal} signal
 * @param {string} after
 */
async function listen(signal, after) {
  const { body } = await respond("events", { signal, headers: { "Last-Event-ID": after } });
  if (!body) return;
  stream.state = "open";
  refreshSoon();
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  let burst = { start: 0, count: 0 };
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    const now = performance.now();
    if (now - burst.start > SECOND) burst = { start: now, count: 0 };
    burst.count += lines.filter(takeIn).length;
    if (burst.count > FLOOD) {
      sample = { at: now, number: Number(lastId) };
      unfollow();
      stream.state = "flooded";
      return;
    }
  }
}

/**
 * Says whether the line starts an event.
 * @param {string} line
 */
function takeIn(line) {
  const [, field, value = ""] = /^(id|event): ?(.*)/.exec(line) ?? [];
  if (field === "id") lastId = value;
  if (field !== "event") return false;
  if (value === "gap") {
    stream.missed = true;
    stream.epoch += 1;
  }
  refreshSoon();
  return true;
}
