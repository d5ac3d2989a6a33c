/** The points still to come from every scorecard, under best play. */

import { startsOf } from "../shared/numbers.js";
import { unpack } from "../shared/packing.js";
import { filled, fillsOf } from "./card.js";

/** @import { Standing, YahtzeeBook, YahtzeeTables } from "./types" */

/** @param {YahtzeeBook} book @param {YahtzeeTables} tables */
export async function loadPoints(book, tables) {
  const texts = [tables.values, tables.rows, tables.row_offsets, tables.spreads];
  const [values, rows, offsets, spreads] = await Promise.all(texts.map(unpack));
  const upperBits = 2 ** book.boxes.filter(({ face }) => face).length - 1;
  const firstRows = startsOf(rows);

  /** Standings on one row have the same future. @param {Standing} standing */
  const rowOf = ({ card, upper }) =>
    firstRows[card] + offsets[(card & upperBits) * tables.subtotals + upper];
  /** The final score. @param {Standing} standing */
  const expected = (standing) => standing.score + values[rowOf(standing)] * tables.unit;

  return {
    rowOf,
    expected,
    /** By fill. @param {Standing} standing */
    worths: (standing) =>
      fillsOf(book, standing.card).all.map((fill) => expected(filled(book, standing, fill))),
    /** Roughly, of the final score. @param {Standing} standing */
    deviation(standing) {
      const bonus = (values[rowOf(standing)] - values[firstRows[standing.card]]) * tables.unit;
      const own = spreads[standing.card];
      const ofBonus = Math.sqrt(Math.max(bonus * (book.upper_bonus - bonus), 0));
      // The bonus comes with high upper boxes, so the two vary together.
      return Math.sqrt(own ** 2 + ofBonus ** 2 + 0.3 * own * ofBonus);
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof loadPoints>>} Points */
