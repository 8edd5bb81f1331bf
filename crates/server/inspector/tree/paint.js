// Paints the server's layout. The measures are those for which it has sized the boxes.

import { h } from "../core/dom.js";

/** @import { Box, Edge, Layout, Rect } from "../core/wire.js" */

const LINE_HEIGHT = 15;
const PADDING = 9;
const MARGIN = 18;

/**
 * The part of the layout that has something in it. Its frame and heading are not painted.
 * @param {Layout} layout
 * @returns {Rect}
 */
export function extent({ nodes, edges }) {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  const corners = nodes.flatMap(({ rect }) => [rect, { x: rect.x + rect.width, y: rect.y + rect.height }]);
  const captions = edges.flatMap(({ caption }) =>
    caption ? [{ x: caption.at.x + 7 * caption.text.length, y: caption.at.y }] : [],
  );
  for (const { x, y } of [...corners, ...captions, ...edges.flatMap(({ points }) => points)]) {
    [left, top, right, bottom] = [
      Math.min(left, x),
      Math.min(top, y),
      Math.max(right, x),
      Math.max(bottom, y),
    ];
  }
  return {
    x: left - MARGIN,
    y: top - MARGIN,
    width: right - left + 2 * MARGIN,
    height: bottom - top + 2 * MARGIN,
  };
}

/**
 * @param {Layout} layout
 * @param {Rect} area
 */
export function paint({ nodes, edges }, { x, y, width, height }) {
  // One path for each kind, so that a trunk which siblings share is not drawn darker.
  const lines = [...new Set(edges.map(({ kind }) => kind))].map((kind) => {
    const parts = edges
      .filter((edge) => edge.kind === kind)
      .map(({ points }) => `M${points.map((it) => `${it.x},${it.y}`).join("L")}`);
    return h("path.edge", { "data-kind": kind, d: parts.join("") });
  });
  return h(
    "svg",
    { viewBox: `${x} ${y} ${width} ${height}` },
    h("g", { "aria-hidden": true }, lines, edges.map(trimmings)),
    nodes.map(box),
  );
}

/** @param {Edge} edge */
function trimmings({ kind, points, caption }) {
  const [before, tip] = points.slice(-2);
  const shape = before?.y === tip?.y ? "l9,-4v8z" : "l-4,9h8z";
  return [
    kind === "dependency" && tip && h("path.arrow", { d: `M${tip.x},${tip.y}${shape}` }),
    caption && h("text", { ...caption.at }, caption.text),
  ];
}

/** @param {Box} node */
function box({ kind, title, details, rect }) {
  const x = rect.x + PADDING;
  const y = Math.round(rect.y + rect.height / 2 + 4 - (details.length * LINE_HEIGHT) / 2);
  const isGoal = kind === "goal";
  return h(
    "g.box",
    { "data-kind": kind, role: isGoal && "button", tabindex: isGoal && -1 },
    h("rect", { ...rect, rx: kind === "operator" ? rect.height / 2 : 6 }),
    h("text", { x, y, class: kind !== "operator" && "title" }, title),
    details.map((line, position) => h("text", { x, y: y + (position + 1) * LINE_HEIGHT }, line)),
    isGoal &&
      h(
        "g.mark",
        { transform: `translate(${rect.x + rect.width - 8},${rect.y - 5}) scale(0.7)` },
        h("circle", { cx: 8, cy: 8, r: 12 }),
        h("path"),
      ),
  );
}
