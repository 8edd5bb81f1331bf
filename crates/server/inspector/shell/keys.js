// The keyboard. An element with `data-key` is clicked by that key, and arrows move within a list with `data-arrows`.

import { h } from "../core/dom.js";
import { tell } from "../ui/dialog.js";
import { closeWhy } from "../ui/why.js";
import { stepTimeline } from "../views/timeline.js";

/** @type {[string[], string][]} */
const HELP = [
  [["1", "…", "9"], "Go to a view"],
  [["/"], "Search in the view"],
  [["w"], "Ask why"],
  [["p"], "Pause or resume"],
  [["s"], "Run one round"],
  [["[", "]"], "Step back and forward in the timeline"],
  [["←", "↑", "↓", "→"], "Move among goals, or in a list"],
  [["Enter"], "Show why, on a goal or an obligation"],
  [["+", "-", "0"], "Zoom in, zoom out and fit, in a goal tree"],
  [["Esc"], "Close a dialog or the answer, or leave a field"],
  [["?"], "Show this"],
];

export function showHelp() {
  tell(
    "Keys",
    h(
      "dl.keys",
      {},
      HELP.map(([keys, meaning]) => [
        h(
          "dt",
          {},
          keys.map((key) => h("kbd", {}, key)),
        ),
        h("dd", {}, meaning),
      ]),
    ),
  );
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  if (
    event.defaultPrevented ||
    event.metaKey ||
    (event.ctrlKey !== event.altKey && !event.getModifierState("AltGraph"))
  )
    return;
  if (!(target instanceof Element) || document.querySelector("dialog[open]")) return;
  const typing = target.matches("input, textarea, select");
  if (key === "Escape") {
    if (typing && !target.closest("#why")) find("main")?.focus();
    else closeWhy();
  } else if (!typing && handle(key, target)) event.preventDefault();
}

/**
 * Says whether the key has a meaning here.
 * @param {string} key
 * @param {Element} target
 */
function handle(key, target) {
  const item = target.closest("[data-arrows] > li");
  const shortcut = find(`[data-key="${CSS.escape(key)}"]`);
  if (shortcut) shortcut.click();
  else if (key === "/") find("main input[type=search]")?.focus();
  else if (key === "[" || key === "]") stepTimeline(key === "[" ? "back" : "forward");
  else if (item && key === "ArrowDown") find("a, button", item.nextElementSibling)?.focus();
  else if (item && key === "ArrowUp") find("a, button", item.previousElementSibling)?.focus();
  else return false;
  return true;
}

/**
 * @param {string} selector
 * @param {ParentNode | null} [within]
 * @returns {HTMLElement | null | undefined}
 */
const find = (selector, within = document) => within?.querySelector(selector);
