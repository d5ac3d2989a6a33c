/** The last rounds at any table, by the estimate of `yahtzee/value/estimate.py`. */

import { newMemory, startsOf, sum } from "../shared/numbers.js";
import { chanceOf, unpack } from "../shared/packing.js";

/** @import { Points } from "./points.js" */
/** @import { Standing, YahtzeeTables } from "./types" */

/** @param {Points} points @param {YahtzeeTables} tables */
export async function loadProspects(points, tables) {
  const [widths, above] = await Promise.all([tables.widths, tables.above].map(unpack));
  const starts = startsOf(widths);

  /** The chance of a final score of at most this. @param {Standing} standing @param {number} score */
  function atMost(standing, score) {
    const [row, more] = [points.rowOf(standing), score - standing.score];
    return more < 0 ? 0 : more < widths[row] ? 1 - chanceOf(above[starts[row] + more]) : 1;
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
  return function against(rivals) {
    /** @type {(score: number, make: () => number) => number} */
    const remembered = newMemory(Number.POSITIVE_INFINITY);
    return (/** @type {Standing} */ standing) => {
      const highest = standing.score + widths[points.rowOf(standing)];
      let [total, below] = [0, 0];
      for (let score = standing.score; score <= highest; score++) {
        const chance = atMost(standing, score) - below;
        if (chance) total += chance * remembered(score, () => shareOf(rivals, score));
        below += chance;
      }
      return total;
    };
  };
}

/** @typedef {Awaited<ReturnType<typeof loadProspects>>} Against */
