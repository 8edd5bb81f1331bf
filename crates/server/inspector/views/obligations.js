// What all agents owe, may do and must not do.

import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { choice, filter, listing } from "../ui/listing.js";
import { obligationTable } from "../ui/obligations.js";
import { card, faint, heading } from "../ui/parts.js";
import { orProblem } from "../ui/problem.js";

/** @import { Obligation } from "../core/wire.js" */

/** @type {[string, string][]} */
const MODALITIES = [
  ["obligation", "Obligations"],
  ["permission", "Permissions"],
  ["prohibition", "Prohibitions"],
  ["all", "All three"],
];

export async function obligations() {
  const filters = [
    filter("Agent", "agent", ["page"]),
    filter("Board", "board", ["page"]),
    choice("Modality", "modality", MODALITIES, ["page"]),
  ];
  return h(
    "div.sheet",
    {},
    heading("Obligations", faint("Oldest first. Choose one to see why."), filters),
    await orProblem(active()),
  );
}

async function active() {
  const { agent, board, modality } = route().params;
  /** @type {import("../ui/listing.js").Listing<Obligation>} */
  const { items, pager } = await listing("page", "obligations", { agent, board, modality });
  return card(
    "Active",
    pager,
    obligationTable(
      items,
      [],
      agent || board || modality ? "None matches. Names have to be given in full." : undefined,
    ),
  );
}
