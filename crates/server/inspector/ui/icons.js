// Line icons on a grid of 16 by 16.

import { h } from "../core/dom.js";

/** @type {(x: number, y: number, r: number) => string} */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

export const SHAPES = {
  schemes: "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8M10.5 4H8v8h2.5",
  groups: `${circle(6, 5, 2.5)}M1.5 14a4.5 4.5 0 0 1 9 0M10.5 2.7a2.5 2.5 0 0 1 0 4.6M12.3 10.1a4.5 4.5 0 0 1 2.2 3.9`,
  obligations: `${circle(8, 9, 5.5)}M8 6v3l2 1.5M6.5 1.2h3`,
  timeline: "M2 8a6 6 0 1 0 1.8-4.3L2 5.5M2 2v3.5h3.5M8 5v3l2.3 1.3",
  agents: `${circle(8, 5, 3)}M2.5 14.5a5.5 4.5 0 0 1 11 0`,
  artifacts: "M8 1.5l6 3.2v6.6l-6 3.2-6-3.2V4.7zM2 4.7L8 8l6-3.3M8 8v6.5",
  messages: "M2 5h11M10.5 2.5L13 5l-2.5 2.5M14 11H3M5.5 8.5L3 11l2.5 2.5",
  mirrors: "M6 6h8v8H6zM10 3.5V2H2v8h1.5",
  inbox: "M1.5 9L4 3h8l2.5 6v4.5h-13zM1.5 9H5l1 2h4l1-2h3.5",
  pause: "M5.5 3v10M10.5 3v10",
  step: "M3.5 3l6.5 5-6.5 5zM13 3v10",
  search: `${circle(7, 7, 4.5)}M10.5 10.5L14 14`,
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  left: "M10 3.5L5.5 8l4.5 4.5",
  right: "M6 3.5L10.5 8 6 12.5",
  theme: "M13.8 9.5A6 6 0 1 1 6.5 2.2a5 5 0 0 0 7.3 7.3z",
  help: `${circle(8, 8, 6.5)}M6.1 6.3a2 2 0 1 1 2.8 1.8c-.6.3-.9.6-.9 1.2M8 11.5v.01`,
  leave: "M6 2H2.5v12H6M6.5 8H14M11 5l3 3-3 3",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  dot: circle(8, 8, 1.2),
  ring: circle(8, 8, 3.5),
  play: "M5 3l8 5-8 5z",
  check: "M3 8.5l3.5 3.5L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  skip: "M3.5 4l4 4-4 4M8.5 4l4 4-4 4",
};

/** @typedef {keyof typeof SHAPES} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: SHAPES[name] }));
