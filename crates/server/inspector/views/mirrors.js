// Workers and their clones.

import { path, send } from "../core/api.js";
import { h } from "../core/dom.js";
import { route } from "../core/route.js";
import { ask } from "../ui/dialog.js";
import { filter, listing } from "../ui/listing.js";
import { button, card, counted, faint, heading, link, table } from "../ui/parts.js";
import { badge } from "../ui/states.js";

/** @import { Mirror } from "../core/wire.js" */

export async function mirrors() {
  const { search } = route().params;
  /** @type {import("../ui/listing.js").Listing<Mirror>} */
  const { items, pager } = await listing("page", "mirrors", { search });
  const monitors = [...new Set(items.flatMap((pair) => pair.monitors))];
  const pairs = table(items, {
    key: ({ worker }) => worker,
    none: search ? "No worker's name contains that." : "No agent plays a mirrored role.",
    columns: {
      Worker: ({ worker }) => link("agents", worker),
      Clone: ({ clone }) => clone,
      Acting: ({ acting }) => acting,
      State: state,
      Scheme: ({ worker }) => link("schemes", `pair_${worker}`),
      Monitors: (pair) => faint(pair.monitors.join(", ")),
      Crash: ({ worker, clone }) =>
        h("div.tools", {}, crashButton(worker, "Worker…", "small"), crashButton(clone, "Clone…", "small")),
    },
  });
  return h(
    "div.sheet",
    {},
    heading(
      "Mirrors",
      faint("If a worker dies, its clone carries on in mid-plan."),
      filter("Search workers", "search", ["page"]),
    ),
    card(
      "Workers and clones",
      [monitors.map((name) => crashButton(name, `Crash ${name}…`, "small")), pager],
      pairs,
    ),
  );
}

/** @param {Mirror} pair */
function state({ acting, lag }) {
  if (acting !== "worker") return badge("taking over");
  if (lag === null) return badge("down", "clone is down");
  return lag ? badge("behind", `${counted(lag, "change")} behind`) : badge("in step");
}

/**
 * @param {string} name Of a worker, a clone or a monitor.
 * @param {string} label
 * @param {string} [size]
 */
export function crashButton(name, label, size = "") {
  const action = () => send("POST", path`agents/${name}/crash`).then(() => `${name} has been crashed`);
  const text =
    "This copy's state is destroyed, and its partner restores it. If the partner is down too, the state may be lost.";
  const props = { class: `risky ${size}`, "aria-label": `Crash ${name}` };
  return button(
    label,
    () => ask({ title: `Crash ${name}?`, text, verb: "Crash", danger: true, action }),
    props,
  );
}
