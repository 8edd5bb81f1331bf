// The states that a scheme's goals had at an earlier event, found by undoing the `goal` events since.

import { get, pages } from "../core/api.js";
import { stream } from "../core/stream.js";

/** @import { Artifact, Event, GoalView, Page, System } from "../core/wire.js" */

/**
 * What is known of one scheme: `events`, newest first, are all its `goal` events from `low` on to `high` at least, and
 * `states` are those of a time between the two last. Stepping within that needs no request.
 * @type {{ identity: string, states: Map<string, string>, events: Event[], low: number, high: number } | null}
 */
let known = null;

/**
 * @param {Artifact} scheme
 * @param {GoalView[]} goals As they were read after `system`.
 * @param {System} system
 * @param {number} number The event right after which the states are wanted.
 * @returns {Promise<Map<string, string> | null>} Null if the server no longer has the events since.
 */
export async function statesAt(scheme, goals, system, number) {
  const identity = `${stream.epoch} ${scheme.id}`;
  if (known?.identity !== identity || number > known.high) {
    const states = new Map(goals.map(({ name, state }) => [name, state]));
    known = { identity, states, events: [], low: Infinity, high: system.last_event };
  }
  const history = known;
  if (number + 1 < history.low) {
    if (!(await isKept(number))) return null;
    const older = await eventsBetween(scheme, number, history.low);
    if (!(await isKept(number))) return null;
    history.events = history.events.concat(older);
    history.low = Math.min(number + 1, older.at(-1)?.number ?? Infinity);
  }
  const states = new Map(history.states);
  for (const event of history.events) {
    if (event.number > number && event.name && event.previous) states.set(event.name, event.previous);
  }
  return states;
}

/**
 * Newest first. It may go on below `low`.
 * @param {Artifact} scheme
 * @param {number} low
 * @param {number} high
 */
async function eventsBetween(scheme, low, high) {
  /** @type {Event[]} */
  const events = [];
  const query = { kind: "goal", board: scheme.name, before: Number.isFinite(high) ? high : null };
  for await (const page of pages("timeline", query, "before")) {
    events.push(...page);
    if ((events.at(-1)?.number ?? 0) <= low) break;
  }
  return events.filter(({ board_id }) => board_id === scheme.id);
}

/** @param {number} number */
async function isKept(number) {
  /** @type {Page<Event>} */
  const { items } = await get("timeline", { before: number + 1, limit: 1 });
  return items.length > 0;
}
