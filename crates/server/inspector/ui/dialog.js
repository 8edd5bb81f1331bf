// Modal dialogs, and actions that report how they went.

import { build, byId, h, patch } from "../core/dom.js";
import { refreshNow } from "../core/refresh.js";
import { button, select } from "./parts.js";
import { problemNote } from "./problem.js";

/** @import { Child, Props } from "../core/dom.js" */
/**
 * @typedef {{ label: string, hint?: string, choices?: [string, string][], lines?: number, optional?: boolean,
 *   props?: Props }} Field
 * @typedef {Promise<string | void>} Outcome Its text is shown for a moment.
 */

const TOAST_TIME = 4000;
const MOST_TOASTS = 3;
let dialogs = 0;

/**
 * @param {string} title
 * @param {(close: () => void) => Child} content
 * @returns {() => void} Draws it anew.
 */
function open(title, content) {
  const id = `dialog-${++dialogs}`;
  const dialog = /** @type {HTMLDialogElement} */ (
    build(h("dialog", { "aria-labelledby": id, onclose: () => dialog.remove() }))
  );
  const draw = () =>
    patch(
      dialog,
      h("h2", { id }, title),
      content(() => dialog.close()),
    );
  draw();
  document.body.append(dialog);
  dialog.showModal();
  return draw;
}

/**
 * @param {string} title
 * @param {Child} content
 */
export function tell(title, content) {
  open(title, (close) => [content, h("footer", {}, button("Close", close, { autofocus: true }))]);
}

/**
 * A form, or with no fields a confirmation. A refusal leaves it open with what was typed.
 * @param {object} form
 * @param {string} form.title
 * @param {Child} [form.text]
 * @param {Field[]} [form.fields]
 * @param {string} form.verb
 * @param {boolean} [form.danger]
 * @param {(...values: string[]) => Outcome} form.action Gets the value of each field.
 */
export function ask({ title, text, fields = [], verb, danger, action }) {
  /** @type {Child} */
  let problem = null;
  let busy = false;
  const draw = open(title, (close) => {
    /** @param {SubmitEvent & { target: HTMLFormElement }} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (busy) return;
      const values = new FormData(event.target).getAll("field").map(String);
      [busy, problem] = [true, null];
      draw();
      await settle(action(...values)).then(close, (error) => (problem = problemNote(error)));
      busy = false;
      draw();
    };
    const submit = h("button.button", { class: danger ? "danger" : "primary", "aria-disabled": busy }, verb);
    return h(
      "form",
      { onsubmit },
      text && h("p", {}, text),
      fields.map(field),
      problem,
      h("footer", {}, button("Cancel", close), submit),
    );
  });
}

/**
 * Waits for something that needed no form.
 * @param {Outcome} outcome
 */
export const act = (outcome) =>
  settle(outcome).catch((error) => tell("That was not done", problemNote(error)));

/** @param {Outcome} outcome */
async function settle(outcome) {
  const text = await outcome.finally(refreshNow);
  if (!text) return;
  const [toast, toasts] = [build(h("p", {}, text)), byId("toasts")];
  toasts.append(toast);
  if (toasts.childElementCount > MOST_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => toast.remove(), TOAST_TIME);
}

/**
 * @param {Field} description
 * @param {number} position
 */
function field({ label, hint, choices, lines, optional, props }, position) {
  const id = `field-${position}`;
  const common = {
    id,
    name: "field",
    required: !optional,
    autocomplete: "off",
    spellcheck: "false",
    "aria-describedby": hint && `${id}-hint`,
    ...props,
  };
  const control = choices
    ? select(choices, common)
    : lines
      ? h("textarea", { ...common, rows: lines })
      : h("input", common);
  return h(
    "div.field",
    {},
    h("label", { for: id }, label),
    control,
    hint && h("small", { id: `${id}-hint` }, hint),
  );
}
