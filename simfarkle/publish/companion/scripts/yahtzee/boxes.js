/** Boxes: the names that people give them, and a family's own. The twin of `yahtzee/boxes.py`. */

import { parsePatterns } from "../rules/patterns.js";
import { readToml } from "../rules/toml.js";
import {
  isMapping,
  parseChoice,
  parseCount,
  parseTable,
  plainName,
  quoted,
  repeated,
  splitList,
  unknown,
} from "../rules/values.js";
import { plain } from "../shared/typing.js";
import { Refusal, refusalOf, sorted } from "../shared/words.js";

/** @import { Asked } from "./types" */

export const UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"];
export const SCORED = [
  "three-of-a-kind",
  "four-of-a-kind",
  "full-house",
  "small-straight",
  "large-straight",
  "yahtzee",
];
const BUILT_IN = [...UPPER, "one-pair", "two-pairs", ...SCORED, "chance"];
/** @type {Asked} */
export const ANY_DICE = { dice: [], only: "123456", points: "sum", plus: 0, first_roll: 0 };
const SECTIONS = ["upper", "lower"];
const TAKEN = [...UPPER, ...SECTIONS, "none", "total", "upperbonus", "yahtzeebonus"];
const [MOST_POINTS, LONGEST_NAME] = [1000, 40];

/** @param {string} box */
export function labelOf(box) {
  return box === "yahtzee" ? "Yahtzee" : box.replace(/(?<=[a-z])-(?=[a-z])/g, " ");
}

/** @param {unknown} name */
export function squeezed(name) {
  return plain(String(name)).replace(/[\s_.!'-]+/g, "");
}

/** In the order given. `upper` and `lower` are whole sections of the `usual` card.
 * @param {unknown} names @param {string[]} own @param {string[]} usual @param {Record<string, string>} spellings */
export function parseBoxes(names, own, usual, spellings) {
  const card = [...new Set([...BUILT_IN, ...own])];
  const typed = splitList(names).filter((name) => String(name).trim());
  const groups = typed.map((name) => {
    const key = squeezed(name);
    if (SECTIONS.includes(key))
      return usual.filter((box) => UPPER.includes(box) === (key === "upper"));
    const box =
      card.find((each) => squeezed(each) === key) ??
      (Object.hasOwn(spellings, key) && spellings[key]);
    if (!box) throw unknown("box", name, card);
    return [box];
  });
  const isNamed = (/** @type {string} */ box, /** @type {number} */ place) =>
    BUILT_IN.includes(box) || !SECTIONS.includes(squeezed(typed[place]));
  const twice = repeated(
    groups.flatMap((group, place) => group.filter((box) => isNamed(box, place))),
  );
  if (twice) throw new Refusal(`boxes names ${twice} twice. Remove one.`);
  return [...new Set(groups.flat())];
}

/** The built-in boxes have their places. A new one follows those named before it. @param {string[]} boxes */
export function inCardOrder(boxes) {
  const card = BUILT_IN.filter((box) => boxes.includes(box));
  let after = card.filter((box) => UPPER.includes(box)).length;
  for (const box of boxes.filter((each) => !UPPER.includes(each))) {
    if (!card.includes(box)) card.splice(after, 0, box);
    after = Math.max(after, card.indexOf(box) + 1);
  }
  return card;
}

/** @param {unknown} value @param {string} key */
export function pointsOrWord(value, key) {
  if (["sum", "matching"].includes(plainName(value))) return plainName(value);
  return parseCount(value, `${key} (points, or "sum" or "matching")`, 0, MOST_POINTS);
}

/** @type {Record<string, (value: unknown, what: string) => unknown>} */
const FIELDS = {
  dice: (value, what) =>
    ["", "none", "[]"].includes(plainName(value)) ? [] : parsePatterns(splitList(value), what),
  only(value, what) {
    const faces = String(value).replace(/[-\s,;()[\]]/g, "");
    if (/^[1-6]+$/.test(faces)) return sorted([...new Set(faces)].join(""));
    throw new Refusal(`${what} takes faces from 1 to 6, as in "246"; not ${quoted(value)}.`);
  },
  points: pointsOrWord,
  plus: (value, what) => parseCount(value, what, 0, MOST_POINTS),
  first_roll: (value, what) => parseCount(value, what, 0, MOST_POINTS),
};

/** As typed, unless it spells a built-in box's name, or one that is `known`. @param {string} typed @param {string[]} known */
function ownName(typed, known) {
  const name = typed.trim().replace(/\s+/g, " ");
  if (!/\p{L}/u.test(name) || /\p{C}/u.test(name) || [...name].length > LONGEST_NAME) {
    throw new Refusal(
      `own_boxes: a name has a letter, and at most ${LONGEST_NAME} characters; not ${quoted(typed)}.`,
    );
  }
  const mark = /[,;#"]|\. ?\./.exec(plain(name));
  if (mark)
    throw new Refusal(
      `own_boxes: ${quoted(name)} has a ${mark}, which lists and records cannot hold. Leave it out.`,
    );
  if (TAKEN.includes(squeezed(name))) {
    throw new Refusal(
      `own_boxes are lower boxes, and ${quoted(name)} means something else. Rename it.`,
    );
  }
  return [...BUILT_IN, ...known].find((box) => squeezed(box) === squeezed(name)) ?? name;
}

/** @param {string} typed @param {string} box */
function parseField(typed, box) {
  const why = refusalOf(() => parseChoice(typed, "key", Object.keys(FIELDS)));
  if (!why) return parseChoice(typed, "key", Object.keys(FIELDS));
  throw new Refusal(
    `own_boxes: ${why} That is for the box ${quoted(box)}; in a file, the game's own keys go above the first [heading].`,
  );
}

/** An entry may also be one field, as `all-even.points`. @param {unknown} value @returns {[string, object, boolean][]}
 * Each name, its fields, and whether those were given as a whole. */
function entriesOf(value) {
  const isToml = typeof value === "string" && value.trim().startsWith("{");
  const table = isToml ? readToml(`own_boxes = ${value}`, "own_boxes").own_boxes : value;
  return parseTable(table, "own_boxes", "all-even.only:246").map(([typed, fields]) => {
    if (isMapping(fields)) return [typed, /** @type {object} */ (fields), true];
    const dot = typed.lastIndexOf(".");
    if (dot > 0) return [typed.slice(0, dot), { [typed.slice(dot + 1)]: fields }, false];
    throw new Refusal(
      `own_boxes takes a table for each box, such as [own_boxes.all-even] above only = "246"; not just ${quoted(typed)}.`,
    );
  });
}

/** Laid over those `below`, field by field. @param {unknown} value @param {Record<string, Asked>} below */
export function parseOwnBoxes(value, below) {
  const [boxes, entries, named] = [new Map(Object.entries(below)), entriesOf(value), new Set()];
  if (boxes.size && !entries.length)
    throw new Refusal("own_boxes cannot be taken away. Leave them out of boxes instead.");
  for (const [typed, fields, isWhole] of entries) {
    const name = ownName(typed, [...boxes.keys()]);
    if (isWhole && named.has(name)) throw new Refusal(`own_boxes names ${name} twice. Remove one.`);
    const given = Object.entries(fields).map(([key, each]) => {
      const field = parseField(key, name);
      return [field, FIELDS[field](each, `own_boxes: ${name}: ${field}`)];
    });
    named.add(name);
    boxes.set(name, { ...(boxes.get(name) ?? ANY_DICE), ...Object.fromEntries(given) });
  }
  return Object.fromEntries(boxes);
}
