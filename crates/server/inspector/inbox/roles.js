// The roles and missions that an agent holds, and forms to take on more.

import { get } from "../core/api.js";
import { perform } from "../core/calls.js";
import { h } from "../core/dom.js";
import { named } from "../core/terms.js";
import { act, ask } from "../ui/dialog.js";
import { button, card, empty, faint, link } from "../ui/parts.js";

/** @import { AgentDetail, Group, Page } from "../core/wire.js" */

/**
 * @param {AgentDetail} agent
 * @param {boolean} isOwn
 */
export function roleCard(agent, isOwn) {
  /** @type {(kind: string, name: string, view: string, board: string, operation: string) => import("../core/dom.js").Tag} */
  const held = (kind, name, view, board, operation) => {
    const leave = () => act(perform(agent.name, { artifact: board, operation, arguments: [named(name)] }));
    return h(
      "li.task",
      { key: `${kind} ${name} ${board}` },
      h("div", {}, h("strong", {}, name), faint(` ${kind} in `, link(view, board))),
      button("Leave", leave, { class: "small", "aria-label": `Leave the ${kind} ${name}` }),
    );
  };
  const rows = [
    ...agent.roles.map(({ role, group }) => held("role", role, "groups", group, "leaveRole")),
    ...agent.missions.map(({ mission, scheme }) =>
      held("mission", mission, "schemes", scheme, "leaveMission"),
    ),
  ];
  const adopt = button("Adopt a role…", () => act(adoptRole(agent, isOwn)), { class: "small" });
  return card(
    "Roles and missions",
    adopt,
    rows.length ? h("ul.rows", {}, rows) : empty("It plays no role yet."),
  );
}

/**
 * Offers the granted roles first, and those that are short of players before others. The operator needs no grant.
 * @param {AgentDetail} agent
 * @param {boolean} isOwn
 */
async function adoptRole({ name, grant }, isOwn) {
  /** @type {Page<Group>} */
  const { items } = await get("groups", { limit: 1000 });
  const offers = items
    .flatMap((group) =>
      group.roles.map((role) => {
        const label = `${role.name} in ${group.name}`;
        const granted = [role.name, label].some((entry) => grant?.roles.includes(entry));
        return {
          group: group.id,
          role: role.name,
          label,
          granted,
          rank: 2 * Number(granted) + Number(role.count < role.min),
        };
      }),
    )
    .filter(({ granted }) => granted || !isOwn)
    .sort((one, other) => other.rank - one.rank);
  if (!offers.length)
    throw new Error(
      isOwn ? "No group has a role that the operator has granted you." : "There is no group with a role yet.",
    );
  ask({
    title: `Adopt a role as ${name}`,
    fields: [{ label: "Role", choices: offers.map(({ label }, position) => [String(position), label]) }],
    verb: "Adopt",
    action(position) {
      const { group, role = "" } = offers[Number(position)] ?? {};
      return perform(name, { artifact: group, operation: "adoptRole", arguments: [named(role)] });
    },
  });
}
