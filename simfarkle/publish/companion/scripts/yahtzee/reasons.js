/** What the best move gains over the next. The twin of `_why` in `yahtzee/api/advice.py`. */

import { percent } from "../shared/words.js";

/** @typedef {{ words: string, value: number, now: number, bonus: number }} Split */

/** @param {number} gain */
function moreOrFewer(gain) {
  if (Math.abs(gain) < 0.05) return "as many";
  return `${Math.abs(gain).toFixed(1)} ${gain > 0 ? "more" : "fewer"}`;
}

/** @param {Split} best @param {Split | undefined} second */
export function theGain(best, second) {
  if (!second || best.value - second.value < 1e-7) return "";
  const [now, later] = [
    best.now - second.now,
    best.value - best.now - second.value + second.now,
  ].map(moreOrFewer);
  const why = `Against “${second.words}”, it makes ${now} points this turn and ${later} later`;
  const [before, after] = [second, best].map(({ bonus }) => percent(bonus));
  return before === after
    ? `${why}.`
    : `${why}, and the chance of the upper bonus goes from ${before} to ${after}.`;
}
