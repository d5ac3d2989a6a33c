/** The points still to come from every scorecard, under best play. */

import { filled, fillsOf } from "./card.js";
import { Rows } from "./rows.js";

/** @import { PointTables, Standing, YahtzeeBook } from "./types" */

/** @param {YahtzeeBook} book @param {PointTables} tables */
export function pointsBy(book, tables) {
  const [{ values, spreads }, rows] = [tables, new Rows(book)];

  /** Standings on one row have the same future. @param {Standing} standing */
  const rowOf = ({ card, upper }) => rows.of(card, upper);
  /** The final score. @param {Standing} standing */
  const expected = (standing) => standing.score + values[rowOf(standing)] * tables.unit;

  return {
    rowOf,
    expected,
    /** @param {Standing} standing */
    bonusChance: (standing) =>
      standing.upper >= book.threshold ? 1 : tables.bonus[rowOf(standing)] / 1000,
    /** By fill. @param {Standing} standing */
    worths: (standing) =>
      fillsOf(book, standing.card).all.map((fill) => expected(filled(book, standing, fill))),
    /** Roughly, of the final score. @param {Standing} standing */
    deviation(standing) {
      const bonus = (values[rowOf(standing)] - values[rows.firsts[standing.card]]) * tables.unit;
      const own = spreads[standing.card];
      const ofBonus = Math.sqrt(Math.max(bonus * (book.upper_bonus - bonus), 0));
      // The bonus comes with high upper boxes, so the two vary together.
      return Math.sqrt(own ** 2 + ofBonus ** 2 + 0.3 * own * ofBonus);
    },
  };
}

/** @typedef {ReturnType<typeof pointsBy>} Points */
