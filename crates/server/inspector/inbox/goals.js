// The goals of an agent's missions, owed or not, and what it can report about them.

import { perform } from "../core/calls.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { named } from "../core/terms.js";
import { goalsOf } from "../tree/goal-tree.js";
import { act, ask } from "../ui/dialog.js";
import { choice } from "../ui/listing.js";
import { button, card, faint, plain, table } from "../ui/parts.js";
import { badge } from "../ui/states.js";
import { askWhyGoal } from "../ui/why.js";
import { reportButton } from "./reports.js";

/** @import { AgentDetail, Goal, GoalView } from "../core/wire.js" */

/**
 * @param {string} agent
 * @param {string} scheme
 * @param {Goal} goal
 * @param {number} [owed] The obligation that this settles. The buttons do nothing once it has ended.
 */
export function goalButtons(agent, scheme, goal, owed) {
  /** @param {string} operation */
  const report = (operation) =>
    perform(agent, { artifact: scheme, operation, arguments: [named(goal.name)], if_owed: owed });
  const size = owed === undefined ? "small" : "";
  const emphasis = owed === undefined ? "small" : "primary";
  const reporting = goal.duty === "raising" || goal.duty === "accounting" ? goal.report : null;
  const lacking = reporting && !goal.given.some((given) => given.agent === agent);
  const verb = goal.duty === "requesting" ? "Request" : "Achieve";
  const achieve = () => report("goalAchieved");
  return [
    reporting && reportButton(agent, scheme, reporting, achieve, lacking ? emphasis : size),
    button(verb, () => act(achieve()), {
      class: lacking ? size : emphasis,
      "aria-label": `${verb} ${goal.name}`,
    }),
    button("Fail", () => act(report("goalFailed")), {
      class: `risky ${size}`,
      "aria-label": `Fail ${goal.name}`,
    }),
  ];
}

/** @param {AgentDetail} agent */
export async function goalCard({ name, missions }) {
  const schemes = [...new Set(missions.map((it) => it.scheme))];
  const scheme = schemes.find((it) => it === route().params.scheme) ?? schemes[0];
  if (!scheme) return null;
  const held = missions.filter((it) => it.scheme === scheme).map(({ mission }) => mission);
  const goals = await goalsOf(scheme);
  const own = goals.filter((goal) => goal.missions.some((mission) => held.includes(mission)));
  const tools = [
    schemes.length > 1 ? choice("Scheme", "scheme", plain(schemes), [], scheme) : faint(`in ${scheme}`),
    changeButton(
      name,
      scheme,
      goals,
      "Release",
      "goalReleased",
      "What waits for the goal goes on without it.",
    ),
    changeButton(
      name,
      scheme,
      goals,
      "Reset",
      "resetGoal",
      "The goal, those below it and those that need it start again.",
    ),
  ];
  const rows = table(own, {
    key: (goal) => goal.name,
    none: "Its missions have no goals.",
    columns: {
      Goal: (goal) =>
        h(
          "button.textual",
          { type: "button", title: "Why?", onclick: () => askWhyGoal(scheme, goal) },
          goal.name,
        ),
      State: ({ state }) => badge(state),
      Report: (goal) => goal.state === "enabled" && h("div.tools", {}, goalButtons(name, scheme, goal)),
    },
  });
  return card("Goals of its missions", tools, rows);
}

/**
 * @param {string} agent
 * @param {string} scheme
 * @param {GoalView[]} goals
 * @param {string} verb
 * @param {string} operation
 * @param {string} text
 */
function changeButton(agent, scheme, goals, verb, operation, text) {
  const open = () =>
    ask({
      title: `${verb} a goal of ${scheme}`,
      text,
      fields: [{ label: "Goal", choices: goals.map(({ name, state }) => [name, `${name} (${state})`]) }],
      verb,
      action: (goal) => perform(agent, { artifact: scheme, operation, arguments: [named(goal)] }),
    });
  return button(`${verb}…`, open, { class: "small" });
}
