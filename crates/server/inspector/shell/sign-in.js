// Asks for a token.

import { h } from "../core/dom.js";
import { refreshNow } from "../core/refresh.js";
import { setToken } from "../core/token.js";
import { code } from "../ui/parts.js";
import { problemNote } from "../ui/problem.js";

export const brand = () => h("span.brand", {}, h("img", { src: "/inspector/icon.svg", alt: "" }), "obligo");

/** Loading the page again also forgets all that the token has shown. */
export function signOut() {
  setToken(null);
  location.replace("/");
}

/** @param {string | null} trouble */
export function signIn(trouble) {
  /** @param {SubmitEvent & { target: HTMLFormElement }} event */
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(String(new FormData(event.target).get("token")).trim());
    refreshNow();
  };
  const field = {
    name: "token",
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autofocus: true,
    autocomplete: "off",
  };
  return h(
    "main.sign-in",
    { key: "sign-in" },
    h(
      "form.card",
      { onsubmit },
      brand(),
      h("h1", {}, "Open the inspector"),
      h(
        "p.faint",
        {},
        "The operator's token is in the link that ",
        code("obligo run --listen"),
        " prints. An agent's token opens its inbox.",
      ),
      h("label.field", {}, "Token", h("input", field)),
      trouble && problemNote(trouble),
      h("button.button.primary", {}, "Open"),
    ),
  );
}
