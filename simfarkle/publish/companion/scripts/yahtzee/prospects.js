/** The last rounds at any table, by the estimate of `yahtzee/value/estimate.py`. */

import { newMemory, sum } from "../shared/numbers.js";
import { filled, fillsOf, openBoxes } from "./card.js";
import { solveTurn } from "./turn.js";

/** @import { Points } from "./points.js" */
/** @import { Standing, YahtzeeBook } from "./types" */

/** @param {YahtzeeBook} book @param {Points} points */
export function prospectsBy(book, points) {
  /** @type {(row: number, make: () => number[]) => number[]} */
  const rows = newMemory(5000);

  /** The chance of more than 0, 1, 2… points, if each is played for. @param {Standing} standing @returns {number[]} */
  function above(standing) {
    return rows(points.rowOf(standing), () => {
      if (!openBoxes(book, standing.card).length) return [];
      const fills = fillsOf(book, standing.card);
      const after = fills.all.map((fill) => filled(book, { ...standing, score: 0 }, fill));
      const later = after.map(above);
      const longest = Math.max(...after.map(({ score }, n) => score + later[n].length));
      /** @type {number[][]} */
      let [chances, before] = [[], []];
      for (let more = 0; more < longest; more++) {
        const worths = after.map(({ score }, n) =>
          more < score ? 1 : (later[n][more - score] ?? 0),
        );
        const isAsBefore = worths.every((worth, n) => worth === before[n]);
        chances.push(isAsBefore ? chances[more - 1] : solveTurn(fills, worths, book.rolls));
        before = worths;
      }
      return chances;
    });
  }

  /** The chance of a final score of at most this. @param {Standing} standing @param {number} score */
  function atMost(standing, score) {
    return score < standing.score ? 0 : 1 - (above(standing)[score - standing.score] ?? 0);
  }

  /** Of the win, for a final score. @param {Standing[]} rivals @param {number} score */
  function shareOf(rivals, score) {
    let byTies = [1];
    for (const rival of rivals) {
      const below = atMost(rival, score - 1);
      const level = atMost(rival, score) - below;
      byTies = [...byTies, 0].map((chance, n, all) => chance * below + (all[n - 1] ?? 0) * level);
    }
    return sum(byTies.map((chance, ties) => chance / (ties + 1)));
  }

  /** Gives any standing's chance against these. @param {Standing[]} rivals */
  function against(rivals) {
    /** @type {(score: number, make: () => number) => number} */
    const remembered = newMemory(Number.POSITIVE_INFINITY);
    return (/** @type {Standing} */ standing) => {
      const highest = standing.score + above(standing).length;
      let [total, below] = [0, 0];
      for (let score = standing.score; score <= highest; score++) {
        const chance = atMost(standing, score) - below;
        if (chance) total += chance * remembered(score, () => shareOf(rivals, score));
        below += chance;
      }
      return total;
    };
  }

  return { above, against };
}

/** @typedef {ReturnType<typeof prospectsBy>} Prospects */
