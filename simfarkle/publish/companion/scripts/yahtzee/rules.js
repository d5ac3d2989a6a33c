/** Yahtzee's keys that need parsers of their own, and the checks across keys. The twin of `yahtzee/rules.py`. */

import { checkLengths, showing } from "../rules/patterns.js";
import { sum } from "../shared/numbers.js";
import { Refusal } from "../shared/words.js";
import { inCardOrder, parseBoxes, parseOwnBoxes, pointsOrWord, SCORED, UPPER } from "./boxes.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { RuleChecks } from "../rules/types" */
/** @import { PageData } from "../shared/types" */
/** @import { Asked } from "./types" */

const MOST_BOXES = 20;

/** The highest upper subtotal. @param {Rules} rules */
export function mostUpper(rules) {
  return rules.dice * sum(rules.boxes.map((/** @type {string} */ box) => UPPER.indexOf(box) + 1));
}

/** The own boxes that those `below` lack. @param {Rules} rules @param {Rules} below */
function newBoxes(rules, below) {
  return Object.keys(rules.own_boxes).filter((box) => !Object.hasOwn(below.own_boxes, box));
}

/** @param {string} name @param {Asked} box @param {number} dice */
function checkBox(name, box, dice) {
  checkLengths(box.dice, dice, `own_boxes: ${name}`);
  if (box.points === "matching" && !box.dice.length) {
    throw new Refusal(
      `own_boxes: ${name} pays for the dice "matching" a pattern, but has none. Give it dice, or the points "sum".`,
    );
  }
  const shown = box.dice.flatMap((pattern) => [...showing(pattern).keys()]);
  if (shown.length && !shown.some((faces) => [...faces].every((face) => box.only.includes(face)))) {
    throw new Refusal(
      `own_boxes: no dice fit ${name}, since the faces ${box.only} make none of its patterns. Change only, or dice.`,
    );
  }
}

/** @param {Rules} rules */
function check(rules) {
  const { length } = rules.boxes;
  if (!length) throw new Refusal("boxes must name at least one box, as in boxes=ones,twos.");
  if (length > MOST_BOXES)
    throw new Refusal(
      `A card has at most ${MOST_BOXES} boxes, not ${length}. List fewer as boxes.`,
    );
  if (rules.dice === 6 && (rules.joker !== "none" || rules.yahtzee_bonus)) {
    throw new Refusal(
      "Six dice have no joker, and no bonus for a further Yahtzee. Set joker=none and yahtzee_bonus=0, or dice=5.",
    );
  }
  for (const [name, box] of Object.entries(rules.own_boxes)) checkBox(name, box, rules.dice);
}

/** @param {Rules} rules */
function idle(rules) {
  const [{ boxes }, most] = [rules, mostUpper(rules)];
  const unused = SCORED.filter((box) => !boxes.includes(box) || box in rules.own_boxes);
  const needs = Object.fromEntries(
    unused.map((box) => [
      box.replaceAll("-", "_"),
      `the ${boxes.includes(box) ? "built-in " : ""}${box} box among the boxes`,
    ]),
  );
  const scores = (/** @type {string} */ key) => !needs[key] && rules[key];
  if (!scores("full_house")) needs.five_alike_full_house = "a full-house box that scores";
  if (!["small_straight", "large_straight"].some(scores))
    needs.straights = "a straight's box that scores";
  if (!boxes.includes("yahtzee") || boxes.length === 1) {
    needs.joker = "the yahtzee box and another among the boxes";
    needs.yahtzee_bonus = needs.joker;
  }
  if (most < rules.upper_threshold)
    needs.upper_bonus = `an upper_threshold within the ${most} that these boxes can reach`;
  if (!(most && rules.upper_bonus)) needs.upper_threshold = "an upper box and an upper_bonus";
  return needs;
}

/** @param {Rules} rules @returns {Record<string, string>} */
function senseless(rules) {
  if (rules.upper_threshold <= mostUpper(rules)) return {};
  return {
    upper_threshold: `is out of reach: the upper boxes hold ${mostUpper(rules)} at most. Lower it, or for no bonus set upper_bonus=0.`,
  };
}

/** @param {PageData} data @returns {RuleChecks} */
export function yahtzeeChecks({ spellings }) {
  return {
    parsers: {
      three_of_a_kind: pointsOrWord,
      four_of_a_kind: pointsOrWord,
      full_house: pointsOrWord,
      own_boxes: (value, _, rules) => parseOwnBoxes(value, rules.own_boxes),
      boxes(value, _, rules, preset) {
        const usual = [...preset.boxes, ...newBoxes(rules, preset)];
        return inCardOrder(parseBoxes(value, Object.keys(rules.own_boxes), usual, spellings));
      },
    },
    following: (rules, below) => ({
      boxes: inCardOrder([...below.boxes, ...newBoxes(rules, below)]),
    }),
    check,
    idle,
    senseless,
  };
}
