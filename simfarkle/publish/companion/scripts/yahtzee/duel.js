/** The last rounds between two players who both play to win, exactly. */

import { newMemory } from "../shared/numbers.js";
import { filled, fillsOf } from "./card.js";
import { solveTurn } from "./turn.js";

/** @import { Points } from "./points.js" */
/** @import { Standing, YahtzeeBook } from "./types" */

/** By fill: the mover's chance after it.
 * @param {YahtzeeBook} book @param {Points} points @param {Standing} first @param {Standing} second */
export function duelWorths(book, points, first, second) {
  /** @type {(key: string, make: () => number) => number} */
  const remembered = newMemory(Number.POSITIVE_INFINITY);
  const boxBits = 2 ** book.boxes.length - 1;

  /** @param {Standing} mover @param {Standing} rival @returns {number[]} */
  function worths(mover, rival) {
    return fillsOf(book, mover.card).all.map(
      (fill) => 1 - chance(rival, filled(book, mover, fill)),
    );
  }

  /** @param {Standing} mover @param {Standing} rival */
  function chance(mover, rival) {
    const lead = mover.score - rival.score;
    if (!(mover.card & boxBits)) return (1 + Math.sign(lead)) / 2;
    const key = `${points.rowOf(mover)} ${points.rowOf(rival)} ${lead}`;
    return remembered(key, () => {
      const own = worths(mover, rival);
      return own.every((worth) => worth === own[0])
        ? own[0]
        : solveTurn(fillsOf(book, mover.card), own, book.rolls);
    });
  }

  return worths(first, second);
}
