/** Rough chances while much is still to play, where a final score is taken as a bell curve. */

import { sum, upTo } from "../shared/numbers.js";

/** From -4 to 4 deviations, in fifths. */
const STEPS = upTo(41).map((step) => (step - 20) / 5);

/** The normal distribution, to within 0.0002. @param {number} deviations */
function below(deviations) {
  return 1 / (1 + Math.exp(-deviations * (1.5976 + 0.070566 * deviations ** 2)));
}

/** @param {{ mean: number, deviation: number }[]} bells */
export function chancesOfBells(bells) {
  const odds = bells.map((own) => {
    const rivals = bells.filter((bell) => bell !== own);
    const beats = (/** @type {number} */ score) =>
      rivals.reduce(
        (all, { mean, deviation }) => all * below((score - mean) / Math.max(deviation, 1)),
        1,
      );
    return sum(
      STEPS.map((step) => Math.exp(-(step ** 2) / 2) * beats(own.mean + step * own.deviation)),
    );
  });
  // The real tails are longer than a bell's, so nothing is certain yet.
  return odds.map((each) => Math.min(Math.max(each / sum(odds), 1e-4), 1 - 1e-4));
}
