// The pieces that views are made of.

import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { icon } from "./icons.js";

/** @import { Child, Children, Props } from "../core/dom.js" */
/** @import { Icon } from "./icons.js" */

/** @param {number} number */
export const figure = (number) => number.toLocaleString("en");

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * A button that cannot be used keeps the focus, which a `disabled` one would lose.
 * @param {Child} content
 * @param {(() => unknown) | null} action
 * @param {Props} [props]
 */
export const button = (content, action, props = {}) =>
  h(
    "button.button",
    { type: "button", onclick: action && (() => void action()), "aria-disabled": !action, ...props },
    content,
  );

/**
 * @param {Icon} name
 * @param {string} label
 * @param {(() => unknown) | null} action
 * @param {Props} [props]
 */
export const iconButton = (name, label, action, props = {}) =>
  button(icon(name), action, { class: "bare", "aria-label": label, title: label, ...props });

/**
 * @param {string} title
 * @param {Child} tools
 * @param {Children} content
 */
export const card = (title, tools, ...content) =>
  h(
    "section.card",
    { "aria-label": title },
    h("header", {}, h("h2", {}, title), h("div.tools", {}, tools)),
    content,
  );

/**
 * @param {string} title
 * @param {Child} notes
 * @param {Child} [tools]
 */
export const heading = (title, notes, tools) =>
  h("div.heading", {}, h("h1", {}, title), h("div.notes", {}, notes), h("div.tools", {}, tools));

/** @param {string} text */
export const empty = (text) => h("p.empty", {}, text);

/** @param {string} text */
export const code = (text) => h("code", {}, text);

/** @param {string} text */
export const tag = (text) => h("span.tag", {}, text);

/** @param {Children} content */
export const faint = (...content) => h("span.faint", {}, content);

/** @param {string} text For screen readers only. */
export const spoken = (text) => h("span.spoken", {}, text);

/**
 * A link to something in its view.
 * @param {string} view
 * @param {string} name
 * @param {string} [id]
 */
export const link = (view, name, id = name) => h("a", { href: href(view, { name: id }) }, name);

/**
 * Links to the first few of `count`.
 * @param {string} view
 * @param {string[]} names
 * @param {number} [count]
 */
export const links = (view, names, count = names.length) => [
  names.map((name, position) => [position > 0 && ", ", link(view, name)]),
  count > names.length && faint(` and ${figure(count - names.length)} more`),
];

/**
 * @template T
 * @param {T[]} items
 * @param {object} shape
 * @param {(item: T) => string | number} shape.key
 * @param {Record<string, (item: T) => Child>} shape.columns By their headings.
 * @param {string} shape.none What stands for an empty table.
 * @param {(item: T) => Props} [shape.row]
 */
export function table(items, { key, columns, none, row }) {
  if (!items.length) return empty(none);
  const cells = Object.entries(columns);
  const head = h(
    "tr",
    {},
    cells.map(([title]) => h("th", { scope: "col" }, title)),
  );
  const rows = items.map((item) =>
    h(
      "tr",
      { key: key(item), ...row?.(item) },
      cells.map(([, cell]) => h("td", {}, cell(item))),
    ),
  );
  return h("div.table", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, rows)));
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {Props} props
 */
export const select = (choices, props) =>
  h(
    "select",
    props,
    choices.map(([value, label]) => h("option", { key: value, value }, label)),
  );

/**
 * @param {string[]} names
 * @returns {[string, string][]}
 */
export const plain = (names) => names.map((name) => [name, name]);
