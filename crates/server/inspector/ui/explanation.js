// An explanation as a tree: each statement is caused by those under it.

import { h } from "../core/dom.js";
import { icon } from "./icons.js";

/** @import { Tag } from "../core/dom.js" */
/** @import { Explanation } from "../core/wire.js" */

/** @param {Explanation} explanation */
export const explanationTree = (explanation) => h("ul.explanation", {}, statement(explanation));

/**
 * A text of the server, in which backticks enclose names.
 * @param {string} text
 */
export const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, position) => (position % 2 ? h("code", {}, part) : part));

/**
 * @param {Explanation} explanation
 * @returns {Tag}
 */
function statement({ text, holds, file, line, since, action, alternative, because }) {
  const [tone, sign] = action
    ? ["active", icon("right")]
    : holds === false
      ? ["warn", icon("cross")]
      : ["neutral", icon("dot")];
  const step = since && `step ${since.step}, ${since.operation}`;
  const place = file && h("span.place", { title: file }, `${file.split(/[\\/]/).at(-1)}:${line}`);
  return h(
    "li",
    {},
    h("span.sign", { "data-tone": tone }, sign),
    h(
      "p",
      {},
      alternative && h("em", {}, "or "),
      prose(text),
      place && [" ", place],
      step && h("small", {}, step),
    ),
    !!because?.length && h("ul", {}, because.map(statement)),
  );
}
