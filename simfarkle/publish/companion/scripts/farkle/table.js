/** Follows a game of Farkle, entry by entry. */

import { openDecision } from "../shared/judging.js";
import { leaders, startingAt, upTo } from "../shared/numbers.js";
import { diceCount, listed, Refusal, sorted, spaced, whole } from "../shared/words.js";
import { choicesAfter, endTurn, firstPhase, isLastTurn } from "./house.js";
import { checkResult } from "./results.js";

/** @import { Entry } from "../shared/types" */
/** @import { FarkleBook, FarkleMove, FarkleTurn, Scene, Spot } from "./types" */

export class FarkleTable {
  /** @type {Entry[]} */
  entries = [];
  /** @type {FarkleTurn[]} */
  turns = [];
  /** @type {number[]} */
  winners = [];

  /** @param {FarkleBook} book @param {number} players */
  constructor(book, players) {
    const zeros = upTo(players).fill(0);
    this.book = book;
    const lastTurns = book.house.rounds * players;
    this.turn = this.#begin({ scores: zeros, streaks: zeros, place: 0, lastTurns }, null);
  }

  get scores() {
    return this.scoresBefore(this.turn);
  }

  /** By seat, in points. @param {FarkleTurn} turn */
  scoresBefore({ scene, seat }) {
    return startingAt(scene.scores, -seat).map((score) => score * this.book.house.unit);
  }

  get due() {
    return this.winners.length || openDecision(this.turn) ? 0 : this.diceIn(this.turn.spot);
  }

  /** @param {Spot} spot */
  diceIn(spot) {
    return this.book.phases[spot.phase].dice;
  }

  /** @param {Spot} spot */
  totalAt(spot) {
    return whole(spot.level * this.book.step);
  }

