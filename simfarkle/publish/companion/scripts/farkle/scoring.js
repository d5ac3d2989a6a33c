/** What a roll offers. The twin of `farkle/scoring.py`. */

import { showing, subsetsOf } from "../rules/patterns.js";
import { sorted } from "../shared/words.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @typedef {{ dice: string, points: number, left: number }} Keep */

export const SETS = ["three_of_a_kind", "four_of_a_kind", "five_of_a_kind", "six_of_a_kind"];
/** @type {Record<string, string>} */
export const PATTERNS = {
  one: "1",
  five: "5",
  ...Object.fromEntries(SETS.map((key, more) => [key, "A".repeat(3 + more)])),
  straight: "123456",
  low_straight: "12345",
  high_straight: "23456",
  three_pairs: "AABBCC",
  four_and_pair: "AAAABB",
  two_triplets: "AAABBB",
  full_house: "AAABB",
};

/** By the face of its triple. @param {Rules} rules @param {number | number[] | string} value
 * @returns {number[]} */
export function pointsByFace(rules, value) {
  if (typeof value !== "string") return Array.isArray(value) ? value : new Array(6).fill(value);
  const [triples, number] = [pointsByFace(rules, rules.three_of_a_kind), Number(value.slice(1))];
  return triples.map((triple) => (value[0] === "+" ? triple + number : triple * number));
}

/** @param {Map<string, number>} best @param {string} dice @param {number} points */
function raise(best, dice, points) {
  if (points > (best.get(dice) ?? 0)) best.set(dice, points);
}

/** Every set of up to so many dice that these parts make, at its best.
 * @param {Map<string, number>} parts @param {number} most */
function bestSplits(parts, most) {
  const best = new Map(parts);
  for (let size = 1; size < most; size++) {
    for (const [dice, worth] of [...best].filter(([dice]) => dice.length === size)) {
      for (const [part, points] of parts) {
        if (size + part.length <= most) raise(best, sorted(dice + part), worth + points);
      }
    }
  }
  return best;
}

export class Scoring {
  /** @type {Map<string, number>} */
  combinations = new Map();

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    const builtIn = Object.entries(PATTERNS).map(([key, pattern]) => [pattern, rules[key]]);
    for (const [pattern, value] of [...builtIn, ...Object.entries(rules.extra)]) {
      const byFace = pointsByFace(rules, value);
      for (const [dice, face] of pattern.length <= rules.dice ? showing(pattern) : []) {
        raise(this.combinations, dice, byFace[face - 1]);
      }
    }
    this.singles = new Map([...this.combinations].filter(([dice]) => dice.length === 1));
    this.whole = bestSplits(this.combinations, rules.dice);
    this.fewer =
      rules.combinations === "any-roll" ? this.whole : bestSplits(this.singles, rules.dice);
  }

  /** The points of every set of dice that scores whole, when so many were rolled. @param {number} rolled */
  splits(rolled) {
    return rolled === this.rules.dice ? this.whole : this.fewer;
  }

  /** By most points, then most dice to roll. @param {string} roll Sorted. @returns {Keep[]} */
  keeps(roll) {
    const [{ rules }, worth] = [this, this.splits(roll.length)];
    let kept = subsetsOf(roll).filter((dice) => worth.has(dice));
    if (!kept.length && roll.length === rules.dice && rules.nothing) {
      return [{ dice: roll, points: rules.nothing, left: 0 }];
    }
    if (rules.keep === "all") {
      const lesser = new Set(kept.flatMap((dice) => subsetsOf(dice).slice(0, -1)));
      kept = kept.filter((dice) => !lesser.has(dice));
    }
    const count = (/** @type {Keep} */ keep) => keep.dice.length % roll.length;
    return kept
      .map((dice) => ({ dice, points: worth.get(dice) ?? 0, left: roll.length - dice.length }))
      .sort((a, b) => b.points - a.points || count(a) - count(b) || (a.dice < b.dice ? -1 : 1));
  }

  /** Whether some best split of it has a single die. @param {Keep} keep */
  holdsSingle({ dice, points, left }) {
    const worth = this.splits(dice.length + left);
    return [...this.singles].some(([face, single]) => {
      const rest = dice.replace(face, "");
      return dice.includes(face) && (!rest || worth.get(rest) === points - single);
    });
  }
}
