// How states look. Each has a sign as well as a colour.

import { h } from "../core/dom.js";
import { icon } from "./icons.js";

/** @import { Icon } from "./icons.js" */
/** @typedef {"neutral" | "active" | "good" | "bad" | "warn" | "aside"} Tone */

export const GOAL_STATES = ["waiting", "enabled", "satisfied", "failed", "released"];

/** @type {[Tone, Icon, string[]][]} */
const LOOKS = [
  ["active", "play", ["enabled", "active", "running"]],
  ["good", "check", ["satisfied", "fulfilled", "done", "finished", "well formed", "in step"]],
  ["bad", "cross", ["failed", "unfulfilled", "down"]],
  ["bad", "warning", ["exception", "sanction"]],
  ["warn", "warning", ["not well formed", "warning", "behind", "taking over"]],
  ["warn", "inbox", ["account"]],
  ["aside", "skip", ["released", "withdrawn"]],
];

/**
 * @param {string} state
 * @returns {{ tone: Tone, sign: Icon }}
 */
export function look(state) {
  const [tone = "neutral", sign = "ring"] = LOOKS.find(([, , states]) => states.includes(state)) ?? [];
  return { tone, sign };
}

/**
 * @param {string} state
 * @param {string} [text]
 */
export function badge(state, text = state) {
  const { tone, sign } = look(state);
  return h("span.badge", { "data-tone": tone }, icon(sign), text);
}

/** @param {{ well_formed: boolean }} board */
export const formation = (board) => (board.well_formed ? "well formed" : "not well formed");
