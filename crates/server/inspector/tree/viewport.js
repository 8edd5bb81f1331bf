// A window on a picture, which scrolls, zooms and can be dragged.

import { build, h } from "../core/dom.js";

const LARGEST = 2.5;
/** A picture that would fit only below the first scale starts out at the second, and scrolls. */
const LEGIBLE = 0.55;
const SCROLLING = 0.8;
export const ZOOM_STEP = 1.25;

export class Viewport {
  element = build(h("div.viewport", { role: "group", "aria-label": "Goal tree" }));
  /** @type {HTMLElement | null} */
  #picture = null;
  #size = { width: 1, height: 1 };
  #scale = 1;
  /** @type {number | null} The least scale while the picture follows the window's size, and null once it is zoomed. */
  #floor = LEGIBLE;

  constructor() {
    const { element } = this;
    new ResizeObserver(() => this.#follow()).observe(element, { box: "border-box" });
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    element.onpointerdown = (event) => {
      const onBox = event.target instanceof Element && event.target.closest("[role=button]");
      if (event.pointerType === "mouse" && !event.button && !onBox)
        element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => {
      if (event.pointerType === "mouse" && element.hasPointerCapture(event.pointerId))
        element.scrollBy(-event.movementX, -event.movementY);
    };
  }

  /**
   * @param {HTMLElement} picture
   * @param {{ width: number, height: number }} size
   */
  show(picture, size) {
    [this.#picture, this.#size, this.#floor, this.#scale] = [picture, size, LEGIBLE, SCROLLING];
    this.element.style.setProperty("--natural-height", `${size.height}px`);
    this.element.replaceChildren(picture);
    this.#follow();
  }

  fit() {
    this.#floor = 0;
    this.#follow();
  }

  /**
   * Keeps in place what is at `x` and `y` of the window.
   * @param {number} factor
   */
  zoom(factor, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2) {
    const { scrollLeft, scrollTop } = this.element;
    const before = this.#scale;
    this.#floor = null;
    this.#resize(Math.min(LARGEST, Math.max(Math.min(this.#fitting(), LEGIBLE), before * factor)));
    const grown = this.#scale / before;
    this.element.scrollTo((scrollLeft + x) * grown - x, (scrollTop + y) * grown - y);
  }

  /**
   * Brings a part of the picture into the window, at a size at which it can be read.
   * @param {Element} part
   */
  reveal(part) {
    if (this.#scale < LEGIBLE) this.zoom(1 / this.#scale);
    const [inner, outer] = [part.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (
      inner.left >= outer.left &&
      inner.right <= outer.right &&
      inner.top >= outer.top &&
      inner.bottom <= outer.bottom
    )
      return;
    this.element.scrollBy(
      (inner.left + inner.right - outer.left - outer.right) / 2,
      (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
    );
  }

  #fitting() {
    const { offsetWidth, offsetHeight } = this.element;
    return Math.min(1, (offsetWidth - 1) / this.#size.width, (offsetHeight - 1) / this.#size.height);
  }

  #follow() {
    if (this.#floor === null || !this.element.offsetWidth) return;
    const fitting = this.#fitting();
    this.#resize(fitting >= this.#floor ? fitting : this.#scale);
  }

  /** @param {number} scale */
  #resize(scale) {
    this.#scale = scale;
    this.#picture?.setAttribute("width", String(this.#size.width * scale));
    this.#picture?.setAttribute("height", String(this.#size.height * scale));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  }
}
