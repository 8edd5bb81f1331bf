// A list to search and pick from, beside what is picked.

import { h } from "../core/dom.js";
import { href, route } from "../core/route.js";
import { filter, listing } from "./listing.js";
import { empty } from "./parts.js";
import { orProblem } from "./problem.js";

/** @import { Query } from "../core/api.js" */
/** @import { Child } from "../core/dom.js" */

/**
 * @template {{ name: string, id?: string }} T
 * @param {object} shape
 * @param {string} shape.path The route of the list.
 * @param {Query} [shape.query]
 * @param {string} shape.noun What it lists, in the plural.
 * @param {string} shape.none What is said if there is none.
 * @param {(item: T) => Child} shape.note The line under a name.
 * @param {(name: string) => Promise<Child>} shape.detail Gets a name or an id.
 * @param {Child} [shape.tools]
 * @param {(page: T[]) => T[]} [shape.order]
 */
export async function browse({ path, query, noun, none, note, detail, tools, order }) {
  const { view, params } = route();
  const { search, page } = params;
  /** @type {import("./listing.js").Listing<T>} */
  const { items: listed, pager } = await listing("page", path, { ...query, search });
  const items = order?.(listed) ?? listed;
  /** @param {T} item */
  const idOf = (item) => item.id ?? item.name;
  const picked = params.name ?? (items[0] && idOf(items[0]));
  const entries = items.map((item) => {
    const name = idOf(item);
    const props = {
      href: href(view, { search, page, name }),
      "aria-current": picked === name || picked === item.name,
    };
    return h("li", { key: name }, h("a", props, h("strong", {}, item.name), h("small", {}, note(item))));
  });
  const list = h(
    "nav.picker",
    { "aria-label": `List of ${noun}` },
    filter(`Search ${noun}`, "search", ["page"]),
    h("ul", { key: `${search} ${page}`, "data-arrows": true }, entries),
    !items.length && search && empty("No name contains that."),
    pager,
    tools && h("div.tools", {}, tools),
  );
  const shown = picked ? await orProblem(detail(picked)) : !search && empty(none);
  return h("div.browse", {}, list, h("div.sheet", { key: picked }, shown));
}
