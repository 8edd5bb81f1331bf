// Agents: their roles and obligations, and for the operator their beliefs and intentions.

import { get, path, send } from "../core/api.js";
import { h } from "../core/dom.js";
import { amend, href } from "../core/route.js";
import { browse } from "../ui/browse.js";
import { ask } from "../ui/dialog.js";
import { prose } from "../ui/explanation.js";
import { factCard } from "../ui/facts.js";
import { listing } from "../ui/listing.js";
import { obligationTable } from "../ui/obligations.js";
import { button, card, code, counted, empty, faint, heading, link, tag } from "../ui/parts.js";
import { badge } from "../ui/states.js";
import { whyButton } from "../ui/why.js";
import { crashButton } from "./mirrors.js";
import { registerButton } from "./setup.js";

/** @import { Agent, AgentDetail, Grant, Intention, Obligation, Page, System } from "../core/wire.js" */

/** @param {Agent} agent */
export const agentNote = ({ roles, obligations }) =>
  `${roles.map(({ role }) => role).join(", ") || "no role"}${obligations ? ` · owes ${obligations}` : ""}`;

/** @param {System} system */
export const agents = (system) =>
  browse({
    path: "agents",
    noun: "agents",
    none: "There is no agent yet.",
    note: agentNote,
    detail: (name) => (system.caller ? publicDetail(name) : detail(name)),
    tools: !system.caller && registerButton("agents"),
  });

/** @param {Agent} agent */
const notes = ({ outside, mirrored, roles }) => [
  tag(outside ? "outside" : "AgentSpeak"),
  mirrored && tag("mirrored"),
  roles.map(({ role, group }) => faint(`${role} in `, link("groups", group))),
];

/** @param {string} agent */
async function obligationCard(agent) {
  /** @type {import("../ui/listing.js").Listing<Obligation>} */
  const { items, pager } = await listing("owed", "obligations", { agent, limit: 10 });
  return card("Obligations", pager, obligationTable(items, ["Agent"]));
}

/**
 * What one agent may know of another.
 * @param {string} name
 */
async function publicDetail(name) {
  /** @type {Page<Agent>} */
  const { items } = await get("agents", { search: name });
  const agent = items.find((it) => it.name === name);
  return [
    heading(name, agent && notes(agent)),
    await obligationCard(name),
    empty("Only the operator sees an agent's mind."),
  ];
}

/** @param {string} name */
async function detail(name) {
  /** @type {AgentDetail} */
  const agent = await get(path`agents/${name}`);
  const mind = agent.grant
    ? [grantCard(agent.grant)]
    : await Promise.all([intentionCard(name), factCard("Beliefs", path`agents/${name}/beliefs`, true)]);
  const tools = [
    agent.outside && h("a.button", { href: href("inbox", { name }) }, "Inbox"),
    h("a.button", { href: href("messages", { agent: name }) }, "Messages"),
    whyButton(name),
    agent.mirrored && crashButton(name, "Crash…"),
    button("End…", () => end(name), { class: "risky" }),
  ];
  return [
    heading(
      name,
      [notes(agent), agent.backlog > 0 && faint(`${counted(agent.backlog, "item")} to take in`)],
      tools,
    ),
    await obligationCard(name),
    mind,
  ];
}

/** @param {string} name */
async function intentionCard(name) {
  /** @type {import("../ui/listing.js").Listing<Intention>} */
  const { items, pager } = await listing("intentions", path`agents/${name}/intentions`, { limit: 10 });
  const entries = items.map(({ goal, waits, stack }) =>
    h(
      "li",
      {},
      h(
        "div.notes",
        {},
        h("strong", {}, code(goal)),
        badge(waits ? "waiting" : "running"),
        waits && faint(prose(waits)),
      ),
      h(
        "ol.plans",
        {},
        stack.map((plan) => h("li", {}, code(plan))),
      ),
    ),
  );
  return card("Intentions", pager, items.length ? h("ul.rows", {}, entries) : empty("It is doing nothing."));
}

/** @param {Grant} grant */
const grantCard = (grant) =>
  card(
    "Grant",
    null,
    h(
      "dl",
      {},
      Object.entries(grant).map(([what, entries]) => [
        h("dt", {}, what),
        h("dd", {}, entries.join(", ") || faint("none")),
      ]),
    ),
  );

/** @param {string} name */
const end = (name) =>
  ask({
    title: `End ${name}?`,
    text: "It leaves its roles and missions, and all that it knows is lost. This cannot be undone.",
    verb: "End the agent",
    danger: true,
    async action() {
      await send("DELETE", path`agents/${name}`);
      amend({ name: null });
      return `${name} has ended`;
    },
  });
