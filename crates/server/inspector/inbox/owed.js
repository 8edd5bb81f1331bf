// What an agent owes, each with the buttons that settle it.

import { path } from "../core/api.js";
import { perform } from "../core/calls.js";
import { countdown } from "../core/clock.js";
import { h } from "../core/dom.js";
import { named, written } from "../core/terms.js";
import { act } from "../ui/dialog.js";
import { listing } from "../ui/listing.js";
import { aimButton, modalityTag } from "../ui/obligations.js";
import { button, card, code, empty, faint } from "../ui/parts.js";
import { badge } from "../ui/states.js";
import { goalButtons } from "./goals.js";

/** @import { Goal, Obligation } from "../core/wire.js" */

/** @param {string} agent */
export async function owedCard(agent) {
  /** @type {import("../ui/listing.js").Listing<Obligation>} */
  const { items, pager } = await listing("owed", path`agents/${agent}/obligations`, {
    modality: "all",
    limit: 20,
  });
  return card(
    "To do",
    pager,
    items.length
      ? h(
          "ul.rows",
          {},
          items.map((it) => task(agent, it)),
        )
      : empty("Nothing is owed."),
  );
}

/**
 * @param {string} agent
 * @param {Obligation} obligation
 */
function task(agent, obligation) {
  const { number, goal, mission, norm, deadline, modality } = obligation;
  const title = goal?.name ?? (mission ? `Commit to ${mission}` : `Norm ${norm}`);
  return h(
    "li.task",
    { key: number },
    h(
      "div",
      {},
      h("div.notes", {}, h("h3", {}, title), modalityTag(obligation), countdown(deadline)),
      goal && brief(goal),
      h("p", {}, aimButton(obligation)),
    ),
    modality !== "prohibition" && h("div.tools", {}, buttons(agent, obligation)),
  );
}

/** @param {Goal} goal */
const brief = (goal) => [
  goal.description && h("p", {}, goal.description),
  Object.entries(goal.arguments).map(([name, value]) => h("p", {}, code(`${name} = ${written(value)}`))),
  goal.given
    .slice(0, 5)
    .map(({ kind, name, agent, text }) =>
      h("p.notes", {}, badge(kind, name), code(text), faint(`from ${agent}`)),
    ),
];

/**
 * @param {string} agent
 * @param {Obligation} obligation
 */
function buttons(agent, { number, goal, mission, scheme_id }) {
  if (!scheme_id) return null;
  if (goal) return goalButtons(agent, scheme_id, goal, number);
  if (!mission) return null;
  const commit = () =>
    act(perform(agent, { artifact: scheme_id, operation: "commitMission", arguments: [named(mission)] }));
  return button("Commit", commit, { class: "primary", "aria-label": `Commit to ${mission}` });
}
