/** The rules compiled: what every roll scores in every box. The twin of `yahtzee/model/dice.py`. */

import { FACES, rollsOf, showing, subsetsOf } from "../rules/patterns.js";
import { sum, upTo } from "../shared/numbers.js";
import { ANY_DICE, labelOf, UPPER } from "./boxes.js";
import { mostUpper } from "./rules.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Asked, Compiled } from "./types" */

/** @param {Rules} rules @param {string} name @returns {Asked} */
function askedBy(rules, name) {
  if (Object.hasOwn(rules.own_boxes, name)) return rules.own_boxes[name];
  const isFixed = rules.straights === "fixed";
  /** @type {Record<string, string[]>} */
  const patterns = {
    ...Object.fromEntries(
      UPPER.map((box, n) => [box, upTo(rules.dice).map((more) => FACES[n].repeat(more + 1))]),
    ),
    "one-pair": ["AA"],
    "two-pairs": ["AABB"],
    "three-of-a-kind": ["AAA"],
    "four-of-a-kind": ["AAAA"],
    "full-house": rules.five_alike_full_house ? ["AAABB", "AAAAA"] : ["AAABB"],
    "small-straight": isFixed ? ["12345"] : ["1234", "2345", "3456"],
    "large-straight": isFixed ? ["23456"] : ["12345", "23456"],
    yahtzee: ["AAAAA"],
  };
  if (name === "chance") return ANY_DICE;
  return {
    ...ANY_DICE,
    dice: patterns[name],
    points: rules[name.replaceAll("-", "_")] ?? "matching",
  };
}

/** @param {string} faces */
function total(faces) {
  return sum([...faces].map(Number));
}

/** @param {Asked} box @param {string} roll @param {boolean} isFirst */
function pointsIn(box, roll, isFirst) {
  const shown = subsetsOf(roll).filter((some) =>
    box.dice.some((pattern) => showing(pattern).has(some)),
  );
  if ((box.dice.length && !shown.length) || [...roll].some((face) => !box.only.includes(face)))
    return 0;
  const dice = box.points === "sum" ? total(roll) : Math.max(...shown.map(total));
  return (
    (typeof box.points === "number" ? box.points : dice) + box.plus + (isFirst ? box.first_roll : 0)
  );
}

/** @param {Rules} rules @returns {Compiled} */
export function compileYahtzee(rules) {
  /** @type {string[]} */
  const names = rules.boxes;
  const [boxes, rolls, hasBox] = [
    names.map((name) => askedBy(rules, name)),
    rollsOf(rules.dice),
    names.includes("yahtzee"),
  ];
  // As a joker, five alike make any built-in lower box.
  const asJoker = boxes.map((box, n) => {
    const stays =
      Object.hasOwn(rules.own_boxes, names[n]) || UPPER.includes(names[n]) || !box.dice.length;
    return stays ? box : { ...box, dice: ["A".repeat(box.dice[0].length)] };
  });
  /** @param {string[]} some @param {Asked[]} asked */
  const table = (some, asked, isFirst = rules.rolls === 1) =>
    Object.fromEntries(
      some.map((roll) => [roll, asked.map((box) => pointsIn(box, roll, isFirst))]),
    );
  const hasBonus = rules.upper_bonus && rules.upper_threshold <= mostUpper(rules);
  const serves = rules.rolls > 1 && boxes.some((box) => box.first_roll);
  return {
    rolls: rules.rolls,
    boxes: names.map((name) => ({ name, label: labelOf(name), face: UPPER.indexOf(name) + 1 })),
    points: table(rolls, boxes),
    first_points: serves ? table(rolls, boxes, true) : null,
    joker_points: table(
      FACES.map((face) => face.repeat(rules.dice)),
      asJoker,
    ),
    joker: hasBox ? rules.joker : "none",
    threshold: hasBonus ? rules.upper_threshold : 0,
    upper_bonus: rules.upper_bonus,
    yahtzee_bonus: hasBox ? rules.yahtzee_bonus : 0,
  };
}
