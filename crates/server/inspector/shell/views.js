// The views, in the order of their tabs.

import { agents } from "../views/agents.js";
import { artifacts } from "../views/artifacts.js";
import { groups } from "../views/groups.js";
import { inbox } from "../views/inbox.js";
import { messages } from "../views/messages.js";
import { mirrors } from "../views/mirrors.js";
import { obligations } from "../views/obligations.js";
import { schemes } from "../views/schemes.js";
import { timeline } from "../views/timeline.js";

/** @import { System } from "../core/wire.js" */
/**
 * @typedef {object} View
 * @property {import("../ui/icons.js").Icon} name
 * @property {string} title
 * @property {(system: System) => Promise<import("../core/dom.js").Child>} read Reads what it shows, and describes it.
 * @property {(system: System) => number} [count]
 * @property {boolean} [operatorOnly]
 */

/** @type {View} */
const SCHEMES = { name: "schemes", title: "Schemes", read: schemes };
/** @type {View} */
const INBOX = { name: "inbox", title: "Inbox", read: inbox };

/** @type {View[]} */
const VIEWS = [
  SCHEMES,
  { name: "groups", title: "Groups", read: groups },
  { name: "obligations", title: "Obligations", read: obligations, count: (system) => system.obligations },
  { name: "timeline", title: "Timeline", read: timeline },
  { name: "agents", title: "Agents", read: agents, count: (system) => system.agents },
  { name: "artifacts", title: "Artifacts", read: artifacts },
  { name: "messages", title: "Messages", read: messages, operatorOnly: true },
  { name: "mirrors", title: "Mirrors", read: mirrors, operatorOnly: true },
  INBOX,
];

/** @param {System} system */
export const viewsFor = ({ caller }) => VIEWS.filter(({ operatorOnly }) => !caller || !operatorOnly);

/**
 * @param {System} system
 * @param {string} name
 */
export const viewNamed = (system, name) =>
  viewsFor(system).find((view) => view.name === name) ?? (system.caller ? INBOX : SCHEMES);
