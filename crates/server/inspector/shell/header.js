// What is above every view: the system's state, the operator's controls, the tabs and notices.

import { send } from "../core/api.js";
import { timeOfDay } from "../core/clock.js";
import { h } from "../core/dom.js";
import { refreshNow } from "../core/refresh.js";
import { href } from "../core/route.js";
import { stream } from "../core/stream.js";
import { act } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { button, counted, figure, iconButton, tag } from "../ui/parts.js";
import { askWhy } from "../ui/why.js";
import { showHelp } from "./keys.js";
import { brand, signOut } from "./sign-in.js";
import { switchTheme } from "./theme.js";
import { viewsFor } from "./views.js";

/** @import { System } from "../core/wire.js" */

/** @param {"pause" | "resume" | "step"} what */
const control = (what) => act(send("POST", `system/${what}`).then(() => {}));

/**
 * @param {System} system
 * @param {string} current The name of the view.
 * @param {string | null} outage Why the server cannot be read.
 */
export function header(system, current, outage) {
  const { name, paused, caller, time, rounds, durable } = system;
  const controls = !caller && [
    button(
      [icon(paused ? "play" : "pause"), paused ? "Resume" : "Pause"],
      () => control(paused ? "resume" : "pause"),
      { class: paused && "primary", "data-key": "p" },
    ),
    button([icon("step"), "Step"], () => control("step"), {
      "data-key": "s",
      title: "Pauses, and runs one round",
    }),
  ];
  const tabs = viewsFor(system).map((view, position) =>
    h(
      "a",
      { href: href(view.name), "aria-current": view.name === current && "page", "data-key": position + 1 },
      icon(view.name),
      view.title,
      view.count && h("span.count", {}, figure(view.count(system))),
    ),
  );
  return h(
    "header.top",
    {},
    h("button.skip", { onclick: () => document.querySelector("main")?.focus() }, "Skip to the view"),
    h(
      "div.bar",
      {},
      brand(),
      h("strong.project", {}, name),
      status(system, outage),
      durable && tag("journal"),
      h("span.readout", {}, `${timeOfDay(time)} · ${counted(rounds, "round")}`),
      h(
        "div.tools",
        {},
        controls,
        button("Ask why", () => askWhy(""), { "data-key": "w" }),
        iconButton("theme", "Switch between light and dark", switchTheme),
        iconButton("help", "Keys", showHelp, { "data-key": "?" }),
        h("span.caller", {}, caller ?? "operator"),
        iconButton("leave", "Sign out", signOut),
      ),
    ),
    h("nav.tabs", { "aria-label": "Views" }, tabs),
    outage && notice("bad", `${outage}. This is how things last stood; trying again.`),
    stream.missed &&
      notice(
        "warn",
        "Some events were missed, so the timeline has a gap. All else has been read anew.",
        button("Dismiss", dismiss, { class: "small" }),
      ),
  );
}

/**
 * @param {System} system
 * @param {string | null} outage
 */
function status({ paused }, outage) {
  const states = {
    open: ["good", "Live"],
    flooded: ["active", "Busy: read once a second"],
    closed: ["neutral", "Connecting"],
  };
  const [tone, text] = outage ? ["bad", "Disconnected"] : paused ? ["warn", "Paused"] : states[stream.state];
  return h("span.badge.status", { role: "status", "aria-label": "Connection", "data-tone": tone }, text);
}

/** @type {(tone: string, text: string, tool?: import("../core/dom.js").Child) => import("../core/dom.js").Tag} */
const notice = (tone, text, tool) =>
  h("div.notice", { role: "alert", "data-tone": tone }, icon("warning"), text, tool);

function dismiss() {
  stream.missed = false;
  refreshNow();
}