  /** @param {Scene} scene @param {Spot | null} left By the last bank. @returns {FarkleTurn} */
  #begin(scene, left) {
    const [seat, at] = [this.turns.length % scene.scores.length, this.entries.length];
    const spot = { level: 0, phase: firstPhase(this.book, scene) };
    const offer = left && { level: left.level, phase: spot.phase + left.phase };
    const start = {
      seat,
      at,
      scene,
      offer,
      spot,
      misses: 0,
      ending: "",
      noted: false,
      mayHaveOffer: false,
    };
    if (!offer) return { ...start, decisions: [] };
    const moves = [
      { entry: { press: true }, words: "press", action: "roll", ...offer },
      { entry: { press: false }, words: "start fresh", action: "roll", ...spot },
    ];
    const situation = `offered ${this.totalAt(offer)} with ${diceCount(this.diceIn(offer))}`;
    return { ...start, decisions: [{ at, roll: "", situation, moves, made: -1, from: spot }] };
  }

  /** @param {Entry} entry */
  play(entry) {
    if (this.winners.length) throw new Refusal("The game is over.");
    if (entry.roll !== undefined) this.#roll(entry.roll);
    else if (entry.keep !== undefined) this.#keep(entry);
    else if (entry.press !== undefined) this.#answer(entry.press);
    else this.#result(entry);
  }

  /** @param {boolean} press */
  #answer(press) {
    if (openDecision(this.turn)?.roll === "") this.#make(press ? 0 : 1);
    else if (press) throw new Refusal("There is nothing to press.");
  }

  /** @param {string} roll */
  #roll(roll) {
    this.#answer(false);
    const { book, turn, due } = this;
    if (!due) throw new Refusal("Say what was kept before the next roll.");
    if (roll.length !== due)
      throw new Refusal(`This roll has ${diceCount(due)}, not ${roll.length}.`);
    this.entries.push({ roll });
    const missed = due === 1 && !book.keeps[roll].length;
    turn.misses = missed ? turn.misses + 1 : 0;
    if (!missed || turn.misses === book.rules.last_die_tries) this.#weigh(roll);
  }

  /** @param {string} roll */
  #weigh(roll) {
    const { book, turn } = this;
    const wins = book.winning_rolls.includes(roll);
    const choices = wins ? [] : choicesAfter(book, turn.scene, turn.spot, roll);
    /** @type {FarkleMove[]} */
    const moves = choices.map(({ keep, action, ...spot }) => {
      /** @type {Record<string, string>} */
      const ending = {
        roll: `roll ${diceCount(this.diceIn(spot))}`,
        bank: `bank ${this.totalAt(spot)}`,
      };
      const words = `keep ${spaced(keep)} and ${ending[action] ?? "end the turn"}`;
      return { entry: { keep, action }, words, action, ...spot };
    });
    const [at, from] = [this.entries.length, turn.spot];
    const total = from.level ? ` on a total of ${this.totalAt(from)}` : "";
    const situation = `with ${spaced(sorted(roll))}${total}`;
    turn.decisions.push({ at, roll, situation, moves, made: moves.length ? -1 : 0, from });
    if (moves.length) return;
    const action = wins ? "win" : "farkle";
    moves.push({ entry: {}, words: wins ? "win at once" : "farkle", action, ...from });
    this.#end(action, true, false);
  }

  /** @param {Entry} entry */
  #keep({ keep = "", action }) {
    const decision = openDecision(this.turn);
    if (!decision?.roll) throw new Refusal("A keep must follow a roll that scores.");
    const { moves } = decision;
    const place = moves.findIndex(({ entry }) => entry.keep === keep && entry.action === action);
    if (place >= 0) return this.#make(place);
    const alike = moves.filter(({ entry }) => entry.keep === keep);
    const legal = alike.length
      ? alike.map(({ words }) => words)
      : [...new Set(moves.map(({ entry }) => `keep ${spaced(entry.keep ?? "")}`))];
    throw new Refusal(`With ${spaced(decision.roll)} you may only ${listed(legal, "or")}.`);
  }

  /** @param {number} place Among the moves of the open decision. */
  #make(place) {
    const decision = this.turn.decisions[this.turn.decisions.length - 1];
    const { entry, action, level, phase } = decision.moves[place];
    decision.made = place;
    this.entries.push(entry);
    this.turn.spot = { level, phase };
    if (action !== "roll") this.#end(action, true, true);
  }

  /** @param {Entry} entry */
  #result(entry) {
    const { book, turn } = this;
    const [open, { action = "", points = 0, leaving }] = [openDecision(turn), entry];
    if (open?.roll || (action !== "farkle" && turn.decisions.some(({ roll }) => roll))) {
      throw new Refusal("A turn whose dice are noted must end with a keep, or in a farkle.");
    }
    checkResult(book, turn, entry);
    const last = this.entries.at(-1)?.roll ?? "";
    this.entries.push(entry);
    if (turn.misses && action === "farkle") return this.#weigh(last);
    // Nobody said whether they pressed, so there is nothing to judge.
    if (open) turn.decisions.pop();
    if (action === "bank") {
      turn.spot = { level: points / book.step, phase: (leaving ?? 0) % book.phases[0].dice };
    }
    this.#end(action, false, leaving !== undefined);
  }

  /** @param {string} ending @param {boolean} noted @param {boolean} spareDiceKnown */
  #end(ending, noted, spareDiceKnown) {
    const { book, turn } = this;
    const { next, over, mayPress } = endTurn(book.house, turn.scene, ending, turn.spot.level);
    const { offer } = book.phases[turn.spot.phase];
    const left = { level: turn.spot.level, phase: (offer + 1) % book.phases[0].dice };
    this.turns.push(Object.assign(turn, { ending, noted }));
    this.turn = this.#begin(next, mayPress && spareDiceKnown && offer >= 0 ? left : null);
    this.turn.mayHaveOffer = mayPress && !spareDiceKnown && book.rules.press;
    if (over) this.winners = ending === "win" ? [turn.seat] : leaders(this.scores);
  }

  /** @param {string[]} names */
  news(names) {
    const [last, { misses, decisions, seat }] = [this.turns.at(-1), this.turn];
    const made = decisions.findLast((decision) => decision.made >= 0);
    if (misses)
      return `${this.entries.at(-1)?.roll} misses. Try ${misses + 1} of ${this.book.rules.last_die_tries}.`;
    if (made) {
      const hot = made.roll && this.diceIn(this.turn.spot) === this.book.phases[0].dice;
      return `${hot ? "Hot dice! " : ""}${names[seat]} chose to ${made.moves[made.made].words}.`;
    }
    return last ? `${names[last.seat]} ${this.#outcome(last)}.` : "";
  }

  /** @param {FarkleTurn} turn The last that is over. */
  #outcome(turn) {
    const roll = turn.noted ? ` with ${spaced(turn.decisions.at(-1)?.roll ?? "")}` : "";
    if (turn.ending === "win") return `won at once${roll}`;
    if (turn.ending === "stop") return turn.noted ? "could neither bank nor roll" : "had no score";
    if (turn.ending === "bank") {
      const begins = isLastTurn(this.turn.scene) && !isLastTurn(turn.scene);
      return `banked ${this.totalAt(turn.spot)}${begins ? ", and the last turns begin" : ""}`;
    }
    const penalty = this.scoresBefore(turn)[turn.seat] - this.scores[turn.seat];
    const lost = turn.spot.level ? `, losing ${this.totalAt(turn.spot)}` : "";
    return `farkled${roll}${lost}${penalty ? `. The streak costs ${whole(penalty)}` : ""}`;
  }
}
