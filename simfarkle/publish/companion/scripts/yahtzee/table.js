/** Follows a game of Yahtzee, entry by entry. */

import { openDecision } from "../shared/judging.js";
import { leaders, startingAt, upTo } from "../shared/numbers.js";
import {
  capital,
  counted,
  diceCount,
  listed,
  numberWord,
  Refusal,
  sorted,
  spaced,
  whole,
} from "../shared/words.js";
import { emptyCard, filled, fillsIn, legalFills } from "./card.js";
import { setsOf } from "./keeps.js";

/** @import { Entry } from "../shared/types" */
/** @import { Fill, Standing, YahtzeeBook, YahtzeeMove, YahtzeeTurn } from "./types" */

export class YahtzeeTable {
  /** @type {Entry[]} */
  entries = [];
  /** @type {YahtzeeTurn[]} */
  turns = [];
  /** @type {number[]} */
  winners = [];

  /** @param {YahtzeeBook} book @param {number} players */
  constructor(book, players) {
    this.book = book;
    this.sets = setsOf(book);
    this.turn = this.#begin(upTo(players).map(() => emptyCard(book)));
  }

  /** By seat. */
  get standings() {
    return startingAt(this.turn.standings, -this.turn.seat);
  }

  get scores() {
    return this.standings.map(({ score }) => score);
  }

  get due() {
    return this.winners.length || openDecision(this.turn)
      ? 0
      : this.sets.dice - this.turn.kept.length;
  }

  /** The turn in which it was filled; -1 if it is open. @param {number} seat @param {number} box */
  turnOf(seat, box) {
    return this.turns.findIndex((turn) => turn.seat === seat && turn.fill?.box === box);
  }

  /** @param {Standing[]} standings @returns {YahtzeeTurn} */
  #begin(standings) {
    const [seat, at] = [this.turns.length % standings.length, this.entries.length];
    return { seat, at, standings, decisions: [], noted: false, kept: "", fill: null };
  }

  /** @param {Entry} entry */
  play(entry) {
    if (this.winners.length) throw new Refusal("The game is over.");
    if (entry.roll !== undefined) this.#roll(entry, entry.roll);
    else if (entry.points === undefined) this.#choose(entry);
    else this.#result(entry);
  }

  /** @param {Entry} entry @param {string} thrown */
  #roll(entry, thrown) {
    const { book, turn, due } = this;
    if (!due) throw new Refusal("Say what was kept before the next roll.");
    if (thrown.length !== due)
      throw new Refusal(`This roll has ${diceCount(due)}, not ${thrown.length}.`);
    const roll = turn.kept + thrown;
    const rollsLeft = entry.last ? 0 : book.rolls - 1 - turn.decisions.length;
    const isFirst = !entry.last && !turn.decisions.length;
    /** @type {YahtzeeMove[]} */
    const moves = legalFills(book, turn.standings[0].card, sorted(roll), isFirst).map((fill) => {
      const { name, label } = book.boxes[fill.box];
      const words = fill.points ? `take ${fill.points} in ${label}` : `give up ${label}`;
      return { entry: { box: name }, words, fill };
    });
    for (const keep of rollsLeft ? this.sets.keepsOf(roll) : []) {
      const words = keep ? `keep ${spaced(keep)}` : `roll all ${numberWord(roll.length)} again`;
      moves.push({ entry: { keep }, words });
    }
    const left = rollsLeft ? counted(rollsLeft, "roll") : "no rolls";
    const situation = `with ${spaced(sorted(roll))} and ${left} left`;
    const at = this.entries.push(entry);
    turn.endingOnly = entry.last;
    turn.decisions.push({ at, roll, situation, moves, made: -1, rollsLeft });
  }

  /** @param {string | undefined} name */
  #openBox(name) {
    const box = this.book.boxes.findIndex((each) => each.name === name);
    if (box < 0) throw new Refusal(`These rules have no ${name} box.`);
    if ((this.turn.standings[0].card >> box) & 1) return box;
    throw new Refusal(`${capital(this.book.boxes[box].label)} is already filled.`);
  }

  /** @param {Entry} entry */
  #choose({ keep, box }) {
    const decision = openDecision(this.turn);
    if (!decision) throw new Refusal("Enter the dice first.");
    const { moves, roll, rollsLeft } = decision;
    const place = moves.findIndex(({ entry }) => entry.keep === keep && entry.box === box);
    if (place >= 0) {
      decision.made = place;
      this.entries.push(moves[place].entry);
      this.turn.kept = keep ?? "";
      if (moves[place].fill) this.#end(moves[place].fill, !this.turn.endingOnly);
    } else if (keep === undefined) {
      this.#openBox(box);
      const allowed = moves.flatMap(({ fill }) => (fill ? this.book.boxes[fill.box].label : []));
      throw new Refusal(`This Yahtzee is a forced joker: it must go in ${listed(allowed, "or")}.`);
    } else if (!rollsLeft) throw new Refusal("No rolls are left. Choose a box.");
    else if (keep === sorted(roll)) throw new Refusal("All the dice are kept. Choose a box.");
    else throw new Refusal(`${spaced(keep)} is not among ${spaced(roll)}.`);
  }

  /** @param {Entry} entry */
  #result(entry) {
    const { book, turn } = this;
    const box = this.#openBox(entry.box);
    const fills = fillsIn(book, turn.standings[0].card, box).filter(
      ({ points }) => points === entry.points,
    );
    const fill = entry.bonus ? fills.find(({ bonus }) => bonus) : fills[0];
    if (!fills.length)
      throw new Refusal(`${capital(book.boxes[box].label)} cannot score ${entry.points}.`);
    if (!fill) throw new Refusal("This turn earns no Yahtzee bonus.");
    this.entries.push(entry);
    this.#end(fill, false);
  }

  /** @param {Fill} fill @param {boolean} noted */
  #end(fill, noted) {
    const [mover, ...others] = this.turn.standings;
    this.turns.push(Object.assign(this.turn, { fill, noted }));
    this.turn = this.#begin([...others, filled(this.book, mover, fill)]);
    if (this.turns.length === this.book.boxes.length * (1 + others.length)) {
      this.winners = leaders(this.scores);
    }
  }

  /** @param {string[]} names */
  news(names) {
    const [last, { decisions, seat }] = [this.turns.at(-1), this.turn];
    const made = decisions.findLast((decision) => decision.made >= 0);
    if (made) return `${names[seat]} chose to ${made.moves[made.made].words}.`;
    if (!last?.fill) return "";
    const { box, points, bonus } = last.fill;
    const upper = this.scores[last.seat] - last.standings[0].score - points - bonus;
    const did = `${points ? `took ${points} in` : "gave up"} ${this.book.boxes[box].label}`;
    const more = [
      bonus && `a Yahtzee bonus of ${whole(bonus)}`,
      upper && `the upper bonus of ${whole(upper)}`,
    ];
    const earned = listed(more.flatMap((each) => each || []));
    return `${names[last.seat]} ${did}${earned && `, and earned ${earned}`}.`;
  }
}
