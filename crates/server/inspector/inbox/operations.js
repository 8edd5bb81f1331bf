// Buttons and forms that call any operation of an artifact, and how the latest calls have gone.

import { get, path } from "../core/api.js";
import { callsOf, perform, withdraw } from "../core/calls.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { typed } from "../core/terms.js";
import { act, ask } from "../ui/dialog.js";
import { prose } from "../ui/explanation.js";
import { choice, filter } from "../ui/listing.js";
import { button, card, code, empty, faint } from "../ui/parts.js";
import { badge } from "../ui/states.js";

/** @import { Artifact, ArtifactDetail, Page } from "../core/wire.js" */

export const TERM_HINT = 'Values are terms, such as 3, halted, "a text" or [1, 2].';

/**
 * The project's own artifacts, then boards, then the tools that every workspace has.
 * @param {Artifact[]} artifacts
 */
export function ownFirst(artifacts) {
  /** @param {Artifact} artifact */
  const rank = ({ kind, type }) => (type.startsWith("cartago.tools.") ? 2 : Number(kind !== "artifact"));
  return artifacts.toSorted((one, other) => rank(one) - rank(other));
}

/** @param {import("../core/wire.js").AgentDetail} detail */
export async function operationCard({ name: agent, waiting }) {
  const { artifact: wanted, find } = route().params;
  /** @type {Page<Artifact>} */
  const page = await get("artifacts", { search: find });
  const items = ownFirst(page.items);
  const chosen = items.find(({ id }) => id === wanted) ?? items[0];
  const tools = [
    (find || page.next !== null) && filter("Search artifacts", "find", []),
    chosen &&
      choice(
        "Artifact",
        "artifact",
        items.map(({ id, name, workspace }) => [id, `${name} in ${workspace}`]),
        [],
        chosen.id,
      ),
  ];
  const buttons = chosen
    ? operationButtons(agent, await get(path`artifacts/${chosen.id}`))
    : empty("There is no such artifact.");
  return card("Operations", tools, buttons, latestCalls(agent, waiting));
}

/**
 * @param {string} agent
 * @param {ArtifactDetail} artifact
 */
export function operationButtons(agent, { id, name, kind, operations }) {
  /** @type {(operation: string, values: string[]) => Promise<string>} */
  const call = (operation, values) =>
    perform(agent, { artifact: id, operation, arguments: values.map(typed) });
  const listed = operations.map((signature) => {
    const [operation = "", ...parameters] = signature
      .split(/[(),]/)
      .map((part) => part.trim())
      .filter(Boolean);
    const form = () =>
      ask({
        title: `${name}.${signature}`,
        text: parameters.length > 0 && `${TERM_HINT} Leave a result empty.`,
        fields: parameters.map((label) => ({ label, optional: true })),
        verb: "Call",
        action: (...values) => call(operation, values),
      });
    const props = { key: signature, class: "small", title: signature };
    // The form also keeps one stray click from destroying a board.
    return parameters.length || kind !== "artifact"
      ? button(`${operation}…`, form, props)
      : button(operation, () => act(call(operation, [])), props);
  });
  const other = () =>
    ask({
      title: `Call an operation of ${name}`,
      fields: [
        { label: "Operation" },
        {
          label: "Arguments",
          hint: `One a line, and _ for a result. ${TERM_HINT}`,
          lines: 3,
          optional: true,
        },
      ],
      verb: "Call",
      action: (operation, lines) =>
        call(
          operation.trim(),
          lines.split("\n").filter((line) => line.trim()),
        ),
    });
  return h("div.operations", {}, listed, button("Other operation…", other, { class: "small other" }));
}

/**
 * @param {string} agent
 * @param {string[]} [waiting]
 */
export function latestCalls(agent, waiting = []) {
  const rows = callsOf(agent, waiting).map((entry) =>
    h(
      "li.task",
      { key: entry.id },
      h(
        "div.notes",
        {},
        badge(entry.state),
        code(entry.text),
        entry.outcome && faint(entry.state === "done" && "gives ", prose(entry.outcome)),
      ),
      entry.state === "waiting" &&
        entry.key &&
        button("Withdraw", () => act(withdraw(entry)), { class: "small" }),
    ),
  );
  return rows.length > 0 && h("ul.rows.calls", { "aria-label": "Latest calls" }, rows);
}
