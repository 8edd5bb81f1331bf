// Groups, their roles and their players.

import { get, path } from "../core/api.js";
import { browse } from "../ui/browse.js";
import { listing } from "../ui/listing.js";
import { card, faint, heading, link, links, table, tag } from "../ui/parts.js";
import { postTable } from "../ui/posts.js";
import { badge, formation } from "../ui/states.js";
import { whyButton } from "../ui/why.js";
import { newBoardButton, responsibilityButton } from "./setup.js";

/** @import { Group, Player, System } from "../core/wire.js" */

/** @param {System} system */
export const groups = (system) =>
  browse({
    path: "groups",
    noun: "groups",
    none: "There is no group yet.",
    note: (/** @type {Group} */ group) => `${group.type} · ${formation(group)}`,
    detail: (name) => detail(name, system),
    tools: !system.caller && newBoardButton("group"),
  });

/**
 * @param {string} name
 * @param {System} system
 */
async function detail(name, system) {
  /** @type {[Group, import("../ui/listing.js").Listing<Player>]} */
  const [group, players] = await Promise.all([
    get(path`groups/${name}`),
    listing("players", path`groups/${name}/players`),
  ]);
  const notes = [
    tag(group.type),
    badge(formation(group)),
    group.parent && faint("part of ", link("groups", group.parent)),
    group.scheme_count > 0 && faint("responsible for ", links("schemes", group.schemes, group.scheme_count)),
  ];
  const playerTable = table(players.items, {
    key: ({ agent, role }) => `${agent} ${role}`,
    none: "Nobody has adopted a role.",
    columns: { Agent: ({ agent }) => link("agents", agent), Role: ({ role }) => role },
  });
  return [
    heading(group.name, notes, [!system.caller && responsibilityButton(group), whyButton(group.name)]),
    card("Roles", null, postTable("Role", group.roles)),
    card("Players", players.pager, playerTable),
  ];
}
