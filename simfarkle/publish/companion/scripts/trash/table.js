/** Follows a match of Trash. A turn is a hand, and a score is the slots left. */

import { upTo } from "../shared/numbers.js";
import { listed, Refusal } from "../shared/words.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Book, Entry, Turn } from "../shared/types" */
/** @typedef {{ slots: number[], starter: number }} Standing */

/** @param {Rules} rules @param {Standing} before @param {number[]} filled Seats, the first to fill first. */
export function afterHand({ next_starter, goal }, { slots: before, starter }, filled) {
  const slots = before.map((count, seat) => count - Number(filled.includes(seat)));
  const next =
    next_starter === "winner" ? filled[0] : 1 + (next_starter === "loser" ? filled[0] : starter);
  return {
    slots,
    starter: next % slots.length,
    winners: upTo(slots.length).filter((seat) => slots[seat] <= goal),
  };
}

export class TrashTable {
  /** @type {Entry[]} */
  entries = [];
  /** @type {(Turn & { slots: number[] })[]} Each with the slots after it. */
  turns = [];
  /** @type {number[]} */
  winners = [];
  due = 0;
  starter = 0;

  /** @param {Book} book @param {number} players */
  constructor({ rules }, players) {
    this.rules = rules;
    /** @type {number[]} */
    this.scores = upTo(players).fill(rules.cards);
  }

  get turn() {
    return { seat: this.starter, at: this.entries.length, decisions: [], noted: false };
  }

  /** @param {Entry} entry */
  play({ filled = [] }) {
    if (this.winners.length) throw new Refusal("The match is over.");
    if (!filled.length) throw new Refusal("Say who won the hand.");
    if (filled.length > 1 && !this.rules.last_turn)
      throw new Refusal("Under these rules only one player wins a hand.");
    const { slots, starter, winners } = afterHand(
      this.rules,
      { slots: this.scores, starter: this.starter },
      filled,
    );
    this.turns.push({ ...this.turn, slots });
    this.entries.push({ filled });
    Object.assign(this, { scores: slots, starter, winners });
  }

  /** @param {string[]} names */
  news(names) {
    const [winner, ...others] = (this.entries.at(-1)?.filled ?? []).map((seat) => names[seat]);
    const also = others.length ? `, and ${listed(others)} filled up too` : "";
    const won = winner ? `${winner} won the hand${also}. ` : "";
    return won + (this.winners.length ? "" : `${names[this.starter]} starts.`);
  }
}
