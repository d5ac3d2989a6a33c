/**
 * Two perfect players, by falling sum of the scores, as in `farkle/value/two`. Only a turn that
 * scores nothing ties (a, b) to (b, a), which secants settle. What a press adds is kept at knots.
 */

import { upTo } from "../shared/numbers.js";
import { packedChance } from "../shared/packing.js";
import { Refusal } from "../shared/words.js";
import { TurnSolver } from "./backward.js";
import { finishWorths } from "./catching.js";
import { around, lastPressesIn } from "./duel.js";
import { endTurn, firstPhase, isOpenToPress, roomAt } from "./house.js";
import { chasing, spareLevels } from "./turns.js";

/** @import { DuelTables, Endings, FarkleBook, Scene, TurnTables } from "./types" */

const MOST_WORK = 2.5e10;
const MOST_GAINS = 3e7;
const SPACING = 0.06;
const [TOLERANCE, MOST_ROUNDS] = [2e-7, 40];

/** From 0 to `last`, closest near 0, and with two `ends` near `last` too. @param {number} last @param {number} ends */
function knotsTo(last, ends) {
  const knots = [0];
  for (let knot = 0; knot < last; knots.push(knot)) {
    const near = ends === 2 ? Math.min(2 * knot, last - knot) : knot;
    knot = Math.min(knot + Math.max(Math.floor(SPACING * near), 1), last);
  }
  return knots;
}

/** The chances of a last player who presses. @param {FarkleBook} book @param {TurnSolver} solver @param {number} spare */
function lastTurnTables(book, solver, spare) {
  const [{ house, gate, phases }, offers] = [book, solver.columns - 1];
  const [size, period] = [house.target, phases[0].bank_every];
  const levels = house.last_turns
    ? [...upTo(gate), ...upTo(period).map((n) => gate + size + n)]
    : [];
  const chances = new Uint16Array(2 * levels.length * offers * 2 * size);
  for (const [opened, start] of [book.unopened, 0].entries()) {
    for (let deficit = 1; offers && deficit < size + (levels.at(-1) ?? -size); deficit++) {
      const rolling = chasing(book, solver, deficit, !start, spare);
      levels.forEach((level, row) => {
        for (let offer = 0; offer < offers && Math.abs(deficit - level + 0.5) < size; offer++) {
          const cell =
            ((opened * levels.length + row) * offers + offer) * 2 * size + size + deficit - level;
          chances[cell] = packedChance(rolling(level, start + ((offer + 1) % phases[0].dice)));
        }
      });
    }
  }
  return { last_levels: levels, period, last_turns: chances };
}

/** With no streak penalty, a score's unit is a level, and its floor 0. */
class Duel {
  /** @param {FarkleBook} book @param {TurnTables} tables */
  constructor(book, tables) {
    const { house, phases } = book;
    const period = phases[0].bank_every;
    this.book = book;
    this.tables = tables;
    this.solver = new TurnSolver(book, true);
    this.size = house.target;
    this.places = 1 + house.equal_turns;
    this.offers = this.solver.columns - 1;
    const turns = this.places * this.size ** 2;
    const tallest = Math.max(this.size, book.gate) + tables.short;
    this.levels = knotsTo(Math.floor((this.size - 1) / period), 1).map((knot) => knot * period);
    const gains = turns * this.levels.length * this.offers;
    if (
      house.streak ||
      house.rounds ||
      turns * tallest * this.solver.nodes > MOST_WORK ||
      gains > MOST_GAINS
    ) {
      throw new Refusal("These rules are too large to solve exactly here.");
    }
    this.between = upTo(this.size).map((level) => around(this.levels, level));
    this.wins = new Float64Array(turns);
    this.gains = new Float32Array(gains);
    this.last = lastTurnTables(book, this.solver, spareLevels(book, tables.short));
    this.lastPresses = lastPressesIn(house, this.offers, this.last);
    this.sides = [this.solver.blank(tallest), this.solver.blank(tallest)];
  }

  /** @param {number} own @param {number} other @param {number} place */
  number(own, other, place) {
    return (place * this.size + own) * this.size + other;
  }

  /** Values the banks of this turn, and returns how far it goes. @param {Scene} scene @param {Endings} endings */
  lay(scene, { bank }) {
    const [{ book, tables, offers }, [own, other]] = [this, scene.scores];
    const [{ house }, room] = [book, roomAt(book.house, scene)];
    const needed = Math.max(this.size - own, book.gate);
    const isOutright = house.last_turns <= scene.place;
    const far =
      Math.max(offers ? other : 0, book.gate, Math.min(needed, other - own)) + tables.short;
    const top = Math.min(far, room, isOutright ? needed + spareLevels(book, tables.short) : far);
    for (let level = 1; level <= top; level++) {
      const cell = level * (offers + 1);
      if (own + level < this.size) this.layUsual(scene, level, bank, cell);
      else {
        const after = endTurn(house, scene, "bank", level);
        const worths = finishWorths(house, tables.catching, after, level, this.lastPresses);
        bank.fill(worths[0], cell, cell + offers + 1).set(worths, cell);
      }
    }
    return { top, room, opened: own > 0 };
  }

