// Requests to the server.

import { token } from "./token.js";

/** @import { Explanation, Page } from "./wire.js" */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

const LARGEST_PAGE = 1000;

/** The server has refused a request. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {{ title?: string, detail?: string, explanation?: Explanation }} document
   */
  constructor(status, { title, detail, explanation }) {
    super(detail ?? title ?? `The server answered ${status}`);
    this.status = status;
    this.explanation = explanation;
  }
}

/** The server has not answered, or its run has ended. */
export class Unreachable extends Error {}

/**
 * A path whose inserted names cannot be taken for further segments.
 * @param {TemplateStringsArray} fixed
 * @param {string[]} names
 */
export const path = (fixed, ...names) => String.raw({ raw: fixed }, ...names.map(encodeURIComponent));

/**
 * A query string, without the fields that are empty.
 * @param {Query} query
 */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * The response to a request under `/v1`, unless it is refused.
 * @param {string} route
 * @param {RequestInit} [options]
 */
export async function respond(route, options = {}) {
  const headers = { ...options.headers, Authorization: `Bearer ${token()}` };
  const response = await fetch(`/v1/${route}`, { ...options, headers, cache: "no-store" }).catch(lost);
  if (response.ok) return response;
  const problem = new Problem(response.status, await response.json().catch(() => ({})));
  throw response.status > 501 ? new Unreachable(problem.message) : problem;
}

/** @returns {never} */
function lost() {
  throw new Unreachable("The server does not answer");
}

/**
 * @template T
 * @param {string} route
 * @param {Query} [query]
 * @returns {Promise<T>}
 */
export async function get(route, query = {}) {
  return (await respond(route + queryString(query))).json().catch(lost);
}

/**
 * @template T
 * @param {"POST" | "DELETE"} method
 * @param {string} route
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<T>}
 */
export async function send(method, route, body, headers = {}) {
  const options = {
    method,
    body: JSON.stringify(body),
    headers: { ...headers, "Content-Type": "application/json" },
  };
  return JSON.parse((await (await respond(route, options)).text().catch(lost)) || "null");
}

/**
 * The pages of a list, as large as they come.
 * @template T
 * @param {string} route
 * @param {Query} [query]
 * @param {"after" | "before"} [cursor]
 * @returns {AsyncGenerator<T[]>}
 */
export async function* pages(route, query = {}, cursor = "after") {
  let next = query[cursor];
  do {
    /** @type {Page<T>} */
    const page = await get(route, { ...query, [cursor]: next, limit: LARGEST_PAGE });
    yield page.items;
    next = page.next;
  } while (next !== null);
}

/**
 * All items of a list that only the specification bounds.
 * @template T
 * @param {string} route
 * @returns {Promise<T[]>}
 */
export async function all(route) {
  const items = [];
  for await (const page of pages(route)) items.push(...page);
  return items;
}
