/** Solves the turn in hand: for points, and in the last rounds for the win. */

import { newMemory, startingAt, withRest } from "../shared/numbers.js";
import { counted } from "../shared/words.js";
import { chancesOfBells } from "./bells.js";
import { filled, fillsOf, openBoxes } from "./card.js";
import { duelWorths } from "./duel.js";
import { loadPoints } from "./points.js";
import { loadProspects } from "./prospects.js";
import { solveTurn } from "./turn.js";

/** @import { Adviser, Outlook, PageData } from "../shared/types" */
/** @import { Against } from "./prospects.js" */
/** @import { Points } from "./points.js" */
/** @import { Standing, YahtzeeBook, YahtzeeDecision, YahtzeeTables, YahtzeeTurn } from "./types" */

/** Between two players, the last so many. More would keep a phone waiting. */
const EXACT_ROUNDS = 2;

/** @param {YahtzeeBook} book @param {number} card @param {number[]} worths By fill. */
export function solved(book, card, worths) {
  const [fills, stages] = [fillsOf(book, card), /** @type {Float64Array[]} */ ([])];
  const start = solveTurn(fills, worths, book.rolls, stages);
  /** @param {YahtzeeDecision} decision */
  const values = ({ moves, rollsLeft }) =>
    moves.map(({ entry, fill }) => {
      if (!fill) return stages[rollsLeft - 1][fills.sets.number(entry.keep ?? "")];
      const { points, bonus, card: after } = fill;
      return worths[
        fills.all.findIndex(
          (each) => each.card === after && each.points === points && each.bonus === bonus,
        )
      ];
    });
  return { start, values };
}

/** @implements {Adviser<YahtzeeTurn>} */
class YahtzeeAdviser {
  /** @type {(key: string, make: () => Outlook<YahtzeeDecision>) => Outlook<YahtzeeDecision>} */
  #remembered = newMemory(300);

  /** @param {PageData<YahtzeeBook>} data @param {YahtzeeTables} tables @param {Points} points @param {Against} against */
  constructor(data, tables, points, against) {
    this.data = data;
    this.tables = tables;
    this.points = points;
    this.against = against;
  }

  /** @param {number} players */
  explain(players) {
    const rounds = this.tables.win_rounds;
    if (players < 2 || !rounds) return "Advice is for the highest mean score, and exact.";
    const aims = `for the highest mean score, and in the last ${counted(rounds, "round")} for the win`;
    return `Advice is ${aims}. Until then, chances of winning are rough.`;
  }

  /** @param {Standing[]} standings */
  #isForTheWin(standings) {
    return (
      standings.length > 1 &&
      openBoxes(this.data.book, standings[0].card).length <= this.tables.win_rounds
    );
  }

  /** @param {YahtzeeTurn} turn */
  judge({ standings: [mover] }) {
    return this.#remembered(JSON.stringify(mover), () => ({
      aim: "points",
      meaning: "final score expected",
      error: 0,
      limits: this.tables.limits,
      ...solved(this.data.book, mover.card, this.points.worths(mover)),
    }));
  }

  /** @param {YahtzeeTurn} turn */
  advise(turn) {
    const forPoints = this.judge(turn);
    if (!this.#isForTheWin(turn.standings)) return forPoints;
    return this.#remembered(JSON.stringify(turn.standings), () => {
      const { worths, exact } = this.#winWorths(turn.standings);
      const solution = solved(this.data.book, turn.standings[0].card, worths);
      const spread = 2 * Math.sqrt(Math.max(solution.start * (1 - solution.start), 1e-4));
      return {
        aim: "wins",
        meaning: "chance of winning",
        error: exact ? 0 : this.tables.error * spread,
        limits: this.data.win_limits,
        ...solution,
        tieBreaks: forPoints.values,
      };
    });
  }

  /** @param {Standing[]} standings */
  #winWorths([mover, ...rivals]) {
    const { book } = this.data;
    const left = (/** @type {Standing} */ { card }) => openBoxes(book, card).length;
    if (rivals.length === 1 && left(mover) <= EXACT_ROUNDS) {
      return { worths: duelWorths(book, this.points, mover, rivals[0]), exact: true };
    }
    const chance = this.against(rivals);
    const worths = fillsOf(book, mover.card).all.map((fill) => chance(filled(book, mover, fill)));
    return { worths, exact: !rivals.some(left) };
  }

  /** @param {YahtzeeTurn} turn @param {number} value */
  chances({ standings, seat }, value) {
    if (standings.length < 2) return null;
    if (this.#isForTheWin(standings)) {
      const odds = standings
        .slice(1)
        .map((own) => this.against(standings.filter((each) => each !== own))(own));
      return startingAt(withRest(value, odds), -seat);
    }
    const { expected, deviation } = this.points;
    const bells = standings.map((own, n) => ({
      mean: n ? expected(own) : value,
      deviation: deviation(own),
    }));
    return startingAt(chancesOfBells(bells), -seat);
  }
}

/** @param {PageData<YahtzeeBook>} data @param {YahtzeeTables} tables */
export async function yahtzeeAdviser(data, tables) {
  const points = await loadPoints(data.book, tables);
  return new YahtzeeAdviser(data, tables, points, await loadProspects(points, tables));
}
