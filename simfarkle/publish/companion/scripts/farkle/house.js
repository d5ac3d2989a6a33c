/** What may follow a keep, and what a turn's end does to the game: the twin of `farkle/model/state.py`. */

import { sorted } from "../shared/words.js";

/** @import { Aftermath, FarkleBook, House, Phase, Scene, Span, Spot } from "./types" */

/** @param {Phase} phase @param {number} level */
export function mayBank(phase, level) {
  return level >= phase.bank_from && level < phase.bank_below && level % phase.bank_every === 0;
}

/** The highest level that a keep may reach. @param {House} house @param {Scene} scene */
export function roomAt(house, scene) {
  return house.exact ? house.target - scene.scores[0] : Number.POSITIVE_INFINITY;
}

/** @param {Scene} scene */
export function isLastTurn({ lastTurns, scores }) {
  return lastTurns > 0 && lastTurns <= scores.length;
}

/** Whether some player has no turn left. @param {Scene} scene */
export function anyoneFinished({ lastTurns, scores }) {
  return lastTurns > 0 && lastTurns < scores.length;
}

/** How far a turn is solved: a horizon past what is reached or needed.
 * @param {FarkleBook} book @param {Scene} scene @param {number} reached @param {number} horizon @returns {Span} */
export function spanOf({ house, gate }, scene, reached, horizon) {
  const behind = Math.floor((Math.max(...scene.scores) - scene.scores[0]) / house.step) + 1;
  const needed = scene.lastTurns ? Math.min(behind, reached + 2 * horizon) : 0;
  const room = roomAt(house, scene);
  return {
    top: Math.min(Math.max(reached, gate, needed) + horizon, room),
    room,
    opened: scene.scores[0] > 0,
  };
}

/** Whether the opening lets the first of these players press. @param {House} house @param {number[]} scores */
export function isOpenToPress(house, scores) {
  const minded = house.press_own ? scores.slice(0, 1) : scores;
  return house.press_unopened > 0 || minded.every((score) => score > 0);
}

/** @param {FarkleBook} book @param {Scene} scene */
export function firstPhase(book, scene) {
  return scene.scores[0] > 0 ? 0 : book.unopened;
}

/** Each legal keep with each action: most points first, and banking before rolling.
 * @param {FarkleBook} book @param {Scene} scene @param {Spot} from @param {string} roll */
export function choicesAfter(book, scene, from, roll) {
  const room = roomAt(book.house, scene);
  return book.keeps[sorted(roll)].flatMap(([keep, gain, ...phases]) => {
    const [level, phase] = [from.level + gain, phases[book.phases[from.phase].stage]];
    const banks = level === room || mayBank(book.phases[phase], level);
    const rolls = level !== room && level >= book.phases[phase].roll_from;
    const actions = banks ? (rolls ? ["bank", "roll"] : ["bank"]) : [rolls ? "roll" : "stop"];
    return level > room ? [] : actions.map((action) => ({ keep, action, level, phase }));
  });
}

/** @param {House} house @param {Scene} scene @param {string} ending @param {number} level @returns {Aftermath} */
export function endTurn(house, scene, ending, level) {
  const [own, ...others] = scene.scores;
  let score = own + (ending === "bank" ? level * house.step : 0);
  let streak = house.streak && ending === "farkle" ? scene.streaks[0] + 1 : 0;
  if (streak && streak === house.streak) {
    [score, streak] = [Math.max(score - house.penalty, house.floor), 0];
  }
  const following = house.last_turns * others.length - scene.place * house.equal_turns;
  const left = scene.lastTurns || (score >= house.target ? following + 1 : 0);
  const scores = [...others, score];
  const opened = isOpenToPress(house, scores);
  const fits = !house.exact || scores[0] + level < house.target;
  const next = {
    scores,
    streaks: [...scene.streaks.slice(1), streak],
    place: ((scene.place + 1) % scores.length) * house.equal_turns,
    lastTurns: Math.max(left - 1, 0),
  };
  const over = left === 1 || ending === "win";
  const mayPress = ending === "bank" && opened && fits && !over && others.length > 0;
  return { next, score, over, mayPress };
}
