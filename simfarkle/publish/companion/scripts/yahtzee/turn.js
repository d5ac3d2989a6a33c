/** One turn, solved from what each way of ending it is worth. */

/** @import { DiceSets } from "./keeps.js" */
/** @import { Hands } from "./types" */

/** The worth of a hand's best fill. @param {Hands} fills @param {ArrayLike<number>} worths @param {number} hand */
function bestFill({ starts, places }, worths, hand) {
  let best = worths[places[starts[hand]]];
  for (let n = starts[hand] + 1; n < starts[hand + 1]; n++) {
    if (worths[places[n]] > best) best = worths[places[n]];
  }
  return best;
}

/** Each keep gets the mean of the rolls that it leads to. @param {DiceSets} sets */
function average({ scratch, partial, oneMore }) {
  for (let keep = partial - 1; keep >= 0; keep--) {
    let total = 0;
    for (let n = 6 * keep; n < 6 * keep + 6; n++) total += scratch[oneMore[n]];
    scratch[keep] = total / 6;
  }
}

/** Each set of dice gets the value of its best keep. @param {DiceSets} sets */
function keepBest({ scratch, partial, oneMore }) {
  for (let keep = 0; keep < partial; keep++) {
    const value = scratch[keep];
    for (let n = 6 * keep; n < 6 * keep + 6; n++) {
      if (value > scratch[oneMore[n]]) scratch[oneMore[n]] = value;
    }
  }
}

/** A first roll may also stand, and be paid for that. @param {Hands} fills @param {ArrayLike<number>} worths */
function serve(fills, worths) {
  const { scratch, partial, rolls } = fills.sets;
  for (let roll = 0; rolls.length + roll + 1 < fills.starts.length; roll++) {
    const served = bestFill(fills, worths, rolls.length + roll);
    if (served > scratch[partial + roll]) scratch[partial + roll] = served;
  }
}

/**
 * Returns the turn's value before its first roll.
 * @param {Hands} fills @param {ArrayLike<number>} worths @param {number} rolls
 * @param {Float64Array[]} [stages] Receives each keep's value, by the rolls left less one.
 */
export function solveTurn(fills, worths, rolls, stages) {
  const { sets } = fills;
  for (let roll = 0; roll < sets.rolls.length; roll++) {
    sets.scratch[sets.partial + roll] = bestFill(fills, worths, roll);
  }
  for (let stage = 0; stage < rolls; stage++) {
    if (stage) keepBest(sets);
    if (stage === rolls - 1) serve(fills, worths);
    average(sets);
    stages?.push(sets.scratch.slice());
  }
  return sets.scratch[0];
}
