// The roles of a group, or the missions of a scheme, with who holds them.

import { h } from "../core/dom.js";
import { faint, figure, links, table } from "./parts.js";
import { badge } from "./states.js";

/** @import { Post } from "../core/wire.js" */

/** @param {Post} post */
function bounds({ min, max }) {
  if (max === null) return min ? `at least ${figure(min)}` : "any number";
  return min === max ? figure(min) : `${figure(min)} to ${figure(max)}`;
}

/**
 * @param {"Role" | "Mission"} title
 * @param {Post[]} posts
 */
export const postTable = (title, posts) =>
  table(posts, {
    key: ({ name }) => name,
    none: "The specification has none.",
    columns: {
      [title]: ({ name }) => h("strong", {}, name),
      Agents: ({ agents, count }) => (count ? links("agents", agents, count) : faint("nobody")),
      Needs: (post) => faint(bounds(post)),
      Has: ({ count, min }) => (count < min ? badge("warning", `${figure(count)}, too few`) : figure(count)),
    },
  });
