/**
 * A final round, exactly, for any number of players. The twin of `farkle/value/last_turns.py`.
 * Each player to come has a turn solved for every best score, and the leaders' chance is followed through it.
 */

import { leaders } from "../shared/numbers.js";
import { Refusal } from "../shared/words.js";
import { TIE, TurnSolver } from "./backward.js";
import { endTurn, firstPhase, roomAt } from "./house.js";
import { spareLevels } from "./turns.js";

/** @import { FarkleBook, Scene, Worths } from "./types" */

const MOST_WORK = 6e9;
/** Ties of more change nobody's play by enough to show. */
const MOST_TIES = 3;

/**
 * The mover's chance after a farkle, after a stop, and then after a bank of each level.
 * @param {FarkleBook} book @param {{ scene: Scene, reached: number, horizon: number }} asked
 */
export function solveLastTurns(book, { scene: now, reached, horizon }) {
  const [{ house }, solver] = [book, new TurnSolver(book, true)];
  const { columns } = solver;
  const highest =
    Math.max(...now.scores, now.scores[0] + reached * house.step) +
    (book.gate + horizon) * house.step;
  const lowest = Math.min(...now.scores.slice(0, now.lastTurns));
  const bests = house.exact
    ? 1
    : highest - Math.max(now.scores[0], ...now.scores.slice(now.lastTurns));
  if ((bests * (highest - lowest) * solver.nodes * now.lastTurns) / house.step > MOST_WORK) {
    throw new Refusal("These scores are too many steps apart to solve the last turns exactly.");
  }
  /** @type {Map<string, Float32Array>} */
  const known = new Map();

  /** @param {Scene} scene */
  function spanOf(scene) {
    const [room, enough] = [
      roomAt(house, scene),
      Math.ceil((highest - scene.scores[0]) / house.step),
    ];
    return {
      top: Math.min(enough + spareLevels(book, horizon), room),
      room,
      opened: scene.scores[0] > 0,
    };
  }

  /** By level and column: the chance of those who lead, as the mover presses that offer or not.
   * @param {Scene} scene @param {number} level Of the bank before. */
  function held(scene, level) {
    if (!scene.lastTurns) return [1];
    const finished = scene.scores.slice(scene.lastTurns);
    const [best, ties] = [
      Math.min(Math.max(...finished), highest),
      Math.min(leaders(finished).length, MOST_TIES),
    ];
    const key = `${scene.lastTurns} ${best} ${ties} ${Math.min(...finished) > 0}`;
    if (!known.has(key)) known.set(key, solveHeld(scene, best, ties));
    const table = known.get(key) ?? new Float32Array();
    const start = Math.min(level * columns, table.length - columns);
    return Array.from(table.subarray(start, start + columns));
  }

  /** The mover's worths, and the leaders'. @param {Scene} scene @param {number} best @param {number} ties
   * @returns {Worths[]} */
  function worthsOf(scene, best, ties) {
    return [0, 1].map((whose) => (ending, level) => {
      const { next, score, mayPress } = endTurn(house, scene, ending, level);
      const own = score === best ? 1 / (ties + 1) : Number(score > best);
      const share = whose ? 1 - own : own;
      return share
        ? held(next, level)
            .slice(0, mayPress ? columns : 1)
            .map((chance) => share * chance)
        : [0];
    });
  }

  /** @param {Scene} scene @param {number} best @param {number} ties */
  function solveHeld(scene, best, ties) {
    const [span, start] = [spanOf(scene), firstPhase(book, scene)];
    const [own, other] = worthsOf(scene, best, ties).map((worths) =>
      solver.endingsOf(worths, span.top),
    );
    solver.solve(own, span);
    solver.follow(own, other, span);
    const banker = now.scores[now.lastTurns - scene.lastTurns - 1];
    const levels = Math.max(Math.min(Math.ceil((best - banker) / house.step) + 1, span.top), 1);
    return new Float32Array(levels * columns).map((_, cell) => {
      const [level, column] = [Math.floor(cell / columns), cell % columns];
      const pressed = level * book.phases.length + start + (column % book.phases[0].dice);
      return other.roll[column && own.roll[pressed] > own.roll[start] + TIE ? pressed : start];
    });
  }

  const finished = now.scores.slice(now.lastTurns);
  const [worths] = worthsOf(now, Math.max(...finished), leaders(finished).length);
  const banks = Array.from({ length: spanOf(now).top + 1 }, (_, level) => worths("bank", level));
  return [worths("farkle", 0), worths("stop", 0), ...banks];
}
