// Shows why the server has refused something.

import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { explanationTree, prose } from "./explanation.js";

/** @import { Child } from "../core/dom.js" */

/** @param {unknown} error */
export function problemNote(error) {
  const explanation = error instanceof Problem && error.explanation;
  const text = error instanceof Error ? error.message : String(error);
  return h(
    "div.problem",
    { role: "alert" },
    h("p", {}, prose(text)),
    explanation && explanationTree(explanation),
  );
}

/**
 * Puts a refusal in the place of the part of the page that it concerns.
 * @param {Promise<Child>} part
 * @returns {Promise<Child>}
 */
export const orProblem = (part) =>
  part.catch((error) => {
    if (error instanceof Problem && error.status !== 401) return problemNote(error);
    throw error;
  });
