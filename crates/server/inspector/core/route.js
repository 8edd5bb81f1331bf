// Where the user is. The fragment has the view, its selection, its filters and its page: `#/agents?name=ann`.

import { queryString } from "./api.js";
import { refreshNow } from "./refresh.js";

/** @import { Query } from "./api.js" */
/** @typedef {Record<string, string | undefined>} Params */

/** @returns {{ view: string, params: Params }} */
export function route() {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * @param {string} view
 * @param {Query} [params]
 */
export const href = (view, params = {}) => `#/${view}${queryString(params)}`;

/**
 * The address of this view with some parameters changed.
 * @param {Query} changes
 */
export function amended(changes) {
  const { view, params } = route();
  return href(view, { ...params, ...changes });
}

/**
 * Changes parameters without a new entry in the browser's history.
 * @param {Query} changes
 */
export function amend(changes) {
  history.replaceState(null, "", amended(changes));
  refreshNow();
}
