/** The rules compiled: what every roll offers, and what may follow. The twin of `farkle/model/graph.py`. */

import { rollsOf } from "../rules/patterns.js";
import { gcd, lcm, upTo } from "../shared/numbers.js";
import { hasStreakPenalty } from "./rules.js";
import { Scoring } from "./scoring.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Keep } from "./scoring.js" */
/** @import { Compiled, House, Phase } from "./types" */

export const NEVER = 2 ** 40;
const NO_TARGET = 2 ** 30;
const [UNOPENED, QUALIFIED] = [1, 2];

/** @param {Rules} rules @param {number} step @returns {House} */
function houseOf(rules, step) {
  const streak = hasStreakPenalty(rules) ? rules.farkle_streak : 0;
  const costsPoints = streak && rules.streak_penalty !== "all";
  const unit = costsPoints ? gcd(gcd(step, rules.streak_penalty), -rules.score_floor) : step;
  const points = rules.rounds ? NO_TARGET : rules.target;
  return {
    unit,
    step: step / unit,
    target: Math.ceil(points / unit),
    last_turns: Number(rules.final_round || rules.rounds > 0),
    equal_turns: Number(rules.equal_turns || rules.rounds > 0),
    exact: Number(rules.exact_target),
    press_unopened: Number(rules.press_unopened === true),
    streak,
    penalty: costsPoints ? rules.streak_penalty / unit : NEVER,
    floor: costsPoints ? rules.score_floor / unit : 0,
    points,
    press_own: Number(rules.press_unopened === "own"),
    rounds: rules.rounds,
  };
}

/** @param {Rules} rules */
function opensByRoll(rules) {
  return rules.opening > 0 && rules.opening_counts === "roll";
}

/** @param {Rules} rules @param {number} step @param {number} stage @param {number} twin @returns {Phase} */
function phaseOf(rules, step, stage, twin) {
  const levels = (/** @type {number} */ points) => Math.ceil(points / step);
  const [left, least] = [twin % rules.dice, levels(Math.max(rules.min_bank, 1))];
  const firstBank = opensByRoll(rules) ? NEVER : Math.max(least, levels(rules.opening));
  const hotFrom = rules.hot_dice === "off" ? NEVER : levels(rules.hot_dice_from);
  const isPressable = rules.press && (left > 0 || rules.press_hot_dice);
  return {
    dice: left || rules.dice,
    stage,
    twin,
    bank_from: twin >= rules.dice ? NEVER : stage === UNOPENED ? firstBank : least,
    bank_every: lcm(step, rules.bank_step || step) / step,
    bank_below: !left && rules.hot_dice === "forced" ? hotFrom : NEVER,
    roll_from: left ? 0 : hotFrom,
    offer: isPressable ? (left || rules.dice) - 1 : -1,
  };
}

/** @param {Rules} rules @returns {Compiled} */
export function compileFarkle(rules) {
  const scoring = new Scoring(rules);
  const rolls = upTo(rules.dice).flatMap((fewer) => rollsOf(fewer + 1));
  const offered = rolls.map((roll) => scoring.keeps(roll));
  const step = offered.flat().reduce((common, { points }) => gcd(common, points), 0);
  const stages = upTo(rules.opening ? 2 + Number(opensByRoll(rules)) : 1);
  const width = rules.dice * (rules.bank_needs_single ? 2 : 1);

  /** @param {Keep} keep @returns {Compiled["keeps"][string][number]} */
  function edge(keep) {
    const isBarred = rules.bank_needs_single && !scoring.holdsSingle(keep);
    const qualifies = opensByRoll(rules) && keep.points >= rules.opening;
    const after = stages.map((stage) => (stage === UNOPENED && qualifies ? QUALIFIED : stage));
    const twin = keep.left + (isBarred ? rules.dice : 0);
    return [keep.dice, keep.points / step, ...after.map((stage) => stage * width + twin)];
  }

  const opening = opensByRoll(rules) ? 0 : rules.opening;
  return {
    house: houseOf(rules, step),
    step,
    gate: Math.ceil(Math.max(rules.min_bank, rules.hot_dice_from, opening) / step),
    phases: stages.flatMap((stage) => upTo(width).map((twin) => phaseOf(rules, step, stage, twin))),
    unopened: stages.length > 1 ? width : 0,
    keeps: Object.fromEntries(rolls.map((roll, n) => [roll, offered[n].map(edge)])),
    winning_rolls: rules.instant_win.map((/** @type {number} */ face) =>
      String(face).repeat(rules.dice),
    ),
  };
}
