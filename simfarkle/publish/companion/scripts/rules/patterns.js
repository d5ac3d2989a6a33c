/** Combinations of dice, such as `AABB` or `1234`. The twin of `core/inputs/patterns.py`. */

import { newMemory, upTo } from "../shared/numbers.js";
import { Refusal, sorted } from "../shared/words.js";
import { quoted, repeated } from "./values.js";

export const FACES = [..."123456"];

/** Every sorted roll of so many dice, in order. @param {number} dice @returns {string[]} */
export function rollsOf(dice, faces = FACES) {
  if (!dice) return [""];
  return rollsOf(dice - 1, faces).flatMap((roll) =>
    faces.filter((face) => face >= roll.slice(-1)).map((face) => roll + face),
  );
}

/** Every set of its dice, the empty one first. @param {string} roll Sorted. */
export function subsetsOf(roll) {
  let subsets = [""];
  for (const [run] of roll.matchAll(/(.)\1*/g)) {
    subsets = upTo(run.length + 1).flatMap((n) => subsets.map((some) => some + run.slice(0, n)));
  }
  return subsets;
}

/** @param {unknown} typed @param {string} what */
function parsePattern(typed, what) {
  const text = String(typed)
    .replace(/[\s'"]/g, "")
    .toUpperCase();
  if (!/^[0-9A-Z]+$/.test(text)) {
    throw new Refusal(
      `${what}: cannot read ${quoted(typed)} as a pattern. Write a digit for a face and a letter for any face, as in 1234 or AABB.`,
    );
  }
  const [digits, different] = [sorted(text.replace(/\D/g, "")), new Set(text).size];
  const stranger = /[^1-6]/.exec(digits);
  if (stranger) {
    throw new Refusal(`${what}: ${quoted(typed)} has a ${stranger}, but a die's faces are 1 to 6.`);
  }
  if (different > FACES.length) {
    throw new Refusal(
      `${what}: ${quoted(typed)} needs ${different} different faces, and a die has six.`,
    );
  }
  const runs = sorted(text.replace(/\d/g, "")).match(/(.)\1*/g) ?? [];
  const counts = runs.map((run) => run.length).sort((a, b) => b - a);
  return digits + counts.map((count, place) => "ABCDEF"[place].repeat(count)).join("");
}

/** @param {unknown[]} typed @param {string} what */
export function parsePatterns(typed, what) {
  const patterns = typed.map((each) => parsePattern(each, what));
  const twice = repeated(patterns);
  if (twice) throw new Refusal(`${what} gives the pattern ${twice} twice. Remove one.`);
  return patterns;
}

/** @param {string[]} patterns @param {number} dice @param {string} what */
export function checkLengths(patterns, dice, what) {
  const long = patterns.find((pattern) => pattern.length > dice);
  if (!long) return;
  throw new Refusal(
    `${what}: '${long}' needs ${long.length} dice, and these rules have ${dice}. Shorten it, or set dice.`,
  );
}

/** @param {string} pattern @returns {string[]} */
function spelledOut(pattern) {
  const [letter] = /[A-F]/.exec(pattern) ?? [];
  if (!letter) return [pattern];
  const free = FACES.filter((face) => !pattern.includes(face));
  return free.flatMap((face) => spelledOut(pattern.replaceAll(letter, face)));
}

/** @type {(pattern: string, make: () => Map<string, number>) => Map<string, number>} */
const remembered = newMemory(100);

/** Every sorted set of dice that is just this pattern, with the face of its first character.
 * @param {string} pattern */
export function showing(pattern) {
  return remembered(
    pattern,
    () => new Map(spelledOut(pattern).map((dice) => [sorted(dice), Number(dice[0])])),
  );
}
