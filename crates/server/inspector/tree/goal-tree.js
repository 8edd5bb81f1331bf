// A scheme's goal tree, with each goal in its state. It is painted once, and then only the states change.

import { all, get, path } from "../core/api.js";
import { build, h } from "../core/dom.js";
import { stream } from "../core/stream.js";
import { SHAPES } from "../ui/icons.js";
import { searchField } from "../ui/listing.js";
import { card, figure, iconButton } from "../ui/parts.js";
import { badge, GOAL_STATES, look } from "../ui/states.js";
import { askWhyGoal, goalInQuestion } from "../ui/why.js";
import { extent, paint } from "./paint.js";
import { Viewport, ZOOM_STEP } from "./viewport.js";

/** @import { Artifact, GoalView, Layout, Rect } from "../core/wire.js" */
/** @typedef {{ name: string, rect: Rect, element: SVGElement, goal?: GoalView }} Spot */

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {string} scheme
 * @returns {Promise<GoalView[]>}
 */
export const goalsOf = (scheme) => all(path`schemes/${scheme}/goals`);

export class GoalTree {
  #viewport = new Viewport();
  #painted = "";
  #scheme = "";
  /** @type {Map<string, Spot>} */
  #spots = new Map();
  /** @type {Spot | undefined} The tree's one stop for the Tab key. */
  #current;

  /**
   * @param {string} title
   * @param {Artifact} scheme
   * @param {GoalView[]} goals
   * @param {{ past?: Map<string, string>, marked?: string }} [moment] States other than today's, and a goal to point at.
   */
  async card(title, scheme, goals, { past, marked = goalInQuestion(scheme.name) } = {}) {
    const identity = `${stream.epoch} ${scheme.id}`;
    if (identity !== this.#painted) this.#paint(await get(path`schemes/${scheme.id}/layout`));
    [this.#painted, this.#scheme] = [identity, scheme.name];
    const counts = new Map(GOAL_STATES.map((state) => [state, 0]));
    for (const goal of goals) {
      const state = past?.get(goal.name) ?? goal.state;
      counts.set(state, (counts.get(state) ?? 0) + 1);
      this.#colour(goal, state, goal.name === marked);
    }
    const viewport = this.#viewport;
    const tools = [
      searchField("Find a goal", { onkeydown: (/** @type {KeyboardEvent} */ event) => this.#find(event) }),
      iconButton("minus", "Zoom out", () => viewport.zoom(1 / ZOOM_STEP)),
      iconButton("plus", "Zoom in", () => viewport.zoom(ZOOM_STEP)),
      iconButton("fit", "Fit", () => viewport.fit()),
    ];
    const legend = [...counts].map(([state, count]) => badge(state, `${figure(count)} ${state}`));
    return card(title, tools, viewport.element, h("footer.legend", {}, legend));
  }

  /** @param {Layout} layout */
  #paint(layout) {
    const area = extent(layout);
    const picture = build(paint(layout, area));
    /** @type {NodeListOf<SVGElement>} */
    const elements = picture.querySelectorAll(".box");
    this.#spots.clear();
    layout.nodes.forEach(({ kind, name, rect }, position) => {
      const element = elements[position];
      if (kind !== "goal" || !element) return;
      const spot = { name, rect, element };
      this.#spots.set(name, spot);
      element.onclick = () => this.#explain(spot);
      element.onkeydown = (event) => this.#key(event, spot);
    });
    this.#choose(this.#spots.values().next().value);
    this.#viewport.show(picture, area);
  }

  /**
   * @param {GoalView} goal
   * @param {string} state
   * @param {boolean} marked
   */
  #colour(goal, state, marked) {
    const spot = this.#spots.get(goal.name);
    if (!spot) return;
    spot.goal = goal;
    const { element } = spot;
    if (marked && !element.classList.contains("marked")) this.#viewport.reveal(element);
    element.classList.toggle("marked", marked);
    if (element.dataset.state === state) return;
    const { tone, sign } = look(state);
    Object.assign(element.dataset, { state, tone });
    element.setAttribute("aria-label", `${goal.name}: ${state}`);
    element.querySelector(".mark path")?.setAttribute("d", SHAPES[sign]);
  }

  /** @param {Spot | undefined} spot */
  #choose(spot) {
    this.#current?.element.setAttribute("tabindex", "-1");
    spot?.element.setAttribute("tabindex", "0");
    this.#current = spot;
  }

  /** @param {Spot | undefined} spot */
  #visit(spot) {
    if (!spot) return;
    this.#choose(spot);
    spot.element.focus({ preventScroll: true });
    this.#viewport.reveal(spot.element);
  }

  /** @param {Spot} spot */
  #explain(spot) {
    this.#choose(spot);
    if (spot.goal) askWhyGoal(this.#scheme, spot.goal);
  }

  /**
   * Enter goes to the next goal whose name or state has the text.
   * @param {KeyboardEvent} event
   */
  #find(event) {
    const field = /** @type {HTMLInputElement} */ (event.target);
    field.setCustomValidity("");
    if (event.key !== "Enter") return;
    event.preventDefault();
    const spots = [...this.#spots.values()];
    const start = spots.findIndex((spot) => spot === this.#current) + 1;
    const text = field.value.trim().toLowerCase();
    const found = [...spots.slice(start), ...spots.slice(0, start)].find(
      ({ name, element }) => name.toLowerCase().includes(text) || element.dataset.state === text,
    );
    if (!found) field.setCustomValidity("No goal has that name or state.");
    field.reportValidity();
    this.#visit(found);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Spot} spot
   */
  #key(event, spot) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const direction = DIRECTIONS[key];
    if (direction) this.#visit(nearest(spot, [...this.#spots.values()], direction));
    else if (key === "Enter" || key === " ") this.#explain(spot);
    else if (key === "+" || key === "=") this.#viewport.zoom(ZOOM_STEP);
    else if (key === "-") this.#viewport.zoom(1 / ZOOM_STEP);
    else if (key === "0") this.#viewport.fit();
    else return;
    event.preventDefault();
  }
}

/**
 * The closest goal in a direction, counting a step aside as more than one ahead.
 * @param {Spot} from
 * @param {Spot[]} spots
 * @param {[number, number]} direction
 */
function nearest(from, spots, [right, down]) {
  let [best, least] = [from, Infinity];
  for (const spot of spots) {
    const [x, y] = [spot.rect.x - from.rect.x, spot.rect.y - from.rect.y];
    const ahead = x * right + y * down;
    const distance = ahead + 3 * Math.abs(x * down + y * right);
    if (ahead > 0 && distance < least) [best, least] = [spot, distance];
  }
  return best;
}
