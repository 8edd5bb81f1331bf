// Forms for exceptions and accounts, made from the arguments that the specification gives them.

import { perform } from "../core/calls.js";
import { named } from "../core/terms.js";
import { ask } from "../ui/dialog.js";
import { button } from "../ui/parts.js";
import { TERM_HINT } from "./operations.js";

/** @import { Report } from "../core/wire.js" */

/**
 * @param {string} agent
 * @param {string} scheme
 * @param {Report} report
 * @param {() => Promise<string>} achieve Achieves the goal that asks for the report.
 * @param {string} style
 */
export function reportButton(agent, scheme, report, achieve, style) {
  const [verb, operation] =
    report.kind === "exception" ? ["Raise", "raiseException"] : ["Give", "giveAccount"];
  const fields = report.arguments.flatMap(({ name, arity }) =>
    Array.from({ length: arity }, (_, position) => ({ label: arity > 1 ? `${name} ${position + 1}` : name })),
  );
  /** @param {string[]} values */
  async function action(...values) {
    const terms = report.arguments.map(({ name, arity }) => ({
      functor: name,
      args: values.splice(0, arity).map((term) => ({ term })),
    }));
    const outcome = await perform(agent, {
      artifact: scheme,
      operation,
      arguments: [named(report.name), terms],
    });
    await achieve();
    return outcome;
  }
  const text = `This also achieves the goal. ${fields.length ? TERM_HINT : ""}`;
  return button(
    `${verb} ${report.name}…`,
    () => ask({ title: `${verb} the ${report.kind} ${report.name}`, text, fields, verb, action }),
    { class: style },
  );
}
