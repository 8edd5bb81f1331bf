// The panel that answers why. Its answer stays up to date while it is open.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { refreshNow } from "../core/refresh.js";
import { atom } from "../core/terms.js";
import { explanationTree } from "./explanation.js";
import { button, iconButton } from "./parts.js";
import { orProblem } from "./problem.js";

/** @import { Explanation, GoalView } from "../core/wire.js" */
/** @typedef {{ question: string, description?: string, others?: Record<string, string>, about?: string[] }} Asked */

/** @type {Asked | null} */
let asked = null;
/** @type {Element | null} */
let opener = null;
let wantsFocus = false;

/**
 * @param {string} question Empty to let the user type one.
 * @param {Omit<Asked, "question">} [context]
 */
export function askWhy(question, context = {}) {
  if (!document.activeElement?.closest("#why")) opener = document.activeElement;
  asked = { question, ...context };
  wantsFocus = true;
  refreshNow();
}

/**
 * @param {string} scheme
 * @param {GoalView} goal
 */
export function askWhyGoal(scheme, { name, state, description, missions }) {
  /** @param {string} fact */
  const about = (fact) => `${fact}(${atom(scheme)},${atom(name)})`;
  const first =
    state === "waiting" && missions.length
      ? "enabled"
      : ["failed", "released"].includes(state)
        ? state
        : "satisfied";
  const others = Object.fromEntries([first, "enabled", "satisfied"].map((fact) => [fact, about(fact)]));
  askWhy(about(first), { description, others, about: [scheme, name] });
}

/**
 * The goal of this scheme that the panel is about, if any.
 * @param {string} scheme
 */
export const goalInQuestion = (scheme) => (asked?.about?.[0] === scheme ? asked.about[1] : undefined);

/** @param {string} name Of a scheme, a group or an agent. */
export const whyButton = (name) => button("Why?", () => askWhy(atom(name)), { "aria-label": `Why: ${name}` });

export const isWhyOpen = () => asked !== null;

export function closeWhy() {
  if (!asked) return;
  asked = null;
  if (opener instanceof HTMLElement || opener instanceof SVGElement) opener.focus();
  refreshNow();
}

/** Moves the focus to the panel once it has been drawn. */
export function focusWhy() {
  const target = document.querySelector(asked?.question ? "#why" : "#why input");
  if (!wantsFocus || !(target instanceof HTMLElement)) return;
  wantsFocus = false;
  target.focus();
}

export async function whyPanel() {
  const shown = asked;
  if (!shown) return null;
  const { question, ...context } = shown;
  const { description, others = {} } = context;
  const answer = question && (await orProblem(explain(question)));
  /** @param {SubmitEvent & { target: HTMLFormElement }} event */
  const onsubmit = (event) => {
    event.preventDefault();
    asked = { question: String(new FormData(event.target).get("question")).trim() };
    refreshNow();
  };
  const field = {
    name: "question",
    "aria-label": "Question",
    placeholder: "A fact, a scheme, a group or an agent",
    autocomplete: "off",
    spellcheck: "false",
  };
  const variants = Object.entries(others).map(([label, other]) =>
    button(`${label}?`, () => askWhy(other, context), {
      class: "small",
      "aria-pressed": other === question,
    }),
  );
  return h(
    "aside",
    { id: "why", "aria-label": "Why", tabindex: -1 },
    h(
      "header",
      {},
      h("h2", {}, "Why"),
      h("span.faint", {}, "as things stand now"),
      iconButton("cross", "Close", closeWhy),
    ),
    h("form", { onsubmit }, h("input", { ...field, value: question }), h("button.button", {}, "Ask")),
    variants.length > 0 && h("div.tools", {}, variants),
    description && h("p.faint", {}, description),
    answer,
  );
}

/** @param {string} question */
async function explain(question) {
  /** @type {{ explanation: Explanation }} */
  const { explanation } = await get("why", { question });
  return explanationTree(explanation);
}
