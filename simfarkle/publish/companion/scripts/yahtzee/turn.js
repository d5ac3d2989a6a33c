/** One turn, solved from what each way of ending it is worth. */

import { KEEPS, ONE_MORE, PARTIAL, ROLLS } from "./keeps.js";

/** @import { Fills } from "./types" */

/** Each roll gets its best fill's worth. @param {Fills} fills @param {number[]} worths @param {Float64Array} values */
function fillBest({ starts, places }, worths, values) {
  for (let roll = 0; roll < ROLLS.length; roll++) {
    let best = worths[places[starts[roll]]];
    for (let n = starts[roll] + 1; n < starts[roll + 1]; n++) {
      if (worths[places[n]] > best) best = worths[places[n]];
    }
    values[PARTIAL + roll] = best;
  }
}

/** Each keep gets the mean of the rolls that it leads to. @param {Float64Array} values */
function average(values) {
  for (let keep = PARTIAL - 1; keep >= 0; keep--) {
    let total = 0;
    for (let n = 6 * keep; n < 6 * keep + 6; n++) total += values[ONE_MORE[n]];
    values[keep] = total / 6;
  }
}

/** Each set of dice gets the value of its best keep. @param {Float64Array} values */
function keepBest(values) {
  for (let keep = 0; keep < PARTIAL; keep++) {
    const value = values[keep];
    for (let n = 6 * keep; n < 6 * keep + 6; n++) {
      if (value > values[ONE_MORE[n]]) values[ONE_MORE[n]] = value;
    }
  }
}

const scratch = new Float64Array(KEEPS.length);

/**
 * Returns the turn's value before its first roll.
 * @param {Fills} fills @param {number[]} worths @param {number} rolls
 * @param {Float64Array[]} [stages] Receives each keep's value, by the rolls left less one.
 */
export function solveTurn(fills, worths, rolls, stages) {
  if (!stages && worths.every((worth) => worth === worths[0])) return worths[0];
  fillBest(fills, worths, scratch);
  for (let stage = 0; stage < rolls; stage++) {
    if (stage) keepBest(scratch);
    average(scratch);
    stages?.push(scratch.slice());
  }
  return scratch[0];
}
