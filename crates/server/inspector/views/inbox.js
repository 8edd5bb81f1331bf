// Where a person plays an outside agent's roles.

import { get, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { goalCard } from "../inbox/goals.js";
import { mailCard } from "../inbox/mail.js";
import { operationCard } from "../inbox/operations.js";
import { owedCard } from "../inbox/owed.js";
import { roleCard } from "../inbox/roles.js";
import { browse } from "../ui/browse.js";
import { faint, heading } from "../ui/parts.js";
import { orProblem } from "../ui/problem.js";
import { whyButton } from "../ui/why.js";
import { agentNote } from "./agents.js";
import { registerButton } from "./setup.js";

/** @import { AgentDetail, System } from "../core/wire.js" */

/** @param {System} system */
export async function inbox({ caller }) {
  if (caller) return h("div.sheet", {}, await detail(caller, true));
  return browse({
    path: "agents",
    query: { outside: true },
    noun: "outside agents",
    none: "Register an outside agent, and play its roles from here.",
    note: agentNote,
    detail: (name) => detail(name, false),
    tools: registerButton("inbox"),
  });
}

/**
 * @param {string} name
 * @param {boolean} isOwn Whether the token is the agent's, so that its grant applies.
 */
async function detail(name, isOwn) {
  /** @type {AgentDetail} */
  const agent = await get(path`agents/${name}`);
  const [owed, goals, operations, mail] = await Promise.all(
    [owedCard(name), goalCard(agent), operationCard(agent), mailCard(name)].map(orProblem),
  );
  return [
    heading(name, faint(isOwn ? "Your inbox" : "You act in this agent's name."), whyButton(name)),
    h(
      "div.columns",
      {},
      h("div.stack", {}, owed, goals),
      h("div.stack", {}, operations, roleCard(agent, isOwn), mail),
    ),
  ];
}
