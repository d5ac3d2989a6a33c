/** A rule's value as people type it. The twin of `core/inputs/parsing.py`, messages included. */

import { sum } from "../shared/numbers.js";
import { Refusal } from "../shared/words.js";

const GROUPED = /^[+-]?[1-9]\d{0,2}([,_ '])\d{3}(?:\1\d{3})*(?:\.0+)?$/;
const PLAIN = /^([+-]?\d+(?:_\d+)*(?:\.\d+)?)(?:e\+?(\d{1,2}))? ?([kmb]?)$/;
export const DOT_GROUPED = /^[+-]?[1-9]\d{0,2}(\.\d{3})+$/;
const POWERS = ["", "k", "m", "b"];
const SWITCHES = [
  ["false", "no", "off", "0"],
  ["true", "yes", "on", "1"],
];
const NEAR = 0.6;

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** @param {unknown} value */
export function isMapping(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {unknown} value */
export function quoted(value) {
  const mark = typeof value === "string" && /^[^"]*'[^"]*$/.test(value) ? '"' : "'";
  const text =
    typeof value === "string" ? mark + value + mark : JSON.stringify(value).replaceAll(",", ", ");
  return text.length <= 60 ? text : `${text.slice(0, 57)}...`;
}

/** @param {unknown} text */
export function plainName(text) {
  return String(isMapping(text) ? JSON.stringify(text) : text)
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");
}

/** The letters of their longest common piece, and so on to either side of it.
 * @param {string} one @param {string} other @returns {number} */
function lettersInCommon(one, other) {
  for (let size = Math.min(one.length, other.length); size > 0; size--) {
    for (let start = 0; start + size <= one.length; start++) {
      const place = other.indexOf(one.slice(start, start + size));
      if (place < 0) continue;
      const before = lettersInCommon(one.slice(0, start), other.slice(0, place));
      return sum([
        before,
        size,
        lettersInCommon(one.slice(start + size), other.slice(place + size)),
      ]);
    }
  }
  return 0;
}

/** @param {string} what @param {unknown} name @param {string[]} choices */
export function unknown(what, name, choices) {
  const typed = String(name).toLowerCase().slice(0, 80);
  const letters = (/** @type {string} */ word) => [...word.toLowerCase()].sort().join("");
  const likeness = (/** @type {string} */ choice) =>
    (2 * lettersInCommon(choice, typed)) / (choice.length + typed.length);
  const near =
    choices.find((choice) => letters(choice) === letters(typed)) ??
    choices
      .filter((choice) => likeness(choice) >= NEAR)
      .sort((a, b) => likeness(b) - likeness(a) || (a < b ? 1 : -1))[0];
  const hint = near ? `Did you mean '${near}'?` : `Choose from: ${choices.join(", ")}.`;
  return new Refusal(`Unknown ${what} ${quoted(name)}. ${hint}`);
}

/** @param {unknown} value @param {string} what */
function numberIn(value, what) {
  if (typeof value !== "string") return typeof value === "number" ? value : Number.NaN;
  const text = value
    .replace("−", "-")
    .replace(/\s/g, " ")
    .replaceAll("’", "'")
    .trim()
    .toLowerCase();
  if (DOT_GROUPED.test(text)) {
    throw new Refusal(
      `${what}: ${quoted(value)} could be a decimal or have a thousands dot. Write the whole number without the dot.`,
    );
  }
  const [thousands, plain] = [GROUPED.exec(text), PLAIN.exec(text)];
  if (thousands) return Number(text.replaceAll(thousands[1], ""));
  if (!plain) return Number.NaN;
  const power = Number(plain[2] ?? 0) + 3 * POWERS.indexOf(plain[3]);
  return Number(`${plain[1].replaceAll("_", "")}e${power}`);
}

/** @param {unknown} value @param {string} what @param {number} low @param {number} high */
export function parseCount(value, what, low, high) {
  const number = numberIn(value, what);
  if (!Number.isInteger(number)) {
    throw new Refusal(`${what} must be a whole number, not ${quoted(value)}.`);
  }
  if (number < low || number > high) {
    throw new Refusal(
      `${what} must be from ${grouped(low)} to ${grouped(high)}, not ${quoted(value)}.`,
    );
  }
  return number + 0;
}

/** @param {unknown} value @returns {unknown[]} */
export function splitList(value) {
  if (typeof value !== "string") return Array.isArray(value) ? value : [value];
  const text = value.trim().replace(/^\[(.*)\]$|^\((.*)\)$/s, "$1$2");
  return text.split(",").map((item) => item.trim());
}

/** @param {string} what @param {string} text */
function thousandsComma(what, text) {
  return new Refusal(
    `${what}: commas part the items in ${quoted(text)}, so a number cannot hold a thousands comma. Write 1000 or 1k, not 1,000.`,
  );
}

/** @param {unknown} value @param {string} what @param {number} low @param {number} high */
export function parseCounts(value, what, low, high) {
  const items = splitList(value);
  if (typeof value === "string" && items.slice(1).some((item) => /^0\d\d$/.test(String(item)))) {
    throw thousandsComma(what, value);
  }
  return items.map((item) => parseCount(item, what, low, high));
}

/** Names with their values. @param {unknown} value @param {string} what @param {string} example
 * @returns {[string, unknown][]} */
export function parseTable(value, what, example) {
  if (isMapping(value)) return Object.entries(/** @type {object} */ (value));
  if (["none", "{}"].includes(plainName(value))) return [];
  const text = typeof value === "string" ? value.trim().replace(/^\{|\}$/g, "") : "";
  if (/\d,\d{3}\s*(,|$)/.test(text)) throw thousandsComma(what, text);
  const pairs = text.split(",").map((item) => item.split(/[:=]/));
  if (pairs.some((pair) => pair.length !== 2)) {
    throw new Refusal(
      `${what} takes names with their values, as in ${example}; not ${quoted(value)}.`,
    );
  }
  const bare = (/** @type {string} */ word) => word.replace(/^[ '"]+|[ '"]+$/g, "");
  return pairs.map(([name, each]) => [bare(name), bare(each)]);
}

/** @param {unknown} value @param {string} what @param {string[]} choices */
export function parseChoice(value, what, choices) {
  const choice = choices.find((each) => plainName(each) === plainName(value));
  if (choice === undefined) throw unknown(what, value, choices);
  return choice;
}

/** @param {unknown} value @param {string} what */
export function parseSwitch(value, what) {
  const state = SWITCHES.findIndex((words) => words.includes(plainName(value).replace(/\.0$/, "")));
  if (state < 0) throw new Refusal(`${what} must be true or false, not ${quoted(value)}.`);
  return state > 0;
}

/** The first that comes again later. @template T @param {T[]} items */
export function repeated(items) {
  return items.find((item, place) => items.lastIndexOf(item) > place);
}
