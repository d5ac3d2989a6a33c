/** The chances of a match, from playing it out many times. Everybody takes each discard that fits. */

import { upTo } from "../shared/numbers.js";
import { packOf, wildRanks } from "./rules.js";
import { afterHand } from "./table.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Book } from "../shared/types" */
/** @import { Standing } from "./table.js" */

const MATCHES = 20_000;

/** Seeded, so that one standing always has the same chances. Gives a whole number below its argument. */
function newRandom() {
  let state = 1;
  return (/** @type {number} */ below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/**
 * A face-down card is drawn only when it is lifted, since until then it is as unknown as the stock.
 * Sets of ranks and of slots have a bit for each.
 */
class Hand {
  /** @param {Rules} rules @param {number[]} slots @param {number[]} pack @param {(below: number) => number} random */
  constructor(rules, slots, pack, random) {
    this.rules = rules;
    this.random = random;
    this.wilds = wildRanks(rules).reduce((set, rank) => set | (1 << rank), 0);
    this.faceDown = slots.map((count) => (2 << count) - 2);
    this.fits = this.faceDown.map((own) => own | this.wilds);
    /** Of the stock, and of the layouts too until the pile has been shuffled. */
    this.unseen = pack.slice();
    this.inStock = pack.length - slots.reduce((all, count) => all + count);
    this.stock = this.unseen;
    /** @type {number[]} */
    this.pile = [];
    if (rules.first_discard) this.pile.push(this.#draw());
  }

  /** @param {number[]} cards */
  #anyOf(cards) {
    const place = this.random(cards.length);
    const card = cards[place];
    cards[place] = cards[cards.length - 1];
    cards.pop();
    return card;
  }

  #draw() {
    if (!this.inStock) {
      // What was never drawn lies in the layouts, and the pile below its top is the new stock.
      this.stock = this.pile.splice(0, this.pile.length - 1);
      this.inStock = this.stock.length;
    }
    this.inStock--;
    return this.#anyOf(this.stock);
  }

  /** Returns whether it fills the layout. @param {number} seat */
  playTurn(seat) {
    const { pile, fits, faceDown } = this;
    const takes = pile.length && (fits[seat] >> pile[pile.length - 1]) & 1;
    let card = (takes && pile.pop()) || this.#draw();
    while ((fits[seat] >> card) & 1 && faceDown[seat]) {
      const [own, first] = [1 << card, faceDown[seat] & -faceDown[seat]];
      if (!(own & this.wilds)) fits[seat] ^= own;
      else if (!this.rules.wilds_move) fits[seat] ^= first;
      // A wild card, whether drawn or moved on by its slot's own, takes the first face-down slot.
      faceDown[seat] ^= faceDown[seat] & own || first;
      card = this.#anyOf(this.unseen);
    }
    pile.push(card);
    return !faceDown[seat];
  }

  /** Whether every card that anybody needs lies in a layout. */
  get isBlocked() {
    return !this.inStock && !this.pile.some((card) => this.fits.some((own) => (own >> card) & 1));
  }
}

/** The seats that fill their layouts; none if it must be dealt again. @param {Hand} hand @param {Standing} standing */
function played(hand, { slots, starter }) {
  /** @type {number[]} */
  const filled = [];
  for (let seat = starter; seat !== filled[0]; seat = (seat + 1) % slots.length) {
    if (hand.playTurn(seat)) filled.push(seat);
    if (filled.length ? !hand.rules.last_turn : hand.isBlocked) break;
  }
  return filled;
}

/** By seat. @param {Book} book @param {Standing} standing */
export function simulateChances({ rules }, standing) {
  const [pack, random, shares] = [packOf(rules), newRandom(), upTo(standing.slots.length).fill(0)];
  for (let match = 0; match < MATCHES; match++) {
    let now = { ...standing, winners: upTo(0) };
    while (!now.winners.length) {
      const filled = played(new Hand(rules, now.slots, pack, random), now);
      if (filled.length) now = afterHand(rules, now, filled);
    }
    for (const seat of now.winners) shares[seat] += 1 / now.winners.length / MATCHES;
  }
  // Nothing is certain just because it never came up.
  return shares.map((share) => Math.min(Math.max(share, 1 / MATCHES), 1 - 1 / MATCHES));
}
