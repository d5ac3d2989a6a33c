/**
 * One turn, solved from its top level down, as in `farkle/turn/backward.py`:
 * a roll is worth the mean of its best keep, and a keep the better of ending the turn and rolling on.
 *
 * Most rolls offer what a commoner one does, and a keep more. So the keeps lie in a tree, where a
 * node's best is its own keep or its parent's best, and has the chance of the rolls that end there.
 */

import { rollsOf } from "../rules/patterns.js";
import { sum } from "../shared/numbers.js";
import { mayBank } from "./house.js";

/** @import { Endings, FarkleBook, Phase, Span, Worths } from "./types" */

const NONE = -1e300;
export const TIE = 1e-12;

/** @param {number} count @returns {number} */
function factorial(count) {
  return count > 1 ? count * factorial(count - 1) : 1;
}

/** A lone die is thrown until it scores, or has had its tries. @param {FarkleBook} book @param {string} roll */
export function chanceOfRoll({ keeps, rules }, roll) {
  const runs = roll.match(/(.)\1*/g) ?? [];
  const orders = runs.reduce((ways, run) => ways / factorial(run.length), factorial(roll.length));
  if (roll.length > 1) return orders / 6 ** roll.length;
  const misses = rollsOf(1).filter((face) => !keeps[face].length).length;
  const missed = (misses / 6) ** rules.last_die_tries;
  return keeps[roll].length ? (1 - missed) / (6 - misses) : missed / misses;
}

/** @param {FarkleBook} book @param {Phase} phase @param {boolean} winsCount Whether rolls may win at once. */
function treeOf(book, { dice, stage }, winsCount) {
  const rolls = rollsOf(dice).map((roll) => {
    const lands = book.keeps[roll].map(
      ([, gain, ...after]) => gain * book.phases.length + after[stage],
    );
    const wins = winsCount && book.winning_rolls.includes(roll);
    return { lands: wins ? [] : [...new Set(lands)], chance: chanceOfRoll(book, roll), wins };
  });
  /** @type {[Map<number, number>, Map<string, number>]} */
  const [often, nodes] = [new Map(), new Map()];
  for (const land of rolls.flatMap(({ lands }) => lands))
    often.set(land, (often.get(land) ?? 0) + 1);
  const [lands, parents, chances] = [[0], [0], [0]];
  for (const roll of rolls.filter(({ wins }) => !wins)) {
    let node = 0;
    for (const land of roll.lands.sort(
      (a, b) => (often.get(b) ?? 0) - (often.get(a) ?? 0) || a - b,
    )) {
      const key = `${node} ${land}`;
      if (!nodes.has(key)) {
        nodes.set(key, lands.push(land) - 1);
        parents.push(node);
        chances.push(0);
      }
      node = nodes.get(key) ?? 0;
    }
    chances[node] += roll.chance;
  }
  return {
    lands: Int32Array.from(lands),
    parents: Int32Array.from(parents),
    chances: Float64Array.from(chances),
    instant: sum(rolls.map(({ wins, chance }) => (wins ? chance : 0))),
    best: new Float64Array(lands.length).fill(NONE),
    theirs: new Float64Array(lands.length),
  };
}

/** @typedef {ReturnType<typeof treeOf>} Tree */

/** @param {Tree} tree @param {Float64Array} after @param {number} row @param {number} farkle */
function rolling({ lands, parents, chances, best, instant }, after, row, farkle) {
  let total = instant + chances[0] * farkle;
  for (let node = 1; node < lands.length; node++) {
    const own = after[row + lands[node]];
    const before = best[parents[node]];
    // biome-ignore lint/complexity/useMathMinMax: Math.max minds NaN and −0, which is slow
    const value = own > before ? own : before;
    best[node] = value;
    total += chances[node] * (value === NONE ? farkle : value);
  }
  return total;
}

/** Another player's worth, where the mover keeps by `own`. Of equal keeps, the mover takes the richer.
 * @param {Tree} tree @param {Float64Array} own @param {Float64Array} other @param {number} row @param {number} farkle */
function following({ lands, parents, chances, best, theirs }, own, other, row, farkle) {
  let total = chances[0] * farkle;
  theirs[0] = farkle;
  for (let node = 1; node < lands.length; node++) {
    const [land, parent] = [row + lands[node], parents[node]];
    const value = own[land] + 1e-15 * lands[node];
    best[node] = Math.max(value, best[parent]);
    theirs[node] = value > best[parent] ? other[land] : theirs[parent];
    total += chances[node] * theirs[node];
  }
  return total;
}

