// Terms, to and from text.

/** @import { Term, Terms } from "./wire.js" */

/**
 * A name as it stands in a question.
 * @param {string} name
 */
export const atom = (name) => (/^[a-z]\w*$/.test(name) ? name : `'${name.replace(/['\\]/g, "\\$&")}'`);

/**
 * What the user has typed. Nothing, or `_`, asks for a result.
 * @param {string} text
 * @returns {Term}
 */
export const typed = (text) => (["", "_"].includes(text.trim()) ? null : { term: text });

/**
 * @param {Term} term
 * @returns {string}
 */
export function written(term) {
  if (term === null) return "_";
  if (typeof term !== "object") return JSON.stringify(term);
  if (Array.isArray(term)) return `[${listed(term)}]`;
  if ("term" in term) return term.term;
  return term.args?.length ? `${term.functor}(${listed(term.args)})` : term.functor;
}

/** @param {Terms} terms */
export const listed = (terms) => terms.map(written).join(", ");

/**
 * @param {string} name
 * @returns {Term}
 */
export const named = (name) => ({ functor: name });
