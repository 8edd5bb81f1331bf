// What has happened, newest first. Choosing an event holds the list, and shows the goal tree as it was then.

import { get, path, Problem } from "../core/api.js";
import { exactTime } from "../core/clock.js";
import { h } from "../core/dom.js";
import { amend, route } from "../core/route.js";
import { GoalTree, goalsOf } from "../tree/goal-tree.js";
import { statesAt } from "../tree/past.js";
import { prose } from "../ui/explanation.js";
import { icon } from "../ui/icons.js";
import { choice, filter, listing } from "../ui/listing.js";
import { button, card, empty, faint, heading } from "../ui/parts.js";
import { orProblem } from "../ui/problem.js";
import { look } from "../ui/states.js";

/** @import { Artifact, Event, Page, System } from "../core/wire.js" */
/** @typedef {import("../ui/listing.js").Listing<Event>} Events */

const NORMS = "obligation,permission,prohibition,sanction";
const REPORTS = "raised,account";
const GOALS = "goal,goal_failed,goal_released";
const USUAL = [NORMS, REPORTS, GOALS].join();

/** @type {[string, string][]} */
const KINDS = [
  [USUAL, "Norms, goals and reports"],
  [NORMS, "Norms"],
  [REPORTS, "Exceptions and accounts"],
  [GOALS, "Goals"],
  ["role_adopted,role_left,mission_committed,mission_left", "Roles and missions"],
  ["print,warning", "Output and warnings"],
  ["all", "Everything"],
];

/** `at` is the chosen event, or `first` or `last` of the page. The list is held below `top`. */
const LIVE = { at: null, top: null, page: null };

const tree = new GoalTree();
/** @type {{ back: (() => void) | null, forward: (() => void) | null }} */
let steps = { back: null, forward: null };
/** @type {string | undefined} The board of the tree, which stays while events of other boards are chosen. */
let lastScheme;

/** @param {"back" | "forward"} direction */
export const stepTimeline = (direction) => route().view === "timeline" && steps[direction]?.();

/** @param {System} system */
export async function timeline(system) {
  const { kind = USUAL, agent, board, search, at, top } = route().params;
  /** @type {Events} */
  const events = await listing(
    "page",
    "timeline",
    {
      kind: kind === "all" ? null : kind,
      agent,
      board,
      search,
      before: top ?? system.last_event + 1,
      limit: 100,
    },
    "before",
  );
  const { items } = events;
  const chosen =
    at === "first"
      ? items[0]
      : at === "last"
        ? items.at(-1)
        : items.find(({ number }) => String(number) === at);
  /** @param {Event} event */
  const choose = ({ number }) => amend({ at: number, top: top ?? system.last_event + 1 });
  steps = {
    back: () => step(events, chosen, 1, choose),
    forward: top ? () => step(events, chosen, -1, choose) : null,
  };

  const resets = Object.keys(LIVE);
  const filters = [
    filter("Search events", "search", resets),
    filter("Agent", "agent", resets),
    filter("Board", "board", resets),
    choice("Kind", "kind", KINDS, resets),
  ];
  const controls = [
    button([icon("left"), "Back"], steps.back, { class: "small", title: "One event back ([)" }),
    button(["Forward", icon("right")], steps.forward, { class: "small", title: "One event forward (])" }),
    button("Live", () => amend(LIVE), { class: "small", "aria-pressed": !top }),
  ];
  const rows = items.map((event) => row(event, event === chosen, choose));
  const list = card(
    "Events",
    controls,
    items.length ? h("ol.events", { "data-arrows": true }, rows) : empty("No event that is kept matches."),
    events.pager,
  );
  if (chosen && String(chosen.number) !== shown) requestAnimationFrame(scrollToChosen);
  shown = String(chosen?.number);
  return h(
    "div.sheet.filling",
    {},
    heading("Timeline", null, filters),
    h("div.timeline", {}, list, await orProblem(treeCard(system, chosen))),
  );
}

let shown = "";
const scrollToChosen = () =>
  document.querySelector(".events [aria-current=true]")?.scrollIntoView({ block: "nearest" });

/**
 * @param {Events} events
 * @param {Event | undefined} chosen
 * @param {1 | -1} offset Down the list, or up.
 * @param {(event: Event) => void} choose
 */
function step({ items, turns }, chosen, offset, choose) {
  // Keys can come faster than the page is drawn, and then only the address knows the last step.
  const { at } = route().params;
  const from = items.find(({ number }) => String(number) === at) ?? chosen;
  const next = items[(from ? items.indexOf(from) : -1) + offset];
  if (next) choose(next);
  else if (offset < 0) amend(turns.back ? { ...turns.back, at: "last" } : LIVE);
  else if (turns.on) amend({ ...turns.on, at: "first" });
}

/**
 * @param {Event} event
 * @param {boolean} isChosen
 * @param {(event: Event) => void} choose
 */
function row(event, isChosen, choose) {
  const { number, time, kind, state, text, board } = event;
  const { tone, sign } = look(
    state ?? { raised: "exception", goal_failed: "failed", goal_released: "released" }[kind] ?? kind,
  );
  return h(
    "li",
    { key: number },
    h(
      "button",
      { type: "button", "aria-current": isChosen, onclick: () => choose(event) },
      h("span.sign", { "data-tone": tone }, icon(sign)),
      h("span.words", {}, prose(text)),
      h("small", {}, [exactTime(time), kind.replace("_", " "), board].filter(Boolean).join(" · ")),
    ),
  );
}

/**
 * @param {System} system
 * @param {Event | undefined} event
 */
async function treeCard(system, event) {
  const scheme = await schemeOf(event);
  if (!scheme) return card("Goals", null, empty("There is no scheme to show."));
  lastScheme = scheme.id;
  const goals = await goalsOf(scheme.id);
  if (!event) return tree.card(`${scheme.name} now`, scheme, goals);
  const past = await statesAt(scheme, goals, system, event.number);
  const title = `${scheme.name} at ${exactTime(event.time)}`;
  if (!past)
    return card(
      title,
      faint("not known"),
      empty("The events since then are no longer kept. Pause a busy system before you step back."),
    );
  return tree.card(title, scheme, goals, {
    past,
    marked: event.board_id === scheme.id ? event.name : undefined,
  });
}

/**
 * The event's board if that is a scheme that still exists, or else any other.
 * @param {Event | undefined} event
 */
async function schemeOf(event) {
  for (const id of [event?.board_id, lastScheme]) {
    /** @type {Artifact | null} */
    const board = id
      ? await get(path`artifacts/${id}`).catch((error) =>
          error instanceof Problem && error.status === 404 ? null : Promise.reject(error),
        )
      : null;
    if (board?.kind === "scheme") return board;
  }
  /** @type {Page<Artifact>} */
  const { items } = await get("schemes", { limit: 1 });
  return items[0];
}
