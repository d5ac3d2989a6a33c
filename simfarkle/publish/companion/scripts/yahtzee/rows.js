/** A row is a card with its upper subtotal, as far as that matters. They lie as in `yahtzee/model/tables.py`. */

import { sum, upTo } from "../shared/numbers.js";

/** @import { YahtzeeBook } from "./types" */

/** By the open upper boxes: the subtotals that can arise, and leave the bonus in doubt. @param {YahtzeeBook} book */
function liveSubtotals({ boxes, threshold, rules }) {
  const faces = boxes.map(({ face }) => face).filter(Boolean);
  return upTo(2 ** faces.length).map((bits) => {
    let made = [0];
    for (const face of faces.filter((_, box) => !((bits >> box) & 1))) {
      made = [
        ...new Set(
          made.flatMap((total) => upTo(rules.dice + 1).map((count) => total + count * face)),
        ),
      ];
    }
    const toCome = rules.dice * sum(faces.filter((_, box) => (bits >> box) & 1));
    return made
      .filter((total) => total < threshold && total + toCome >= threshold)
      .sort((a, b) => a - b);
  });
}

export class Rows {
  /** @param {YahtzeeBook} book */
  constructor(book) {
    const [live, bonusBit] = [liveSubtotals(book), 2 ** book.boxes.length];
    const yahtzee = 1 << book.boxes.findIndex(({ name }) => name === "yahtzee");
    this.upperBits = live.length - 1;
    /** By the open upper boxes: each row's subtotal. In the first, the bonus is settled. */
    this.uppers = live.map((own) => [book.threshold, ...own]);
    this.offsets = live.map((own) => Uint8Array.from(upTo(256), (total) => own.indexOf(total) + 1));
    /** By card, and then the count of all. */
    this.firsts = new Int32Array((book.yahtzee_bonus ? 2 : 1) * bonusBit + 1);
    for (let card = 0; card + 1 < this.firsts.length; card++) {
      const canArise = card < bonusBit || !(card & yahtzee);
      this.firsts[card + 1] =
        this.firsts[card] + (canArise ? this.uppers[card & this.upperBits].length : 0);
    }
  }

  /** @param {number} card @param {number} upper */
  of(card, upper) {
    return this.firsts[card] + (this.offsets[card & this.upperBits][upper] ?? 0);
  }
}