  /** @param {Scene} scene @param {number} level @param {Float64Array} bank @param {number} cell */
  layUsual({ scores: [own, other], place }, level, bank, cell) {
    const { offers, gains, size } = this;
    const { house } = this.book;
    const number = this.number(other, own + level, this.places - 1 - place);
    bank.fill(1 - this.wins[number], cell, cell + offers + 1);
    if (!(other || isOpenToPress(house, [other, 1])) || (house.exact && other + level >= size))
      return;
    for (const [knot, weight] of this.between[level]) {
      const first = (number * this.levels.length + knot) * offers;
      for (let offer = 0; offer < offers; offer++)
        bank[cell + 1 + offer] -= weight * gains[first + offer];
    }
  }

  /** @param {Scene} scene @param {Endings} endings @param {number} top */
  save(scene, { roll }, top) {
    const [{ phases }, start] = [this.book, firstPhase(this.book, scene)];
    const number = this.number(scene.scores[0], scene.scores[1], scene.place);
    this.wins[number] = roll[start];
    this.levels.forEach((level, knot) => {
      const row = Math.min(level, top - 1) * phases.length + start;
      for (let offer = 0; offer < this.offers; offer++) {
        const gain = roll[row + ((offer + 1) % phases[0].dice)] - roll[start];
        this.gains[(number * this.levels.length + knot) * this.offers + offer] = Math.max(gain, 0);
      }
    });
  }

  /** Finds what a farkle is worth to the first. @param {number} low @param {number} high @param {number} place
   * @param {number} slope Of the last pair's gap by its guess, which is returned for this pair. */
  solvePair(low, high, place, slope) {
    const theirs = this.places - 1 - place;
    const scenes = [
      { scores: [low, high], streaks: [0, 0], place, lastTurns: 0 },
      { scores: [high, low], streaks: [0, 0], place: theirs, lastTurns: 0 },
    ];
    const spans = scenes.map((scene, side) => this.lay(scene, this.sides[side]));
    /** @param {number} guess */
    const gapAt = (guess) =>
      scenes.reduce((lost, scene, side) => {
        this.solver.solve(
          Object.assign(this.sides[side], { farkle: lost, stop: lost }),
          spans[side],
        );
        return 1 - this.sides[side].roll[firstPhase(this.book, scene)];
      }, guess) - guess;
    const near = (/** @type {number} */ up, /** @type {number} */ down) =>
      this.wins[this.number(high + up, low + down, theirs)];
    let guess = high + 1 < this.size ? 1 - near(1, 0) - near(0, 1) + near(1, 1) : 0.5;
    let [gap, found] = [gapAt(guess), slope];
    for (let round = 0; Math.abs(gap / found) > TOLERANCE && round < MOST_ROUNDS; round++) {
      const [next, before] = [Math.min(Math.max(guess - gap / found, 0), 1), gap];
      if (next === guess) break;
      gap = gapAt(next);
      [guess, found] = [next, Math.min(Math.max((gap - before) / (next - guess), -1), -1e-6)];
    }
    for (const side of [0, 1]) this.save(scenes[side], this.sides[side], spans[side].top);
    return found;
  }

  /** A bank leaves its banker no lower than itself, so knots below that borrow from the least. */
  tablesToKeep() {
    const { levels, offers } = this;
    const scores = knotsTo(this.size - 1, 2);
    const gains = upTo(this.places * offers).flatMap((kind) =>
      scores.flatMap((own) =>
        scores.flatMap((other) =>
          levels.map((level, knot) => {
            const number = this.number(own, Math.max(other, level), Math.floor(kind / offers));
            return packedChance(
              this.gains[(number * levels.length + knot) * offers + (kind % offers)],
            );
          }),
        ),
      ),
    );
    return {
      wins: Uint16Array.from(this.wins, packedChance),
      scores,
      levels,
      gains: Uint16Array.from(gains),
      ...this.last,
    };
  }
}

/** @param {FarkleBook} book @param {TurnTables} tables @param {(share: number) => void} report @returns {DuelTables} */
export function solveDuel(book, tables, report) {
  const duel = new Duel(book, tables);
  const highest = duel.size - 1;
  let [slope, done] = [-0.9, 0];
  for (let both = 2 * highest; both >= 0; both--) {
    for (let low = Math.max(both - highest, 0); 2 * low <= both; low++, done++) {
      for (const place of upTo(duel.places)) slope = duel.solvePair(low, both - low, place, slope);
    }
    report((2 * done) / (duel.size * (duel.size + 1)));
  }
  return duel.tablesToKeep();
}
