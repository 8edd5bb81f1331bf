// The operator's forms that set an organisation up.

import { all, get, send } from "../core/api.js";
import { perform } from "../core/calls.js";
import { h } from "../core/dom.js";
import { href } from "../core/route.js";
import { named } from "../core/terms.js";
import { linkWith } from "../core/token.js";
import { act, ask, tell } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { button, plain } from "../ui/parts.js";

/** @import { Group, Organisation, Page, Scheme } from "../core/wire.js" */

/** The name under which the operator acts as nobody else. */
export const OPERATOR = "operator";

/** @param {"group" | "scheme"} kind */
export const newBoardButton = (kind) => button([icon("plus"), `New ${kind}`], () => act(newBoard(kind)));

/** @param {"group" | "scheme"} kind */
async function newBoard(kind) {
  /** @type {Organisation[]} */
  const organisations = await all("organisations");
  const types = organisations.flatMap((board) => board[`${kind}_types`].map((type) => ({ board, type })));
  if (!types.length) throw new Error(`No organisation has a type of ${kind}.`);
  ask({
    title: `New ${kind}`,
    fields: [
      { label: "Name" },
      {
        label: "Type",
        choices: types.map(({ board, type }, position) => [String(position), `${type} of ${board.name}`]),
      },
    ],
    verb: "Create",
    async action(name, position) {
      const { board, type = "" } = types[Number(position)] ?? {};
      const operation = kind === "group" ? "createGroup" : "createScheme";
      const outcome = await perform(OPERATOR, {
        artifact: board?.id,
        operation,
        arguments: [named(name), named(type)],
      });
      location.hash = href(`${kind}s`, { name });
      return outcome;
    },
  });
}

/** @param {Group} group */
export const responsibilityButton = (group) => button("Make responsible…", () => act(makeResponsible(group)));

/** @param {Group} group */
async function makeResponsible(group) {
  /** @type {Page<Scheme>} */
  const { items } = await get("schemes", { limit: 1000 });
  const open = items.filter(
    ({ workspace, groups }) => workspace === group.workspace && !groups.includes(group.name),
  );
  if (!open.length) throw new Error("There is no further scheme. Create one under Schemes first.");
  ask({
    title: `Make ${group.name} responsible`,
    text:
      !group.well_formed && "The group is not well formed yet. It will take the scheme on as soon as it is.",
    fields: [{ label: "Scheme", choices: plain(open.map(({ name }) => name)) }],
    verb: "Make responsible",
    action(scheme) {
      const operation = group.well_formed ? "addScheme" : "addSchemeWhenFormationOk";
      return perform(OPERATOR, { artifact: group.id, operation, arguments: [named(scheme)] });
    },
  });
}

/** @param {string} view Where the new agent is then shown. */
export const registerButton = (view) => button([icon("plus"), "Register an agent"], () => register(view));

/** @param {string} view */
function register(view) {
  /** @type {(label: string, hint: string) => import("../ui/dialog.js").Field} */
  const granted = (label, hint) => ({ label, hint, optional: true });
  ask({
    title: "Register an outside agent",
    text: "Its token lets it do what you grant here. Put commas between entries.",
    fields: [
      { label: "Name", hint: "A small letter, then letters, digits or _" },
      granted("Roles", "That it may adopt: ROLE, or ROLE in GROUP"),
      granted("Goals", "That it may send to inner agents: GOAL, or GOAL of AGENT"),
      granted("Questions", "Beliefs that it may ask about: NAME, or NAME of AGENT"),
      granted("Operations", "The operator's that it may call: NAME, or NAME on BOARD"),
    ],
    verb: "Register",
    async action(name, ...lists) {
      const [roles, goals, questions, operations] = lists.map((list) =>
        list
          .split(",")
          .map((it) => it.trim())
          .filter(Boolean),
      );
      /** @type {{ token: string }} */
      const { token } = await send("POST", "agents", {
        name,
        grant: { roles, goals, questions, operations },
      });
      location.hash = href(view, { name });
      // The form has to close first, or it would take the focus back from this.
      setTimeout(() => showToken(name, token));
    },
  });
}

/**
 * @param {string} name
 * @param {string} token
 */
function showToken(name, token) {
  /** @type {(label: string, value: string) => import("../core/dom.js").Tag} */
  const secret = (label, value) =>
    h(
      "label.field",
      {},
      label,
      h("input.secret", {
        readonly: true,
        value,
        onfocus: (/** @type {{ target: HTMLInputElement }} */ { target }) => target.select(),
      }),
    );
  tell(`${name} is registered`, [
    h("p", {}, "Copy its token now: it is not shown again."),
    secret("Token", token),
    secret("Link to its inbox", linkWith(token)),
  ]);
}
