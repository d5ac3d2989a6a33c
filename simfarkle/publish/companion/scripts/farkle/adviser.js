/** Solves the turn in hand: for the win where the table's chances are known, else for points. */

import { newMemory, startingAt, withRest } from "../shared/numbers.js";
import { percent } from "../shared/words.js";
import { TurnSolver } from "./backward.js";
import { finalOdds, finishWorths } from "./catching.js";
import { duelAppraiser } from "./duel.js";
import { modelAppraiser } from "./estimate.js";
import { choicesAfter, endTurn, firstPhase, isLastTurn, roomAt } from "./house.js";

/** @import { Adviser, Outlook, PageData } from "../shared/types" */
/** @import { Appraiser, FarkleBook, FarkleDecision, FarkleTables, FarkleTurn, Scene, Spot, Worths } from "./types" */

const Z95 = 1.96;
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

  /** @param {PageData<FarkleBook>} data @param {FarkleTables} tables @param {Appraiser | null} duel */
  constructor(data, tables, duel) {
    this.data = data;
    this.house = data.book.house;
    this.tables = tables;
    this.duel = duel;
    this.solver = new TurnSolver(tables.graph, data.book.phases);
  }

  /** @param {number} players */
  #appraiser(players) {
    const { models, catching } = this.tables;
    if (players === 2 && this.duel) return this.duel;
    return models[players] ? modelAppraiser(this.house, models[players], catching) : null;
  }

  /** @param {number} players */
  explain(players) {
    const appraiser = this.#appraiser(players);
    if (appraiser?.error) {
      const error = percent(appraiser.error, 1);
      return `Advice is for the win, at this table and these scores. Chances are estimates, with a standard error of ${error}.`;
    }
    if (appraiser) return "Advice is for the win at these scores, from the exact solution for two.";
    if (this.house.rounds) {
      return `Advice is for the most points in each turn${players > 1 ? ", and in the last round for the lead" : ""}.`;
    }
    const why = players > 1 ? " These rules are too large to solve for the win here." : "";
    return `Advice is for the most points in each turn, up to those that win.${why}`;
  }

  /**
   * By points, luck and loss count every point, but no move is better than a bank that wins.
   * @param {FarkleTurn} turn @returns {Outlook<FarkleDecision>}
   */
  judge(turn) {
    const [outlook, last] = [this.#outlook(turn, false), turn.decisions.at(-1)];
    const made = last?.moves[last.made];
    if (outlook.aim !== "points" || !last || made?.action !== "bank") return outlook;
    const { score, over } = endTurn(this.house, turn.scene, "bank", made.level);
    const rivals = turn.scene.scores.slice(1);
    const wins = over && rivals.every((other) => other < score);
    if (!wins || (this.house.rounds && !rivals.length)) return outlook;
    const capped = outlook.values(last).map((value, _, all) => Math.min(value, all[last.made]));
    return { ...outlook, values: (asked) => (asked === last ? capped : outlook.values(asked)) };
  }

  /** @param {FarkleTurn} turn */
  advise(turn) {
    const { scene } = turn;
    const ends = isLastTurn(scene) || endTurn(this.house, scene, "bank", levelOf(turn)).over;
    return this.#outlook(turn, ends && !this.#appraiser(scene.scores.length));
  }

  /** @param {FarkleTurn} turn @param {boolean} toFinish */
  #outlook(turn, toFinish) {
    const { scene, offer } = turn;
    const highest = STRIDE * (1 + Math.floor(Math.max(offer?.level ?? 0, levelOf(turn)) / STRIDE));
    const key = JSON.stringify([scene, offer, highest, toFinish]);
    return this.#remembered(key, () => this.#solve(scene, offer, highest, toFinish));
  }

  /** @param {FarkleTurn} turn @param {number} value */
  chances({ scene, seat }, value) {
    const [appraiser, { catching }] = [this.#appraiser(scene.scores.length), this.tables];
    if (!appraiser) return null;
    const odds = scene.lastTurns ? finalOdds(catching, scene) : appraiser.odds(scene);
    return startingAt(withRest(value, odds), -seat);
  }

  /** @param {Scene} scene @param {Appraiser} appraiser @param {number} top @returns {Worths} */
  #winWorths(scene, appraiser, top) {
    const { house, tables } = this;
    const usual = scene.lastTurns ? null : appraiser.worths(scene, top);
    return (ending, level) => {
      const after = endTurn(house, scene, ending, level);
      if (usual && !after.over && !after.next.lastTurns) return usual(ending, level);
      return finishWorths(house, tables.catching, after, level, appraiser);
    };
  }

  /**
   * A farkle also costs what it does to a streak.
   * @param {Scene} scene @param {boolean} toFinish @returns {Worths}
   */
  #pointWorths(scene, toFinish) {
    const { score, next } = endTurn(this.house, scene, "farkle", 0);
    const streak = this.tables.streak_costs[next.streaks[next.streaks.length - 1]];
    const farkle = (score - scene.scores[0]) * this.house.unit - streak;
    return (ending, level) => {
      if (ending !== "bank") return [ending === "farkle" ? farkle : 0];
      return [toFinish ? this.#pointsThatCount(scene, level) : level * this.data.book.step];
    };
  }

  /**
   * Of a bank: no more than win the game, and on a last turn none that fall short.
   * @param {Scene} scene @param {number} level
   */
  #pointsThatCount(scene, level) {
    const { house } = this;
    const [own, ...others] = scene.scores;
    const [{ score, over }, best] = [endTurn(house, scene, "bank", level), Math.max(...others)];
    if (!others.length && house.rounds) return (score - own) * house.unit;
    const enough = over ? Math.max(house.rounds ? own + 1 : house.target, best + 1) : score;
    const share = isLastTurn(scene) ? (1 + Math.sign(score - best)) / 2 : 1;
    return share * (Math.min(score, enough) - own) * house.unit;
  }

  /** @param {Scene} scene @param {number} highest */
  #topOf(scene, highest) {
    const { gate, horizon } = this.tables.graph;
    const behind = Math.floor((Math.max(...scene.scores) - scene.scores[0]) / this.house.step) + 1;
    const needed = isLastTurn(scene) ? Math.min(behind, highest + 2 * horizon) : 0;
    return Math.min(Math.max(highest, gate, needed) + horizon, roomAt(this.house, scene));
  }

  /**
   * @param {Scene} scene @param {Spot | null} offer @param {number} highest
   * @param {boolean} toFinish Whether points count only as far as they serve the win.
   * @returns {Outlook<FarkleDecision>}
   */
  #solve(scene, offer, highest, toFinish) {
    const { book, win_limits } = this.data;
    const [appraiser, top] = [this.#appraiser(scene.scores.length), this.#topOf(scene, highest)];
    const worths = appraiser
      ? this.#winWorths(scene, appraiser, top)
      : this.#pointWorths(scene, toFinish);
    const [room, opened] = [roomAt(this.house, scene), scene.scores[0] > 0];
    const rolling = this.solver.solve(worths, { top, room, opened, win: appraiser ? 1 : null });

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
      return [appraiser ? 1 : Math.max(worths("farkle", 0)[0], ...asAnyThrow)];
    }

    const starts = [{ level: 0, phase: firstPhase(book, scene) }, ...(offer ? [offer] : [])];
    return {
      aim: appraiser ? "wins" : "points",
      meaning: appraiser ? "chance of winning" : "points expected this turn",
      error: Z95 * (appraiser?.moveError ?? 0),
      limits: appraiser ? win_limits : this.tables.limits,
      start: Math.max(...starts.map(({ level, phase }) => rolling(level, phase))),
      values,
      // Rather start fresh than press, and rather roll than make a bank that is sure to lose.
      tieBreaks: ({ moves }) =>
        moves.map((move) => -Number(move.entry.press || (move.action !== "roll" && !worth(move)))),
    };
  }
}

/** @param {PageData<FarkleBook>} data @param {FarkleTables} tables */
export async function farkleAdviser(data, tables) {
  const offers = 1 + Math.max(...data.book.phases.map(({ offer }) => offer));
  const duel = tables.duel && (await duelAppraiser(data.book.house, offers, tables.duel));
  return new FarkleAdviser(data, tables, duel);
}
