/** Numbers and dice in words. */

/** @import { Aim } from "./types" */

/** Input that breaks the rules. Its message is for the player. */
export class Refusal extends Error {}

/** Runs `work`, and returns the reason if it is refused. @param {() => void} work */
export function refusalOf(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
  return "";
}

/** @param {number} number */
export function whole(number) {
  return String(Math.round(number))
    .replace(/\B(?=(\d{3})+$)/g, ",")
    .replace("-", "−");
}

/** @param {number} count @param {string} one */
export function counted(count, one, many = `${one}s`) {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** @param {number} count */
export function diceCount(count) {
  return counted(count, "die", "dice");
}

/** @param {string} faces */
export function spaced(faces) {
  return [...faces].join(" ");
}

/** @param {string} faces */
export function sorted(faces) {
  return [...faces].sort().join("");
}

/** @param {string[]} items */
export function listed(items, last = "and") {
  return [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(` ${last} `);
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Rounding never makes a chance look like a certainty. @param {number} chance */
export function percent(chance, digits = 0) {
  const [shown, least] = [(100 * chance).toFixed(digits), 10 ** -digits];
  if (chance > 0 && Number(shown) === 0) return `<${least.toFixed(digits)}%`;
  if (chance < 1 - 1e-12 && Number(shown) === 100) return `>${(100 - least).toFixed(digits)}%`;
  return `${shown}%`;
}

/** A value, or a loss. @param {Aim} aim @param {number} value */
export function amount(aim, value) {
  return aim === "wins" ? percent(value, 2) : value.toFixed(2).replace("-", "−");
}

/** The same, to stand in a sentence. @param {Aim} aim @param {number} value */
export function cost(aim, value) {
  return `${amount(aim, value)}${aim === "wins" ? "" : " points"}`;
}

/** @param {number} count Up to eight. */
export function numberWord(count) {
  return ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"][count];
}

const SHOWN_LETTERS = 6;

/** Where names start alike, each keeps the place where it differs, since their ends may be cut off.
 * @param {string[]} names */
export function toldApart(names) {
  return names.map((name) => {
    const letters = [...name];
    const inCommon = names
      .filter((other) => other !== name)
      .map((other) => [...letters, ""].findIndex((letter, place) => letter !== [...other][place]));
    const from = Math.min(Math.max(0, ...inCommon), letters.length - 1);
    return from < SHOWN_LETTERS
      ? name
      : `${letters.slice(0, 3).join("")}…${letters.slice(from).join("")}`;
  });
}
