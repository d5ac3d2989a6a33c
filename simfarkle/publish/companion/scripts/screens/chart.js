/** A line for each player, turn by turn. */

import { tag } from "../shared/view.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [340, 150, 46, 8];

/**
 * @param {string} title @param {string[]} names @param {number[][]} values By turn, then seat.
 * @param {number[]} ticks From the lowest to the highest. @param {(value: number) => string} inWords
 */
export function lineChart(title, names, values, ticks, inWords) {
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const x = (/** @type {number} */ turn) =>
    LEFT + ((WIDTH - LEFT - MARGIN) * turn) / (values.length - 1);
  const y = (/** @type {number} */ value) =>
    MARGIN + ((HEIGHT - 2 * MARGIN) * (high - value)) / (high - low || 1);
  const grid = ticks.map((tick) => [
    tag("line", { x1: LEFT, x2: WIDTH - MARGIN, y1: y(tick), y2: y(tick) }),
    tag("text", { x: LEFT - 5, y: y(tick) + 4 }, inWords(tick)),
  ]);
  const lines = names.map((_, seat) => {
    const points = values.map((each, turn) => `${x(turn).toFixed(1)},${y(each[seat]).toFixed(1)}`);
    return tag(`polyline.seat-${seat}`, { points: points.join(" ") });
  });
  const legend = names.map((name, seat) => tag(`li.seat-${seat}`, {}, tag("bdi", {}, name)));
  return tag(
    "figure",
    {},
    tag("figcaption", {}, title),
    tag(
      "svg.chart",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
      grid,
      lines,
    ),
    tag("ul.legend", { "aria-hidden": "true" }, legend),
  );
}
