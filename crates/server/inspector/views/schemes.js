// Each scheme as its goal tree, with what is owed, its missions and its reports.

import { get, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { GoalTree, goalsOf } from "../tree/goal-tree.js";
import { browse } from "../ui/browse.js";
import { listing } from "../ui/listing.js";
import { obligationTable } from "../ui/obligations.js";
import { card, code, faint, heading, link, links, table, tag } from "../ui/parts.js";
import { postTable } from "../ui/posts.js";
import { badge, formation } from "../ui/states.js";
import { whyButton } from "../ui/why.js";
import { newBoardButton } from "./setup.js";

/** @import { Given, Obligation, Scheme, SchemeDetail, System } from "../core/wire.js" */

const MOST_REPORTS = 50;
const tree = new GoalTree();

/** @param {Scheme} scheme */
const progress = (scheme) =>
  scheme.finished ? "finished" : scheme.well_formed ? "running" : formation(scheme);

/** @param {System} system */
export const schemes = (system) =>
  browse({
    path: "schemes",
    noun: "schemes",
    none: "There is no scheme yet.",
    note: (/** @type {Scheme} */ scheme) => `${scheme.type} · ${progress(scheme)}`,
    detail,
    tools: !system.caller && newBoardButton("scheme"),
  });

/** @param {string} name */
async function detail(name) {
  /** @type {SchemeDetail} */
  const scheme = await get(path`schemes/${name}`);
  /** @type {[import("../core/wire.js").GoalView[], import("../ui/listing.js").Listing<Obligation>]} */
  const [goals, owed] = await Promise.all([
    goalsOf(scheme.id),
    listing("owed", "obligations", { board: scheme.id, limit: 10 }),
  ]);
  const responsible = scheme.groups.length
    ? faint("run by ", links("groups", scheme.groups))
    : faint("no group is responsible for it");
  return [
    heading(scheme.name, [tag(scheme.type), badge(progress(scheme)), responsible], whyButton(scheme.name)),
    await tree.card("Goals", scheme, goals),
    h(
      "div.columns",
      {},
      h(
        "div.stack",
        {},
        card("Obligations", owed.pager, obligationTable(owed.items, ["Board", "Norm"])),
        card("Exceptions and accounts", null, reportTable(scheme.reports)),
      ),
      card("Missions", null, postTable("Mission", scheme.missions)),
    ),
  ];
}

/** @param {Given[]} reports */
const reportTable = (reports) => [
  table(reports.slice(0, MOST_REPORTS), {
    key: ({ name, agent }) => `${name} ${agent}`,
    none: "None is raised or given.",
    columns: {
      Report: ({ kind, name }) => [badge(kind), " ", h("strong", {}, name)],
      By: ({ agent }) => link("agents", agent),
      Arguments: ({ text }) => code(text),
    },
  }),
  reports.length > MOST_REPORTS &&
    h("footer", {}, faint(`The timeline has the other ${reports.length - MOST_REPORTS}.`)),
];