export class TurnSolver {
  /** @param {FarkleBook} book @param {boolean} forTheWin If not, a roll that wins counts as any other. */
  constructor(book, forTheWin) {
    this.phases = book.phases;
    this.opened = book.unopened || book.phases.length;
    /** Of `Endings.bank`: nothing to press, and then each offer. */
    this.columns = 2 + Math.max(...book.phases.map(({ offer }) => offer));
    this.trees = book.phases.map((phase) => treeOf(book, phase, forTheWin));
    this.nodes = sum(this.trees.slice(0, this.opened).map(({ lands }) => lands.length));
    const lands = this.trees.flatMap((tree) => [...tree.lands]);
    this.longest = Math.ceil(
      lands.reduce((most, land) => Math.max(most, land)) / book.phases.length,
    );
  }

  /** With room for the values that a solve leaves in them. @param {number} top @returns {Endings} */
  blank(top) {
    const cells = (/** @type {number} */ levels) => new Float64Array(levels * this.phases.length);
    const bank = new Float64Array((top + 1) * this.columns);
    return { bank, farkle: 0, stop: 0, roll: cells(top + 1), after: cells(top + this.longest + 1) };
  }

  /** @param {Worths} worths @param {number} top */
  endingsOf(worths, top) {
    const endings = {
      ...this.blank(top),
      farkle: worths("farkle", 0)[0],
      stop: worths("stop", 0)[0],
    };
    for (let level = 0; level <= top; level++) {
      const banks = worths("bank", level);
      endings.bank.fill(banks[0], level * this.columns, (level + 1) * this.columns);
      endings.bank.set(banks, level * this.columns);
    }
    return endings;
  }

  /** Turns end at the top, and no keep passes the room. @param {Endings} endings @param {Span} span */
  #close({ bank, after }, { top, room }) {
    const { phases, columns } = this;
    for (let level = top; level <= top + this.longest; level++) {
      for (let number = 0; number < phases.length; number++) {
        const banked = bank[top * columns + 1 + phases[number].offer];
        after[level * phases.length + number] = level > room ? NONE : banked;
      }
    }
  }

  /** Fills in its `roll` and `after`. @param {Endings} endings @param {Span} span */
  solve(endings, span) {
    const [{ phases, columns, trees }, { bank, farkle, stop, roll, after }] = [this, endings];
    const count = span.opened ? this.opened : phases.length;
    this.#close(endings, span);
    for (let level = span.top - 1; level >= 0; level--) {
      const row = level * phases.length;
      for (let number = 0; number < count; number++) {
        const phase = phases[number];
        const rolled = rolling(trees[number], after, row, farkle);
        const rolls = level >= phase.roll_from;
        const banked = bank[level * columns + 1 + phase.offer];
        const ended = mayBank(phase, level) ? banked : rolls ? NONE : stop;
        roll[row + number] = rolled;
        after[row + number] = rolls && rolled > ended ? rolled : ended;
      }
    }
  }

  /** The same for another player, where the mover plays as solved in `own`.
   * @param {Endings} own @param {Endings} other @param {Span} span */
  follow(own, other, span) {
    const { phases, columns, trees } = this;
    const count = span.opened ? this.opened : phases.length;
    this.#close(other, span);
    for (let level = span.top - 1; level >= 0; level--) {
      const row = level * phases.length;
      for (let number = 0; number < count; number++) {
        const phase = phases[number];
        const cell = level * columns + 1 + phase.offer;
        const rolled = following(trees[number], own.after, other.after, row, other.farkle);
        const rolls = level >= phase.roll_from;
        // A tie banks, unless that is sure to lose.
        const pays = own.bank[cell] > 0 && own.bank[cell] + TIE > own.roll[row + number];
        const banks = mayBank(phase, level) && (pays || !rolls);
        other.roll[row + number] = rolled;
        other.after[row + number] = banks ? other.bank[cell] : rolls ? rolled : other.stop;
      }
    }
  }

  /** The worth of rolling, by level and phase. @param {Worths} worths @param {Span} span */
  rollingBy(worths, span) {
    const endings = this.endingsOf(worths, span.top);
    this.solve(endings, span);
    const { roll } = endings;
    return (/** @type {number} */ level, /** @type {number} */ phase) =>
      roll[level * this.phases.length + phase];
  }
}
