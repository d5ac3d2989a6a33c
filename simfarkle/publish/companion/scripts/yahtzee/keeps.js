/** The 462 sets of up to five dice, smallest first, so that the last 252 are the rolls. */

import { sorted } from "../shared/words.js";

const FACES = [..."123456"];
export const KEEPS = [""];
for (const keep of KEEPS) {
  const higher = FACES.filter((face) => keep.length < 5 && face >= keep.slice(-1));
  KEEPS.push(...higher.map((face) => keep + face));
}
export const PARTIAL = KEEPS.indexOf("11111");
export const ROLLS = KEEPS.slice(PARTIAL);
const NUMBERS = new Map(KEEPS.map((keep, number) => [keep, number]));

/** @param {string} faces */
export function keepNumber(faces) {
  return NUMBERS.get(sorted(faces)) ?? 0;
}

/** At `6 * keep + face - 1`: the keep with that die added. */
export const ONE_MORE = Uint16Array.from(
  KEEPS.slice(0, PARTIAL).flatMap((keep) => FACES.map((face) => keepNumber(keep + face))),
);

/** The dice of `roll` that are left; null unless it holds them all. @param {string} roll @param {string} keep */
export function without(roll, keep) {
  const rest = [...keep].reduce((dice, face) => dice.replace(face, ""), roll);
  return rest.length === roll.length - keep.length ? rest : null;
}

/** Those of up to four dice, largest first. @param {string} roll */
export function keepsOf(roll) {
  const subsets = [""];
  for (const face of sorted(roll)) subsets.push(...subsets.map((keep) => keep + face));
  return [...new Set(subsets)]
    .filter((keep) => keep.length < 5)
    .sort((a, b) => keepNumber(b) - keepNumber(a));
}
