/** Where a roll may go on a scorecard, and what that earns. */

import { newMemory, upTo } from "../shared/numbers.js";
import { setsOf } from "./keeps.js";

/** @import { Fill, Fills, Standing, YahtzeeBook } from "./types" */

/** @param {YahtzeeBook} book @returns {Standing} */
export function emptyCard(book) {
  return { card: 2 ** book.boxes.length - 1, upper: 0, score: 0 };
}

/** @param {YahtzeeBook} book @param {number} card */
export function openBoxes(book, card) {
  return upTo(book.boxes.length).filter((box) => (card >> box) & 1);
}

/** @param {YahtzeeBook} book @param {number} card @param {string} roll Sorted.
 * @param {boolean} isFirst Whether there was no reroll. @returns {Fill[]} */
export function legalFills(book, card, roll, isFirst, open = openBoxes(book, card)) {
  const { boxes } = book;
  const [bonusBit, isYahtzee] = [1 << boxes.length, roll[0] === roll.at(-1)];
  const usual = book.points[roll];
  const served = (isFirst && book.first_points?.[roll]) || usual;
  let [allowed, points] = [open, usual];
  if (isYahtzee && book.joker !== "none" && open.every((box) => boxes[box].name !== "yahtzee")) {
    const own = open.filter((box) => boxes[box].face === Number(roll[0]));
    const lower = open.filter((box) => !boxes[box].face);
    if (!own.length) points = book.joker_points[roll];
    if (book.joker === "forced") allowed = [own, lower].find((some) => some.length) ?? open;
  }
  const bonus = isYahtzee ? book.yahtzee_bonus : 0;
  return allowed.map((box) => {
    const starts = bonus && boxes[box].name === "yahtzee" ? bonusBit : 0;
    const after = (card ^ (1 << box)) | starts;
    const more = served[box] - usual[box];
    return { box, points: points[box] + more, bonus: card & bonusBit ? bonus : 0, card: after };
  });
}

/** @param {YahtzeeBook} book @param {Standing} standing @param {Fill} fill @returns {Standing} */
export function filled(book, { upper, score }, fill) {
  const subtotal = upper + (book.boxes[fill.box].face ? fill.points : 0);
  const bonus = upper < book.threshold && subtotal >= book.threshold ? book.upper_bonus : 0;
  return { card: fill.card, upper: subtotal, score: score + fill.points + fill.bonus + bonus };
}

/** @type {(key: string, make: () => Fills) => Fills} */
const remembered = newMemory(500);

/** Every way in which a turn on this card can end. @param {YahtzeeBook} book @param {number} card */
export function fillsOf(book, card) {
  return remembered(`${book.id} ${card}`, () => {
    /** @type {Map<number, number>} */
    const known = new Map();
    /** @type {[Fill[], number[], number[]]} */
    const [all, starts, places] = [[], [0], []];
    const [open, sets] = [openBoxes(book, card), setsOf(book)];
    const hands = [...sets.rolls, ...(book.first_points ? sets.rolls : [])];
    for (const [hand, roll] of hands.entries()) {
      for (const fill of legalFills(book, card, roll, hand >= sets.rolls.length, open)) {
        const key = 64 * fill.points + 2 * fill.box + Number(fill.bonus > 0 || fill.card > card);
        if (!known.has(key)) known.set(key, all.push(fill) - 1);
        places.push(known.get(key) ?? 0);
      }
      starts.push(places.length);
    }
    return { sets, all, starts: Uint16Array.from(starts), places: Uint16Array.from(places) };
  });
}

/** Those in one box, lowest first, and without a bonus before with one.
 * @param {YahtzeeBook} book @param {number} card @param {number} box */
export function fillsIn(book, card, box) {
  const own = fillsOf(book, card).all.filter((fill) => fill.box === box);
  return own.sort((a, b) => a.points - b.points || a.bonus - b.bonus || a.card - b.card);
}
