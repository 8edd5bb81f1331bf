// An outside agent's mailbox, and forms to write and to answer.

import { path, send } from "../core/api.js";
import { timeOfDay } from "../core/clock.js";
import { h } from "../core/dom.js";
import { act, ask } from "../ui/dialog.js";
import { listing } from "../ui/listing.js";
import { button, card, code, empty, faint, plain, tag } from "../ui/parts.js";
import { TERM_HINT } from "./operations.js";

/** @import { Message } from "../core/wire.js" */

const PERFORMATIVES = ["tell", "untell", "achieve", "unachieve", "signal", "askOne", "askAll", "askIf"];
const CONTENT = { label: "Content", hint: TERM_HINT };

/** @param {string} agent */
export async function mailCard(agent) {
  const mailbox = path`agents/${agent}/messages`;
  /** @type {import("../ui/listing.js").Listing<Message>} */
  const { items, pager } = await listing("mail", mailbox, { limit: 10 });
  const last = items.at(-1);
  const clear =
    last &&
    (() => act(send("DELETE", `${mailbox}?through=${last.number}`).then(() => "The messages are removed")));
  const tools = [
    pager,
    clear &&
      button("Clear", clear, { class: "small", title: "Removes the messages up to the last on this page" }),
    button("Write…", () => write(mailbox), { class: "small" }),
  ];
  const rows = items.map((message) =>
    h(
      "li.task",
      { key: message.number },
      h(
        "div",
        {},
        h(
          "p.notes",
          {},
          h("strong", {}, message.from),
          tag(message.performative),
          faint(timeOfDay(message.time)),
        ),
        code(message.text),
      ),
      message.asks && button("Answer…", () => answer(mailbox, message), { class: "small" }),
    ),
  );
  return card("Mail", tools, items.length ? h("ul.rows", {}, rows) : empty("The mailbox is empty."));
}

/**
 * @param {string} mailbox
 * @param {{ to: string, performative: string, answers?: number }} envelope
 * @param {string} term
 */
const post = (mailbox, envelope, term) =>
  send("POST", mailbox, { ...envelope, content: { term } }).then(() => `Sent to ${envelope.to}`);

/** @param {string} mailbox */
const write = (mailbox) =>
  ask({
    title: "Write a message",
    fields: [{ label: "To" }, { label: "Performative", choices: plain(PERFORMATIVES) }, CONTENT],
    verb: "Send",
    action: (to, performative, term) => post(mailbox, { to: to.trim(), performative }, term),
  });

/**
 * @param {string} mailbox
 * @param {Message} question
 */
const answer = (mailbox, { from, text, number }) =>
  ask({
    title: `Answer ${from}`,
    text: code(text),
    fields: [CONTENT],
    verb: "Send",
    action: (term) => post(mailbox, { to: from, performative: "tell", answers: number }, term),
  });
