// Reads the system and the visible view, and draws the page.

import { get, Problem, Unreachable } from "./core/api.js";
import { holdClock, setClock } from "./core/clock.js";
import { byId, h, patch } from "./core/dom.js";
import { refreshNow, startRefreshing } from "./core/refresh.js";
import { href, route } from "./core/route.js";
import { follow, unfollow } from "./core/stream.js";
import { setToken, takeTokenFromLink, token } from "./core/token.js";
import { header } from "./shell/header.js";
import { onKey } from "./shell/keys.js";
import { signIn } from "./shell/sign-in.js";
import { applyTheme } from "./shell/theme.js";
import { viewNamed } from "./shell/views.js";
import { orProblem } from "./ui/problem.js";
import { focusWhy, isWhyOpen, whyPanel } from "./ui/why.js";

/** @import { Child } from "./core/dom.js" */
/** @import { System } from "./core/wire.js" */

const page = byId("page");

/** @type {{ system: System, view: string, content: Child, why: Child } | null} The last reading. */
let last = null;
/** @type {string | null} Why the last token was dropped. */
let refusal = null;

async function refresh() {
  if (!token()) return patch(page, signIn(refusal));
  try {
    await read();
    draw(null);
  } catch (error) {
    if (!(error instanceof Problem || error instanceof Unreachable)) throw error;
    if (error instanceof Problem && error.status === 401) {
      [last, refusal] = [null, "The server does not know that token."];
      setToken(null);
      unfollow();
    }
    holdClock();
    draw(error.message);
  }
}

async function read() {
  /** @type {System} */
  const system = await get("system");
  setClock(system.time, !system.paused);
  follow(system);
  const view = viewNamed(system, route().view);
  if (route().view !== view.name) history.replaceState(null, "", href(view.name));
  const [content, why] = await Promise.all([orProblem(view.read(system)), whyPanel()]);
  last = { system, view: view.name, content, why };
  document.title = `${view.title} · ${system.name} · obligo`;
}

/** @param {string | null} outage */
function draw(outage) {
  if (!last) return patch(page, signIn(token() ? outage : refusal));
  const { system, view, content, why } = last;
  patch(
    page,
    header(system, view, outage),
    h(
      "div.body",
      { class: outage && "stale" },
      h("main", { key: view, tabindex: -1 }, content),
      isWhyOpen() && why,
    ),
  );
  focusWhy();
}

takeTokenFromLink();
applyTheme();
addEventListener("hashchange", () => (takeTokenFromLink() ? location.reload() : refreshNow()));
addEventListener("keydown", onKey);
startRefreshing(refresh);
