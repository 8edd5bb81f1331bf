// The system's clock between two readings, and the countdowns that run on it.

import { h } from "./dom.js";

const TICK = 100;
const URGENT = 10_000;

let known = { time: 0, at: 0, running: false };

const now = () => known.time + (known.running ? performance.now() - known.at : 0);

/**
 * @param {number} time
 * @param {boolean} running
 */
export function setClock(time, running) {
  known = { time, at: performance.now(), running };
}

/** Holds the clock while nothing is known of the system. */
export const holdClock = () => setClock(now(), false);

/** @type {Intl.DateTimeFormatOptions} */
const SECONDS = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
export const timeOfDay = new Intl.DateTimeFormat("en-GB", SECONDS).format;
export const exactTime = new Intl.DateTimeFormat("en-GB", { ...SECONDS, fractionalSecondDigits: 3 }).format;

/** @param {number} left Milliseconds. */
function remaining(left) {
  if (left <= 0) return "due";
  if (left < URGENT) return `${(left / 1000).toFixed(1)} s`;
  const seconds = Math.floor(left / 1000);
  const [minutes, hours, days] = [
    Math.floor(seconds / 60),
    Math.floor(seconds / 3600),
    Math.floor(seconds / 86400),
  ];
  if (days) return `${days} d ${hours % 24} h`;
  if (hours) return `${hours} h ${minutes % 60} min ${seconds % 60} s`;
  return minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

/** @param {number | null} deadline */
export function countdown(deadline) {
  if (deadline === null) return h("span.faint", {}, "no deadline");
  return h("span.countdown", { role: "timer", "data-deadline": deadline }, remaining(deadline - now()));
}

setInterval(() => {
  for (const element of document.querySelectorAll("[data-deadline]")) {
    const left = Number(element.getAttribute("data-deadline")) - now();
    const text = element.firstChild;
    if (text && text.nodeValue !== remaining(left)) text.nodeValue = remaining(left);
    element.toggleAttribute("data-urgent", left < URGENT);
  }
}, TICK);
