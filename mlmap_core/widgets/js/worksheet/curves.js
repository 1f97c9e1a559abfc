// Her function drawn against the true one. What the step ignores is taken out of both.

import { make } from "../shared/page.js";
import { rich } from "./rich.js";

const [WIDTH, HEIGHT, MARGIN] = [240, 84, 4];

/**
 * Heights between 0 and 1. Each curve is moved, or scaled, so that its top is at 1.
 * @param {import("./types.js").Curves} curves
 */
export function heights(curves) {
  const [hers, truth] = [curves.hers, curves.true].map((values) => {
    const [top, size] = [Math.max(...values), Math.max(...values.map(Math.abs)) || 1];
    return values.map((value) => (curves.scaled ? value / size : value - top));
  });
  const [low, high] = [Math.min(...hers, ...truth), Math.max(...hers, ...truth)];
  const floor = curves.scaled ? low : Math.max(low, 2 * Math.min(...truth)); // keeps the true one tall
  return [hers, truth].map((values) => values.map((y) => (y - floor) / (high - floor || 1)));
}

/** @param {import("./types.js").Curves} curves */
export function drawCurves(curves) {
  /**
   * @param {string} tag
   * @param {Record<string, string>} attributes
   */
  function shape(tag, attributes) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const name in attributes) node.setAttribute(name, attributes[name]);
    return node;
  }
  const label = "Your function, dashed, and the true one";
  const svg = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label });
  const [hers, truth] = heights(curves).map((values) =>
    values
      .map(
        (y, k) =>
          `${(WIDTH * k) / (values.length - 1)},${MARGIN + (1 - y) * (HEIGHT - 2 * MARGIN)}`,
      )
      .join(" "),
  );
  svg.append(shape("polyline", { points: truth, class: "mlmap-true" }));
  svg.append(shape("polyline", { points: hers, class: "mlmap-hers" }));
  /** @param {number} x */
  const end = (x) => make("span", {}, String(Number(x.toPrecision(3))).replace("-", "−"));
  const ends = [
    end(curves.x[0]),
    rich("span", "", curves.symbol),
    end(curves.x[curves.x.length - 1]),
  ];
  const caption = make(
    "figcaption",
    {},
    make("div", { className: "mlmap-hers" }, "╌╌ yours"),
    make("div", { className: "mlmap-true" }, "── the true one"),
    make(
      "div",
      {},
      curves.scaled ? "Each is scaled to the same size." : "Each is moved to the same top.",
    ),
    rich("div", "", curves.case),
  );
  const axis = make("div", { className: "mlmap-axis" }, ...ends);
  return make("figure", { className: "mlmap-curves" }, make("div", {}, svg, axis), caption);
}
