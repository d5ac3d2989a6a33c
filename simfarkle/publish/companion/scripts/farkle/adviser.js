/** Solves the turn in hand: for the win at a table, and alone for points. */

import { leaders, newMemory, startingAt, withRest } from "../shared/numbers.js";
import { percent } from "../shared/words.js";
import { TurnSolver } from "./backward.js";
import { finalOdds, winWorths } from "./catching.js";
import { duelAppraiser } from "./duel.js";
import { modelAppraiser } from "./estimate.js";
import { anyoneFinished, choicesAfter, endTurn, firstPhase, isLastTurn, spanOf } from "./house.js";
import { theRisk, theScores } from "./reasons.js";

/** @import { Solutions } from "../shared/solutions.js" */
/** @import { Adviser, Outlook, PageData } from "../shared/types" */
/** @import { Appraiser, FarkleBook, FarkleDecision, FarkleTurn, Scene, Span, Spot, TurnTables, Worths } from "./types" */

const Z95 = 1.96;
const SAME_POINTS = 1e-6;
/** A turn is solved anew each time that it climbs by so many levels. */
const STRIDE = 64;

/** The highest that the latest decision offers. @param {FarkleTurn} turn */
function levelOf({ decisions }) {
  return decisions.at(-1)?.moves[0].level ?? 0;
}

/** @implements {Adviser<FarkleTurn>} */
class FarkleAdviser {
  /** @type {(key: string, make: () => Outlook<FarkleDecision>) => Outlook<FarkleDecision>} */
  #remembered = newMemory(300);
  /** @type {Appraiser | null} */
  #duel = null;

  /** @param {PageData} data @param {FarkleBook} book @param {number} players @param {Solutions} solutions @param {TurnTables} tables */
  constructor(data, book, players, solutions, tables) {
    this.data = data;
    this.book = book;
    this.players = players;
    this.solutions = solutions;
    this.tables = tables;
    this.solver = new TurnSolver(book, players > 1);
    this.estimate =
      players > 1 && modelAppraiser(book.house, tables.models[players], tables.catching);
  }

  /** Two players have the estimate until their game is solved. */
  get appraiser() {
    if (this.players === 2 && !this.#duel) {
      const solved = this.solutions.kept("duel", this.tables);
      this.#duel = solved ? duelAppraiser(this.book.house, this.solver.columns - 1, solved) : null;
    }
    return this.#duel ?? this.estimate;
  }

  explain() {
    const { appraiser } = this;
    if (!appraiser) return "Advice is for the most points in each turn, up to those that win.";
    if (!appraiser.error)
      return "Advice is for the win at these scores, from the exact solution for two.";
    const why = this.solutions.refusal("duel");
    const estimates = `Chances are estimates, with a standard error of ${percent(appraiser.error, 1)}, until the last turns.`;
    return [
      "Advice is for the win, at this table and these scores.",
      this.players === 2 && why,
      estimates,
    ]
      .filter(Boolean)
      .join(" ");
  }

