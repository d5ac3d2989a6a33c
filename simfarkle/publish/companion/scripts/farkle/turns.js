/** All that one turn's solutions say of some rules: enough to advise for points, and by the estimate. */

import { rounded, upTo } from "../shared/numbers.js";
import { Refusal } from "../shared/words.js";
import { TurnSolver } from "./backward.js";
import { NEVER } from "./book.js";
import { measuredModels } from "./general.js";

/** @import { Catching, FarkleBook, TurnTables, Writer } from "./types" */

const MOST_WORK = 4_000_000;
const MOST_DEFICITS_SOLVED = 1024;
const LIMITS_IN_TURNS = [0.175, 0.43, 0.86];
const NO_ROOM = Number.POSITIVE_INFINITY;

/** For each chance, how many levels a turn can gain with it; less where that is too many to solve.
 * @param {FarkleBook} book @param {TurnSolver} solver @param {number[]} chances Falling. */
function horizons(book, solver, chances) {
  for (let levels = 256; ; levels *= 2) {
    const top = book.gate + levels;
    const rolling = solver.rollingBy((_, level) => [Number(level >= top)], {
      top,
      room: NO_ROOM,
      opened: true,
    });
    const gaining = upTo(levels).map((n) =>
      Math.max(...upTo(solver.opened).map((phase) => rolling(top - n - 1, phase))),
    );
    const found = chances
      .map((chance) => gaining.findIndex((each) => each < chance) + 1)
      .filter(Boolean);
    if (found.length < chances.length && 2 * top * solver.nodes < MOST_WORK) continue;
    if (!found.length)
      throw new Refusal("Under these rules a turn has too many totals for a phone to solve.");
    return chances.map((_, n) => (found[n] ?? found[found.length - 1]) + 1);
  }
}

/** Best play for points, where a farkle also costs so many.
 * @param {FarkleBook} book @param {TurnSolver} solver @param {number} top */
function forPoints(book, solver, top, cost = 0) {
  const worths = (/** @type {string} */ ending, /** @type {number} */ level) => [
    ending === "farkle" ? -cost : level * book.step,
  ];
  return solver.rollingBy(worths, { top, room: NO_ROOM, opened: false });
}

/** What so many farkles in a row have cost in the long run, as in `farkle/turn/points.py`.
 * @param {FarkleBook} book @param {(cost: number) => number} expected */
function streakCosts({ house }, expected) {
  if (!house.streak || house.penalty === NEVER) return upTo(Math.max(house.streak, 1)).fill(0);
  /** @param {number} mean */
  function costsAt(mean) {
    const costs = [house.penalty * house.unit];
    while (costs.length < house.streak) costs.unshift(mean - expected(costs[0]));
    return costs;
  }
  let [low, high] = [-house.penalty * house.unit, expected(0)];
  while (high - low > 1e-4) {
    const middle = (low + high) / 2;
    [low, high] = expected(costsAt(middle)[0]) > middle ? [middle, high] : [low, middle];
  }
  return [0, ...costsAt(low).slice(0, -1)];
}

/** A last player's turn, who needs so many units to tie.
 * @param {FarkleBook} book @param {TurnSolver} solver @param {number} deficit @param {boolean} opened @param {number} spare */
export function chasing({ house, gate }, solver, deficit, opened, spare) {
  const room = house.exact ? deficit : NO_ROOM;
  const top = Math.min(Math.max(Math.floor(deficit / house.step) + 1, gate) + spare, room);
  const worths = (/** @type {string} */ ending, /** @type {number} */ level) => [
    ending === "bank" ? (1 + Math.sign(level * house.step - deficit)) / 2 : 0,
  ];
  const rolling = solver.rollingBy(worths, { top, room, opened });
  return (/** @type {number} */ level, /** @type {number} */ phase) =>
    level < top ? rolling(level, phase) : house.exact ? 0 : rolling(top - 1, phase);
}

/** How far past a total that is enough a turn may have to go before it can be banked.
 * @param {FarkleBook} book @param {number} horizon */
export function spareLevels({ phases }, horizon) {
  const isLimited = phases.some(
    (phase) => phase.bank_below < NEVER || phase.twin >= phases[0].dice,
  );
  return isLimited || phases[0].bank_every > 1 ? horizon : 1;
}

/** As `solve_catching` in `farkle/value/last_turns.py`.
 * @param {FarkleBook} book @param {number} horizon @param {number} spare @returns {Catching} */
function catchingOf(book, horizon, spare) {
  const [{ house, gate, phases }, solver] = [book, new TurnSolver(book, true)];
  const deficits = upTo((gate + horizon) * house.step);
  // Past the gate only the points still needed matter, so one turn serves every press.
  const tie = phases[0].bank_every * Math.ceil((gate + horizon) / phases[0].bank_every);
  const far = chasing(book, solver, tie * house.step, true, spare);
  const from = (/** @type {number} */ deficit) =>
    Math.max(tie - Math.ceil(deficit / house.step), 0);
  const fresh = [book.unopened, 0].map((start) =>
    deficits.map((deficit) => {
      if (deficits.length > MOST_DEFICITS_SOLVED) return far(from(deficit), 0);
      return chasing(book, solver, deficit, !start, spare)(0, start);
    }),
  );
  const pressed = upTo(solver.columns - 1).map((offer) => (offer + 1) % phases[0].dice);
  return {
    fresh,
    pressing: deficits.map((deficit) => pressed.map((phase) => far(from(deficit), phase))),
  };
}

/** @param {FarkleBook} book @param {Writer} writer @returns {TurnTables} */
export function solveTurns(book, writer) {
  const solver = new TurnSolver(book, false);
  const [short, catching, horizon] = horizons(book, solver, [1e-4, 1e-6, 1e-7]);
  const expected = (/** @type {number} */ cost) =>
    forPoints(book, solver, book.gate + horizon, cost)(0, 0);
  const tables = {
    horizon,
    short,
    streak_costs: streakCosts(book, expected),
    limits: LIMITS_IN_TURNS.map((share) => rounded(share * expected(0), 2)),
    catching: catchingOf(book, catching, spareLevels(book, short)),
    models: {},
  };
  const points = forPoints(book, solver, book.gate + 2 * horizon + 2 * book.phases[0].bank_every);
  return { ...tables, models: measuredModels(book, tables, points, writer) };
}
