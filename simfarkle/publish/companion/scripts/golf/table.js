/** Follows a match of Golf. A turn is one player's score in one hole. */

import { leaders, sum, upTo } from "../shared/numbers.js";
import { counted, Refusal, whole } from "../shared/words.js";
import { checkCopies, JOKER, pointsOfCard, pointsOfLayout, RANKS } from "./cards.js";

/** @import { Book, Entry, Turn } from "../shared/types" */
/** @typedef {Turn & { points: number, penalty: number }} GolfTurn */

export class GolfTable {
  /** @type {Entry[]} */
  entries = [];
  /** @type {GolfTurn[]} */
  turns = [];
  /** @type {number[]} */
  winners = [];
  due = 0;

  /** @param {Book} book @param {number} players */
  constructor({ rules }, players) {
    this.rules = rules;
    this.players = players;
    this.slots = rules.rows * rules.columns;
  }

  get turn() {
    const at = this.entries.length;
    return { seat: at % this.players, at, decisions: [], noted: false };
  }

  /** How many are over. */
  get holes() {
    return Math.floor(this.turns.length / this.players);
  }

  get starter() {
    return this.holes % this.players;
  }

  get scores() {
    return this.totalsAfter(this.turns.length);
  }

  /** Those of the hole in hand. */
  get entered() {
    return this.entries.slice(this.holes * this.players);
  }

  /** @param {number} turns */
  totalsAfter(turns) {
    return upTo(this.players).map((seat) =>
      sum(
        this.turns
          .slice(0, turns)
          .map((turn) => (turn.seat === seat ? turn.points + turn.penalty : 0)),
      ),
    );
  }

  /** @param {Entry} entry */
  play(entry) {
    if (this.winners.length) throw new Refusal("The match is over.");
    if (entry.out && this.entered.some(({ out }) => out))
      throw new Refusal("Another player went out in this hole.");
    const points = entry.cards ? this.#addedUp(entry.cards) : this.#checked(entry.points);
    this.turns.push({ ...this.turn, points, penalty: 0 });
    this.entries.push(entry);
    if (!this.turn.seat) this.#endHole();
  }

  /** @param {string} cards */
  #addedUp(cards) {
    if (cards.length !== this.slots)
      throw new Refusal(`A layout has ${this.slots} cards, not ${cards.length}.`);
    checkCopies(this.rules, this.entered.map((entry) => entry.cards ?? "").join("") + cards);
    return pointsOfLayout(this.rules, cards);
  }

  /** Only what no layout could come near is refused. @param {number} points */
  #checked(points = Number.NaN) {
    const { rules, slots } = this;
    if (!Number.isInteger(points)) throw new Refusal("Give this hole's points.");
    const values = [...RANKS, ...(rules.jokers ? JOKER : "")].map((card) =>
      pointsOfCard(rules, card),
    );
    const each = [0, ...values, rules.pair_of_twos, rules.pair_of_jokers, ...rules.matched_columns];
    const [low, high] = [Math.min(...each) * slots, Math.max(...each) * slots];
    if (points < low || points > high)
      throw new Refusal(`No layout of ${slots} cards scores ${whole(points)}.`);
    return points;
  }

  #endHole() {
    const [{ rules }, hole] = [this, this.turns.slice(-this.players)];
    const out = hole.find(({ at }) => this.entries[at].out);
    if (out && hole.some(({ points }) => points < out.points)) {
      out.penalty =
        rules.going_out_penalty === "double" ? Math.max(out.points, 0) : rules.going_out_penalty;
    }
    const atLimit = rules.score_limit && Math.max(...this.scores) >= rules.score_limit;
    if (atLimit || this.holes === rules.holes)
      this.winners = leaders(this.scores.map((score) => -score));
  }

  /** @param {string[]} names */
  news(names) {
    const last = this.turns.at(-1);
    const scored = last ? `${names[last.seat]} scored ${whole(last.points)}. ` : "";
    if (this.turn.seat) return scored;
    const out = this.turns.slice(-this.players).find(({ penalty }) => penalty);
    const penalty = out
      ? `Going out costs ${names[out.seat]} ${counted(out.penalty, "point")}. `
      : "";
    return (
      scored +
      penalty +
      (this.winners.length ? "" : `${names[this.starter]} starts hole ${this.holes + 1}.`)
    );
  }
}
