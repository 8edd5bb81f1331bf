// The messages between agents, as a sequence diagram. Time runs down the page.

import { exactTime } from "../core/clock.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { filter, listing } from "../ui/listing.js";
import { card, code, empty, faint, heading, link, spoken } from "../ui/parts.js";
import { orProblem } from "../ui/problem.js";

/** @import { Message } from "../core/wire.js" */

const byName = new Intl.Collator("en", { numeric: true }).compare;

export async function messages() {
  const top = heading(
    "Messages",
    faint("The latest is at the bottom. An answer has a dashed line."),
    filter("Agent", "agent", ["page"]),
  );
  return h("div.sheet.filling", {}, top, await orProblem(sequence()));
}

async function sequence() {
  /** @type {import("../ui/listing.js").Listing<Message>} */
  const { items, pager } = await listing(
    "page",
    "messages",
    { agent: route().params.agent, limit: 20 },
    "before",
  );
  return card(
    "Sequence",
    pager,
    items.length ? diagram(items.toReversed()) : empty("No message that is kept matches."),
  );
}

/** @param {Message[]} sent */
function diagram(sent) {
  const lanes = [...new Set(sent.flatMap(({ from, to }) => [from, to]))].sort(byName);
  return h(
    "div.sequence",
    { tabindex: 0, role: "group", "aria-label": "Sequence diagram" },
    h(
      "div.lanes",
      { style: { "--lanes": lanes.length } },
      h(
        "div.actors",
        {},
        lanes.map((name) => h("span", { key: name, title: name }, link("agents", name))),
      ),
      h(
        "ol",
        {},
        sent.map((message) => arrow(message, lanes)),
      ),
    ),
  );
}

/**
 * @param {Message} message
 * @param {string[]} lanes
 */
function arrow({ number, time, from, to, performative, text, in_reply_to }, lanes) {
  const [start, end] = [lanes.indexOf(from), lanes.indexOf(to)];
  const style = { "--first": Math.min(start, end), "--span": Math.abs(end - start) };
  const props = {
    style,
    "data-way": start === end ? "self" : start < end ? "right" : "left",
    class: in_reply_to !== null && "answer",
  };
  const words = h(
    "span.words",
    { title: `${from} to ${to}: ${performative} ${text}` },
    spoken(`${from} to ${to}: `),
    h("em", {}, performative),
    " ",
    code(text),
  );
  return h("li", { key: number }, h("time", {}, exactTime(time)), h("div.arrow", props, words));
}
