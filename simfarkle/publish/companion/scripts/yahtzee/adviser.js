/** Solves the turn in hand: for points, and in the last rounds for the win. */

import { chancesOfBells } from "../shared/bells.js";
import { newMemory, rounded, startingAt, withRest } from "../shared/numbers.js";
import { emptyCard, filled, fillsOf, openBoxes } from "./card.js";
import { duelWorths } from "./duel.js";
import { pointsBy } from "./points.js";
import { prospectsBy } from "./prospects.js";
import { theGain } from "./reasons.js";
import { NUDGE } from "./solver.js";
import { solveTurn } from "./turn.js";

/** @import { Adviser, Outlook, PageData } from "../shared/types" */
/** @import { Solutions } from "../shared/solutions.js" */
/** @import { PointTables, Standing, YahtzeeBook, YahtzeeDecision, YahtzeeTurn } from "./types" */

/** Between two players, the last so many. More would keep a phone waiting. */
const EXACT_ROUNDS = 2;
const ROUNDS_FOR_THE_WIN = 3;
const LIMITS_IN_TURNS = [0.15, 0.3, 0.55];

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

  /** @param {PageData} data @param {YahtzeeBook} book @param {number} players @param {PointTables} tables */
  constructor(data, book, players, tables) {
    this.data = data;
    this.book = book;
    this.players = players;
    this.points = pointsBy(book, tables);
    this.prospects = prospectsBy(book, this.points);
    const turn = this.points.expected(emptyCard(book)) / book.boxes.length;
    this.limits = LIMITS_IN_TURNS.map((share) => rounded(share * turn, 1));
  }

  explain() {
    if (this.players < 2) return "Advice is for the highest mean score, and exact.";
    return `Advice is for the highest mean score, and in the last ${ROUNDS_FOR_THE_WIN} rounds for the win. Until then, chances of winning are rough.`;
  }

  /** @param {Standing[]} standings */
  #isForTheWin(standings) {
    return (
      standings.length > 1 && openBoxes(this.book, standings[0].card).length <= ROUNDS_FOR_THE_WIN
    );
  }

  /** @param {YahtzeeTurn} turn */
  judge({ standings: [mover] }) {
    return this.#remembered(JSON.stringify(mover), () => ({
      aim: "points",
      meaning: "final score expected",
      error: 0,
      limits: this.limits,
      ...solved(this.book, mover.card, this.points.worths(mover)),
      why: (decision, order) => this.#why(mover, decision, order),
    }));
  }

  /** @param {Standing} mover @param {YahtzeeDecision} decision @param {number[]} order */
  #why(mover, decision, order) {
    const { book, points } = this;
    const after = fillsOf(book, mover.card).all.map((fill) => filled(book, mover, fill));
    /** @param {(standing: Standing) => number} more */
    const valuesWith = (more) =>
      solved(
        book,
        mover.card,
        after.map((each) => points.expected(each) + NUDGE * more(each)),
      ).values(decision);
    const values = valuesWith(() => 0);
    const [now, bonus] = [
      (/** @type {Standing} */ { score }) => score - mover.score,
      points.bonusChance,
    ].map((figure) =>
      valuesWith(figure).map((nudged, n) => Math.round((1e5 * (nudged - values[n])) / NUDGE) / 1e5),
    );
    const [best, second] = order.map((n) => ({
      words: decision.moves[n].words,
      value: values[n],
      now: now[n],
      bonus: bonus[n],
    }));
    return theGain(best, second);
  }

  /** @param {YahtzeeTurn} turn */
  advise(turn) {
    const forPoints = this.judge(turn);
    if (!this.#isForTheWin(turn.standings)) return forPoints;
    return this.#remembered(JSON.stringify(turn.standings), () => {
      const { worths, exact } = this.#winWorths(turn.standings);
      const solution = solved(this.book, turn.standings[0].card, worths);
      const spread = 2 * Math.sqrt(Math.max(solution.start * (1 - solution.start), 1e-4));
      return {
        aim: "wins",
        meaning: "chance of winning",
        error: exact ? 0 : this.data.inputs.error * spread,
        limits: this.data.win_limits,
        ...solution,
        tieBreaks: forPoints.values,
      };
    });
  }

  /** @param {Standing[]} standings */
  #winWorths([mover, ...rivals]) {
    const { book } = this;
    const left = (/** @type {Standing} */ { card }) => openBoxes(book, card).length;
    if (rivals.length === 1 && left(mover) <= EXACT_ROUNDS) {
      return { worths: duelWorths(book, this.points, mover, rivals[0]), exact: true };
    }
    const chance = this.prospects.against(rivals);
    const worths = fillsOf(book, mover.card).all.map((fill) => chance(filled(book, mover, fill)));
    return { worths, exact: !rivals.some(left) };
  }

  /** @param {YahtzeeTurn} turn @param {number} value */
  chances({ standings, seat }, value) {
    if (standings.length < 2) return null;
    if (this.#isForTheWin(standings)) {
      const odds = standings
        .slice(1)
        .map((own) => this.prospects.against(standings.filter((each) => each !== own))(own));
      return startingAt(withRest(value, odds), -seat);
    }
    // Each card's last rounds are solved as it comes to them, so that no one tap waits for all.
    const last = standings[standings.length - 1];
    if (openBoxes(this.book, last.card).length === ROUNDS_FOR_THE_WIN) this.prospects.above(last);
    const { expected, deviation } = this.points;
    const bells = standings.map((own, n) => ({
      mean: n ? expected(own) : value,
      deviation: deviation(own),
    }));
    return startingAt(chancesOfBells(bells), -seat);
  }
}

/** @param {PageData} data @param {YahtzeeBook} book @param {number} players @param {Solutions} solutions */
export function yahtzeeAdviser(data, book, players, solutions) {
  const tables = solutions.kept("points");
  return tables ? new YahtzeeAdviser(data, book, players, tables) : null;
}
