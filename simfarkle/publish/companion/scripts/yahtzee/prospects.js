/**
 * The last rounds at any table: one exact turn against what each card has still to come.
 * A last box is played for whatever number is needed, and earlier ones for points.
 */

import { newMemory, sum } from "../shared/numbers.js";
import { filled, fillsOf, openBoxes } from "./card.js";
import { endingChances, solveTurn } from "./turn.js";

/** @import { Points } from "./points.js" */
/** @import { Spread, Standing, YahtzeeBook } from "./types" */

export class Prospects {
  /** @type {(key: number, make: () => Spread) => Spread} */
  #remembered = newMemory(2000);

  /** @param {YahtzeeBook} book @param {Points} points */
  constructor(book, points) {
    this.book = book;
    this.points = points;
  }

  /** @param {Standing} standing @returns {Spread} */
  toCome(standing) {
    return this.#remembered(this.points.rowOf(standing), () => {
      const open = openBoxes(this.book, standing.card).length;
      const start = { ...standing, score: 0 };
      return open > 1
        ? this.#forPoints(start)
        : open
          ? this.#forEachNeed(start)
          : new Map([[0, 1]]);
    });
  }

  /** @param {Standing} start */
  #forPoints(start) {
    const { book } = this;
    const [fills, spread] = [fillsOf(book, start.card), new Map()];
    endingChances(fills, this.points.worths(start), book.rolls).forEach((chance, place) => {
      const after = filled(book, start, fills.all[place]);
      for (const [more, likelihood] of chance ? this.toCome(after) : []) {
        spread.set(after.score + more, (spread.get(after.score + more) ?? 0) + chance * likelihood);
      }
    });
    return spread;
  }

  /** @param {Standing} start */
  #forEachNeed(start) {
    const fills = fillsOf(this.book, start.card);
    const scores = fills.all.map((fill) => filled(this.book, start, fill).score);
    const needs = [...new Set(scores)].sort((a, b) => a - b);
    const reached = needs.map((need) =>
      solveTurn(
        fills,
        scores.map((score) => Number(score >= need)),
        this.book.rolls,
      ),
    );
    return new Map(needs.map((need, n) => [need, reached[n] - (reached[n + 1] ?? 0)]));
  }

  /** A standing's chance against these. @param {Standing[]} rivals */
  against(rivals) {
    const spreads = rivals.map((rival) =>
      [...this.toCome(rival)].map(([more, chance]) => [rival.score + more, chance]),
    );
    /** @type {(key: number, make: () => number) => number} */
    const remembered = newMemory(Number.POSITIVE_INFINITY);
    return (/** @type {Standing} */ standing) => {
      let total = 0;
      for (const [more, chance] of this.toCome(standing)) {
        total +=
          chance * remembered(standing.score + more, () => shareOf(standing.score + more, spreads));
      }
      return total;
    };
  }
}

/** Of the win. @param {number} score @param {number[][][]} spreads Each rival's final scores, with their chances. */
function shareOf(score, spreads) {
  let byTies = [1];
  for (const spread of spreads) {
    let [below, level] = [0, 0];
    for (let n = 0; n < spread.length; n++) {
      if (spread[n][0] < score) below += spread[n][1];
      else if (spread[n][0] === score) level += spread[n][1];
    }
    byTies = [...byTies, 0].map(
      (chance, ties, all) => chance * below + (all[ties - 1] ?? 0) * level,
    );
  }
  return sum(byTies.map((chance, ties) => chance / (ties + 1)));
}
