/** Dice as pictures. */

import { tag } from "../shared/view.js";
import { spaced } from "../shared/words.js";

/** From the centre. Faces take them two at a time, and odd ones the centre too. */
const PIPS = [
  [1, -1],
  [-1, 1],
  [-1, -1],
  [1, 1],
  [-1, 0],
  [1, 0],
];

/** @param {string} face Empty for a die that is still to come. */
export function die(face) {
  const count = Number(face);
  const spots = [...PIPS.slice(0, count - (count % 2)), ...(count % 2 ? [[0, 0]] : [])];
  return tag(
    "svg.die",
    { viewBox: "-20 -20 40 40", "aria-hidden": "true", class: !face && "blank" },
    tag("rect", { x: -19, y: -19, width: 38, height: 38, rx: 7 }),
    spots.map(([x, y]) => tag("circle", { cx: 10 * x, cy: 10 * y, r: 3.9 })),
  );
}

/** @param {string} faces */
export function diceRow(faces) {
  return tag("span.dice", { role: "img", "aria-label": spaced(faces) }, [...faces].map(die));
}
