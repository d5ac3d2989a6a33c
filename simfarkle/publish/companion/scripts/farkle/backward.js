/**
 * One turn, solved from its top level down, as in `farkle/turn/backward.py`:
 * a roll is worth the mean over its classes of the best keep, and a keep the better of
 * ending the turn and rolling on.
 */

import { mayBank } from "./house.js";

/** @import { Graph, Phase, Worths } from "./types" */

const NONE = Number.NEGATIVE_INFINITY;

export class TurnSolver {
  /** @param {Graph} graph @param {Phase[]} phases */
  constructor(graph, phases) {
    this.graph = graph;
    this.phases = phases;
    this.longest = graph.keep_gain.reduce((most, gain) => Math.max(most, gain));
    this.starts = Int32Array.from(graph.keep_start);
    this.chances = Float64Array.from(graph.class_chance);
    this.lands = Int32Array.from(
      graph.keep_gain,
      (gain, n) => gain * phases.length + graph.keep_phase[n],
    );
  }

  /**
   * Returns the worth of rolling, by level and phase.
   * @param {Worths} worths
   * @param {{ top: number, room: number, opened: boolean, win: number | null }} turn
   * Turns end at `top`. `win` is null where a roll that wins at once counts as any other.
   */
  solve(worths, { top, room, opened, win }) {
    const { phases } = this;
    const count = opened ? phases.filter(({ stage }) => !stage).length : phases.length;
    const after = new Float64Array((top + this.longest + 1) * phases.length).fill(NONE);
    const roll = new Float64Array((top + 1) * phases.length);
    const [[farkle], [stop], highest] = [
      worths("farkle", 0),
      worths("stop", 0),
      worths("bank", top),
    ];
    for (let level = Math.min(top + this.longest, room); level >= 0; level--) {
      const [row, banks] = [level * phases.length, level < top ? worths("bank", level) : highest];
      for (let number = 0; number < count; number++) {
        const phase = phases[number];
        const banked = banks[1 + phase.offer] ?? banks[0];
        if (level >= top) {
          after[row + number] = banked;
          continue;
        }
        const rolled = this.#rolling(after, row, number, farkle, win);
        const [banksHere, rolls] = [mayBank(phase, level), level >= phase.roll_from];
        roll[row + number] = rolled;
        after[row + number] = Math.max(
          banksHere ? banked : rolls ? NONE : stop,
          rolls ? rolled : NONE,
        );
      }
    }
    return (/** @type {number} */ level, /** @type {number} */ phase) =>
      roll[level * phases.length + phase];
  }

  /** @param {Float64Array} after @param {number} row @param {number} phase @param {number} farkle @param {number | null} win */
  #rolling(after, row, phase, farkle, win) {
    const { starts, lands, chances, graph } = this;
    let total = 0;
    for (
      let rolled = graph.first_class[phase], stop = graph.stop_class[phase];
      rolled < stop;
      rolled++
    ) {
      let best = NONE;
      for (let keep = starts[rolled], end = starts[rolled + 1]; keep < end; keep++) {
        const value = after[row + lands[keep]];
        if (value > best) best = value;
      }
      if (win !== null && graph.class_wins[rolled]) best = win;
      total += chances[rolled] * (best === NONE ? farkle : best);
    }
    return total;
  }
}
