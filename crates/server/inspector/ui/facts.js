// The beliefs of an agent, or the properties of an artifact.

import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { filter, listing } from "./listing.js";
import { card, empty } from "./parts.js";

/** @import { Fact } from "../core/wire.js" */

/**
 * @param {string} title
 * @param {string} path
 * @param {boolean} searchable
 */
export async function factCard(title, path, searchable) {
  /** @type {import("./listing.js").Listing<Fact>} */
  const { items, pager } = await listing("facts", path, { search: route().params.fact });
  const search = searchable && filter(`Search ${title.toLowerCase()}`, "fact", ["facts"]);
  return card(
    title,
    [search, pager],
    items.length ? h("ul.facts", {}, items.map(fact)) : empty("There are none."),
  );
}

/** @param {Fact} it */
function fact({ text }) {
  const start = annotationsAt(text);
  return h("li", {}, h("code", {}, text.slice(0, start), h("span.faint", {}, text.slice(start))));
}

/**
 * Where the first bracket outside all others and outside quotes is.
 * @param {string} text
 */
function annotationsAt(text) {
  let depth = 0;
  for (const { 0: found, index } of text.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[()[]/g)) {
    if (found === "[" && depth === 0) return index;
    depth += found === "(" ? 1 : found === ")" ? -1 : 0;
  }
  return text.length;
}
