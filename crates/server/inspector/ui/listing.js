// A paged and filtered list, whose page and filters are in the address.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { amend, route } from "../core/route.js";
import { icon } from "./icons.js";
import { iconButton, select } from "./parts.js";

/** @import { Query } from "../core/api.js" */
/** @import { Page } from "../core/wire.js" */

const TYPING = 150;

/**
 * The server only says where the next page starts, so the parameter `name` has the starts of all pages up to this one.
 * @template T
 * @param {string} name
 * @param {string} path
 * @param {Query} [query]
 * @param {"after" | "before"} [cursor]
 */
export async function listing(name, path, query = {}, cursor = "after") {
  const starts = route().params[name]?.split(",") ?? [];
  /** @type {Page<T>} */
  const { items, next } = await get(path, { limit: 50, ...query, [cursor]: starts.at(-1) ?? query[cursor] });
  /** The parameters of the neighbouring pages. */
  const turns = {
    back: starts.length ? { [name]: starts.slice(0, -1).join(",") } : null,
    on: next === null ? null : { [name]: [...starts, next].join(",") },
  };
  const { back, on } = turns;
  const [backLabel, onLabel] =
    cursor === "after" ? ["Previous page", "Next page"] : ["Newer page", "Older page"];
  const pager =
    (back || on) &&
    h(
      "div.pager",
      {},
      h("span.faint", {}, `Page ${starts.length + 1}`),
      iconButton("left", backLabel, back && (() => amend(back))),
      iconButton("right", onLabel, on && (() => amend(on))),
    );
  return { items, pager, turns };
}

/**
 * @template T
 * @typedef {Awaited<ReturnType<typeof listing<T>>>} Listing
 */

/**
 * A field for the parameter `name`.
 * @param {string} label
 * @param {string} name
 * @param {string[]} resets The parameters that make no sense with another filter.
 */
export function filter(label, name, resets) {
  const { view, params } = route();
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => {
    const text = target.value;
    setTimeout(
      () => target.value === text && route().view === view && change(name, text.trim(), resets),
      TYPING,
    );
  };
  return searchField(label, { value: params[name] ?? "", oninput });
}

/**
 * @param {string} label
 * @param {import("../core/dom.js").Props} props
 */
export const searchField = (label, props) =>
  h(
    "label.search",
    {},
    icon("search"),
    h("input", { type: "search", "aria-label": label, placeholder: label, spellcheck: "false", ...props }),
  );

/**
 * A menu for the parameter `name`.
 * @param {string} label
 * @param {string} name
 * @param {[value: string, label: string][]} choices
 * @param {string[]} resets
 * @param {string} [value]
 */
export function choice(label, name, choices, resets, value = route().params[name] ?? choices[0]?.[0]) {
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => change(name, target.value, resets);
  return select(choices, { "aria-label": label, value, onchange });
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string[]} resets
 */
const change = (name, value, resets) =>
  amend({ ...Object.fromEntries(resets.map((it) => [it, null])), [name]: value });
