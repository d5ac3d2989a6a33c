/** The most points to be expected from every scorecard, from the last round back, as in `yahtzee/value/points.py`. */

import { upTo } from "../shared/numbers.js";
import { MOST } from "../shared/packing.js";
import { Refusal } from "../shared/words.js";
import { legalFills, openBoxes } from "./card.js";
import { setsOf } from "./keeps.js";
import { Rows } from "./rows.js";
import { solveTurn } from "./turn.js";

/** @import { Fill, PointTables, YahtzeeBook } from "./types" */

const MOST_BOXES_AND_DICE = 20;
/** So small a weight on some other figure changes no move, and so gives its mean under best play. */
export const NUDGE = 1e-7;

/** By hand: its dice, whether they are a first roll, and each box where they score, with a number for that fill.
 * @param {YahtzeeBook} book */
function scoringHands(book) {
  const { rolls } = setsOf(book);
  /** @type {Map<number, number>} */
  const numbers = new Map();
  const tables = book.first_points ? [book.points, book.first_points] : [book.points];
  return tables.flatMap((table, served) =>
    rolls.map((roll) => {
      const scoring = table[roll].flatMap((points, box) => {
        const key = 32 * points + box;
        if (!numbers.has(key)) numbers.set(key, numbers.size);
        return points ? [{ box, points, number: numbers.get(key) ?? 0 }] : [];
      });
      return { roll, isFirst: served > 0, isYahtzee: roll[0] === roll.at(-1), scoring };
    }),
  );
}

/**
 * Points never lose to a zero in the same box. So a hand is offered the best zero, legal or not,
 * which is the first of the worths, and then only the boxes where it scores.
 * @param {YahtzeeBook} book @param {ReturnType<typeof scoringHands>} hands @param {number} card
 */
function fillsOn(book, hands, card) {
  const open = openBoxes(book, card);
  /** @type {Fill[]} */
  const all = open.map((box) => ({ box, points: 0, bonus: 0, card: card ^ (1 << box) }));
  /** @type {number[][]} */
  const [starts, places, known] = [[0], [], []];
  for (const { roll, isFirst, isYahtzee, scoring } of hands) {
    if (isYahtzee)
      places.push(...legalFills(book, card, roll, isFirst, open).map((fill) => all.push(fill)));
    else places.push(0);
    for (const { box, points, number } of isYahtzee ? [] : scoring) {
      if (!((card >> box) & 1)) continue;
      known[number] ??= all.push({ box, points, bonus: 0, card: card ^ (1 << box) });
      places.push(known[number]);
    }
    starts.push(places.length);
  }
  const sets = setsOf(book);
  return {
    all,
    zeros: open.length,
    sets,
    starts: Uint16Array.from(starts),
    places: Uint16Array.from(places),
  };
}

/** Neither 0 nor 1,000, unless it is so. @param {number} chance */
function thousandths(chance) {
  const [least, most] = [Number(chance > 1e-5), 1000 - Number(chance < 1 - 1e-5)];
  return Math.min(Math.max(Math.round(1000 * chance), least), most);
}

/** @param {YahtzeeBook} book @param {unknown} _ @param {(share: number) => void} report @returns {PointTables} */
export function solvePoints(book, _, report) {
  const { boxes, threshold, rolls } = book;
  if (boxes.length + book.rules.dice > MOST_BOXES_AND_DICE) {
    throw new Refusal(`A card of ${boxes.length} boxes is too large for a phone to advise on.`);
  }
  const [rows, hands, bonusBit] = [new Rows(book), scoringHands(book), 2 ** boxes.length];
  const values = new Float64Array(rows.firsts[rows.firsts.length - 1]);
  const nudged = new Float64Array(values.length);
  const variances = new Float64Array(rows.firsts.length - 1);

  /** @param {ReturnType<typeof fillsOn>} fills @param {number} upper @param {Float64Array} worths
   * @param {Float64Array} later By row. @param {number} upperBonus */
  function weigh({ all }, upper, worths, later, upperBonus) {
    for (let place = 0; place < all.length; place++) {
      const { box, points, bonus, card } = all[place];
      const subtotal = boxes[box].face ? upper + points : upper;
      const earned = upper < threshold && subtotal >= threshold ? upperBonus : 0;
      worths[place + 1] = points + bonus + earned + later[rows.of(card, subtotal)];
    }
  }

  /** @param {ReturnType<typeof fillsOn>} fills @param {Float64Array} worths */
  function turn(fills, worths) {
    worths[0] = 0;
    for (let place = 1; place <= fills.zeros; place++)
      worths[0] = Math.max(worths[0], worths[place]);
    return solveTurn(fills, worths, rolls);
  }

  /** @param {number} card */
  function solveCard(card) {
    const [fills, first, uppers] = [
      fillsOn(book, hands, card),
      rows.firsts[card],
      rows.uppers[card & rows.upperBits],
    ];
    const worths = new Float64Array(fills.all.length + 1);
    for (let row = uppers.length - 1; row >= 0; row--) {
      weigh(fills, uppers[row], worths, values, book.upper_bonus);
      values[first + row] = turn(fills, worths);
      nudged[first + row] = values[first + row];
      if (!row) break;
      weigh(fills, uppers[row], worths, nudged, book.upper_bonus + NUDGE);
      nudged[first + row] = turn(fills, worths);
    }
    fills.all.forEach((fill, place) => {
      worths[place + 1] +=
        NUDGE * ((worths[place + 1] - values[first]) ** 2 + variances[fill.card]);
    });
    variances[card] = Math.max(turn(fills, worths) - values[first], 0) / NUDGE;
  }

  // Filling a box lowers a card's number, unless it sets the bit of the bonuses: so those go first.
  const cards = upTo(variances.length).map((n) => (n + bonusBit) % variances.length);
  cards.forEach((card, done) => {
    if (card % bonusBit && rows.firsts[card + 1] > rows.firsts[card]) solveCard(card);
    if (done % 64 === 0) report(done / cards.length);
  });
  const unit = values.reduce((most, value) => Math.max(most, value), 1) / MOST;
  const spreads = Uint16Array.from(variances, (variance) => Math.round(Math.sqrt(variance)));
  const bonus = Uint16Array.from(nudged, (more, row) => thousandths((more - values[row]) / NUDGE));
  return {
    unit,
    bonus,
    values: Uint16Array.from(values, (value) => Math.round(value / unit)),
    spreads,
  };
}