  /**
   * By points, luck and loss count every point, but no move is better than a bank that wins.
   * @param {FarkleTurn} turn @returns {Outlook<FarkleDecision>}
   */
  judge(turn) {
    const [outlook, last] = [this.#outlook(turn, false), turn.decisions.at(-1)];
    const made = last?.moves[last.made];
    if (!last || made?.action !== "bank" || !this.#endsAlone(turn.scene, made.level))
      return outlook;
    const capped = outlook.values(last).map((value, _, all) => Math.min(value, all[last.made]));
    return { ...outlook, values: (asked) => (asked === last ? capped : outlook.values(asked)) };
  }

  /** @param {FarkleTurn} turn */
  advise(turn) {
    return this.#outlook(turn, this.#endsAlone(turn.scene, levelOf(turn)));
  }

  /** Whether a bank takes a lone player to the target. @param {Scene} scene @param {number} level */
  #endsAlone(scene, level) {
    const { house } = this.book;
    return this.players === 1 && scene.scores[0] + level * house.step >= house.target;
  }

  /** @param {FarkleTurn} turn @param {boolean} toFinish Whether points count only up to the target. */
  #outlook(turn, toFinish) {
    const [{ scene, offer }, { appraiser }] = [turn, this];
    const reached = STRIDE * (1 + Math.floor(Math.max(offer?.level ?? 0, levelOf(turn)) / STRIDE));
    const asked = { scene, reached, horizon: this.tables.short };
    /** @type {number[][] | undefined} */
    const last =
      isLastTurn(scene) && scene.lastTurns > 1
        ? this.solutions.passing("lastTurns", asked)
        : undefined;
    const isExact = last || scene.lastTurns === 1;
    const error = isExact || !appraiser ? 0 : Z95 * appraiser.moveError;
    return this.#remembered(JSON.stringify([scene, offer, reached, toFinish, error]), () => {
      const { house } = this.book;
      const span = spanOf(this.book, scene, reached, this.tables.horizon);
      /** @type {Worths} */
      let worths = this.#pointWorths(scene, toFinish);
      if (appraiser) worths = winWorths(house, this.tables.catching, scene, appraiser, span.top);
      if (last)
        worths = (ending, level) =>
          last[
            ending === "bank" ? Math.min(level + 2, last.length - 1) : Number(ending === "stop")
          ];
      const why = this.#reasons(scene, span);
      return {
        ...this.#solve(scene, offer, worths, this.solver.rollingBy(worths, span)),
        error,
        why,
      };
    });
  }

  /** @param {Scene} scene @param {Span} span @returns {Outlook<FarkleDecision>["why"]} */
  #reasons(scene, span) {
    const { book } = this;
    /** @type {Worths} */
    const points = (ending, level) => [ending === "bank" ? level * book.step : 0];
    /** @type {Omit<Outlook<FarkleDecision>, "error"> | null} */
    let forPoints = null;
    return (decision, order) => {
      const ranked = order.map((place) => decision.moves[place]);
      const risk = theRisk(book, scene, decision, ranked);
      if (this.players === 1 || book.house.exact) return risk;
      forPoints ??= this.#solve(scene, null, points, this.solver.rollingBy(points, span));
      const values = forPoints.values(decision);
      const [plain] = leaders(values);
      if (values[order[0]] > values[plain] - SAME_POINTS) return risk;
      return `${risk} ${theScores(book, scene, decision.moves[plain])}`.trim();
    };
  }

  /** @param {FarkleTurn} turn @param {number} value */
  chances({ scene, seat }, value) {
    const { appraiser } = this;
    if (!appraiser) return null;
    const odds = anyoneFinished(scene)
      ? finalOdds(this.tables.catching, scene)
      : appraiser.odds(scene);
    return startingAt(withRest(value, odds), -seat);
  }

  /** A farkle also costs what it does to a streak. @param {Scene} scene @param {boolean} toFinish @returns {Worths} */
  #pointWorths(scene, toFinish) {
    const { house, step } = this.book;
    const { score, next } = endTurn(house, scene, "farkle", 0);
    const farkle =
      (score - scene.scores[0]) * house.unit - this.tables.streak_costs[next.streaks[0]];
    const enough = toFinish
      ? (house.target - scene.scores[0]) * house.unit
      : Number.POSITIVE_INFINITY;
    return (ending, level) => [ending === "farkle" ? farkle : Math.min(level * step, enough)];
  }

  /**
   * @param {Scene} scene @param {Spot | null} offer @param {Worths} worths
   * @param {(level: number, phase: number) => number} rolling
   * @returns {Omit<Outlook<FarkleDecision>, "error">}
   */
  #solve(scene, offer, worths, rolling) {
    const [{ book }, forTheWin] = [this, this.players > 1];

    /** @param {Spot & { action: string }} move */
    function worth({ action, level, phase }) {
      if (action === "roll") return rolling(level, phase);
      const ends = worths(action, action === "bank" ? level : 0);
      return ends[1 + book.phases[phase].offer] ?? ends[0];
    }

    /** @param {FarkleDecision} decision */
    function values({ moves, from, roll }) {
      if (moves[0].action !== "win") return moves.map(worth);
      const asAnyThrow = choicesAfter(book, scene, from, roll).map(worth);
      return [forTheWin ? 1 : Math.max(worths("farkle", 0)[0], ...asAnyThrow)];
    }

    const starts = [{ level: 0, phase: firstPhase(book, scene) }, ...(offer ? [offer] : [])];
    return {
      aim: forTheWin ? "wins" : "points",
      meaning: forTheWin ? "chance of winning" : "points expected this turn",
      limits: forTheWin ? this.data.win_limits : this.tables.limits,
      start: Math.max(...starts.map(({ level, phase }) => rolling(level, phase))),
      values,
      // Rather start fresh than press, and rather roll than make a bank that is sure to lose.
      tieBreaks: ({ moves }) =>
        moves.map((move) => -Number(move.entry.press || (move.action !== "roll" && !worth(move)))),
    };
  }
}

/** @param {PageData} data @param {FarkleBook} book @param {number} players @param {Solutions} solutions */
export function farkleAdviser(data, book, players, solutions) {
  const tables = solutions.kept("turns", data.inputs);
  return tables ? new FarkleAdviser(data, book, players, solutions, tables) : null;
}
