// A table of obligations, permissions and prohibitions. A click on one asks why.

import { countdown } from "../core/clock.js";
import { h } from "../core/dom.js";
import { code, faint, link, table, tag } from "./parts.js";
import { askWhy } from "./why.js";

/** @import { Obligation } from "../core/wire.js" */

/** @param {Obligation} obligation */
const explain = ({ question, goal }) => askWhy(question, { description: goal?.description });

/** @param {Obligation} obligation */
export const aimButton = (obligation) =>
  h(
    "button.textual",
    { type: "button", title: "Why?", onclick: () => explain(obligation) },
    code(obligation.aim),
  );

/** @param {Obligation} obligation */
export const modalityTag = ({ modality }) => modality !== "obligation" && [" ", tag(modality)];

/**
 * @param {Obligation[]} obligations
 * @param {string[]} [without] The columns that would say the same in each row.
 * @param {string} [none]
 */
export function obligationTable(obligations, without = [], none = "Nothing is owed.") {
  /** @type {Record<string, (it: Obligation) => import("../core/dom.js").Child>} */
  const columns = {
    Agent: ({ agent }) => (agent ? link("agents", agent) : faint("anyone")),
    Aim: (it) => [aimButton(it), modalityTag(it)],
    Board: (it) =>
      it.scheme_id === it.board_id
        ? link("schemes", it.board, it.board_id)
        : link("artifacts", it.board, it.board_id),
    Norm: ({ norm }) => faint(norm),
    "Due in": ({ deadline }) => countdown(deadline),
  };
  for (const title of without) delete columns[title];
  /** @param {Obligation} it */
  const row = (it) => ({
    class: "clickable",
    /** @param {{ target: Element }} event */
    onclick: ({ target }) => void (target.closest("a, button") || explain(it)),
  });
  return table(obligations, { key: ({ number }) => number, columns, none, row });
}
