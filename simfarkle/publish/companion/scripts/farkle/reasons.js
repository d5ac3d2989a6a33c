/** Why a move is advised, from its figures. The twin of `farkle/api/reasons.py`. */

import { rollsOf } from "../rules/patterns.js";
import { sum } from "../shared/numbers.js";
import { percent, whole } from "../shared/words.js";
import { chanceOfRoll } from "./backward.js";
import { choicesAfter } from "./house.js";

/** @import { FarkleBook, FarkleDecision, FarkleMove, Scene } from "./types" */

/** Of the best move; or, if it risks nothing, of the best that would.
 * @param {FarkleBook} book @param {Scene} scene @param {FarkleDecision} decision @param {FarkleMove[]} ranked */
export function theRisk(book, scene, { roll }, ranked) {
  const risky = ranked.find(({ action, level }) => action === "roll" && level);
  if (!risky) return "";
  const farkles = rollsOf(book.phases[risky.phase].dice).filter(
    (next) => !book.winning_rolls.includes(next) && !choicesAfter(book, scene, risky, next).length,
  );
  const chance = sum(farkles.map((next) => chanceOfRoll(book, next)));
  const otherwise = roll ? "Rolling on would put" : "Pressing would put";
  const stake = `${risky === ranked[0] ? "That puts" : otherwise} ${whole(risky.level * book.step)} at stake`;
  if (!chance) return `${stake}, but the next roll cannot farkle.`;
  return `${stake}, and the next roll farkles ${percent(chance)} of the time.`;
}

/** Where playing to win differs from playing for points: what it has to go by.
 * @param {FarkleBook} book @param {Scene} scene @param {FarkleMove} plain The best move for points. */
export function theScores({ house, phases }, { scores: [own, ...others] }, plain) {
  const lead = (own - Math.max(...others)) * house.unit;
  const facts = lead
    ? `you are ${whole(Math.abs(lead))} ${lead > 0 ? "ahead" : "behind"}`
    : "the scores are level";
  const mayPress = Math.min(...others) > 0 || house.press_unopened;
  const isOffered = plain.action === "bank" && mayPress && phases[plain.phase].offer >= 0;
  return `For points alone you would ${plain.words}, but ${facts}${isOffered ? ", and that bank could be pressed" : ""}.`;
}
