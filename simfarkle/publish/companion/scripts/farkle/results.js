/** Checks a turn that is given as its result alone. */

import { newMemory, upTo } from "../shared/numbers.js";
import { diceCount, listed, Refusal, whole } from "../shared/words.js";
import { mayBank, roomAt } from "./house.js";
import { MOST_POINTS } from "./rules.js";

/** @import { Entry } from "../shared/types" */
/** @import { FarkleBook, FarkleTurn, Spot } from "./types" */

/** Any higher level can be reached in many ways. */
const LONGEST_CHECKED = 4096;
const FRESH = { level: 0, phase: 0 };

/** How a turn can end under these rules, besides in a bank. @param {FarkleBook} book */
export function scorelessEndings(book) {
  const stops = book.phases.some((phase) => phase.roll_from > 0);
  return ["farkle", ...(stops ? ["stop"] : []), ...(book.winning_rolls.length ? ["win"] : [])];
}

/** @type {(id: string, make: () => number[][][]) => number[][][]} */
const remembered = newMemory(8);

/** By the dice rolled: each gain, with the opened phase that it leads to. @param {FarkleBook} book */
function stepsOf(book) {
  return remembered(book.id, () =>
    upTo(book.rules.dice + 1).map((dice) => {
      const own = Object.entries(book.keeps).filter(([roll]) => roll.length === dice);
      const steps = own.flatMap(([, keeps]) => keeps.map(([, gain, phase]) => [gain, phase]));
      return [...new Map(steps.map((step) => [String(step), step])).values()];
    }),
  );
}

/** How many dice a bank of this level can leave, with 0 for hot dice.
 * @param {FarkleBook} book @param {Spot} from @param {number} level */
function waysToBank(book, from, level) {
  const [{ phases }, steps] = [book, stepsOf(book)];
  if (level >= LONGEST_CHECKED) return upTo(book.rules.dice);
  const reached = upTo(level + 1).map(() => /** @type {Set<number>} */ (new Set()));
  reached[from.level].add(phases[from.phase].twin);
  reached.forEach((own, at) => {
    for (const phase of [...own].filter(
      (each) => at === from.level || at >= phases[each].roll_from,
    )) {
      for (const [gain, next] of steps[phases[phase].dice]) reached[at + gain]?.add(next);
    }
  });
  const banks = [...reached[level]].filter((phase) => mayBank(phases[phase], level));
  return [...new Set(banks.map((phase) => phase % book.rules.dice))].sort();
}

/** @param {number[]} ways @param {number | undefined} leaving @param {number} dice */
function whyNotAmong(ways, leaving, dice) {
  if (!ways.length) return ": no keeps add up to it";
  if (leaving === undefined || ways.includes(leaving % dice)) return "";
  return ` leaving ${leaving}, only leaving ${listed(ways.map(String), "or")}`;
}

/** @param {FarkleBook} book @param {FarkleTurn} turn @param {number} points @param {number | undefined} leaving */
function whyNotBanked(book, turn, points, leaving) {
  const [level, room, first] = [points / book.step, roomAt(book.house, turn.scene), book.phases[0]];
  if (points > MOST_POINTS) return `: the most is ${whole(MOST_POINTS)}`;
  if (points % book.step) return `: these rules score in steps of ${whole(book.step)}`;
  if (level <= turn.spot.level)
    return `: it must pass the ${whole(turn.spot.level * book.step)} pressed`;
  if (level > room) return `: it would pass the exact target of ${whole(book.house.points)}`;
  if (level === room) return "";
  if (level < first.bank_from) return `: a bank is at least ${whole(first.bank_from * book.step)}`;
  if (level % first.bank_every)
    return `: every bank is a multiple of ${whole(first.bank_every * book.step)}`;
  if (turn.scene.scores[0] <= 0 && points < book.rules.opening)
    return `: a first bank is at least ${whole(book.rules.opening)}`;
  return whyNotAmong(waysToBank(book, FRESH, level), leaving, first.dice);
}

/** What holds for every saved game and record. @param {FarkleBook} book @param {FarkleTurn} turn @param {Entry} entry */
export function checkResult(book, turn, { action = "", points, leaving }) {
  if (action !== "bank") {
    if (action === "stop" || scorelessEndings(book).includes(action)) return;
    throw new Refusal(`Under these rules a turn cannot end in “${action}”.`);
  }
  if (!points) throw new Refusal("Give the points banked.");
  if ((leaving ?? 0) > book.phases[0].dice)
    throw new Refusal(`A bank cannot leave ${leaving} dice.`);
  const why = whyNotBanked(book, turn, points, leaving);
  if (why) throw new Refusal(`${whole(points)} cannot be banked${why}.`);
}

/** A bank that is typed now must also follow from the turn so far.
 * @param {FarkleBook} book @param {FarkleTurn} turn @param {Entry} entry */
export function checkFollows(book, { spot, scene }, { points = 0, leaving }) {
  const [level, total] = [points / book.step, whole(spot.level * book.step)];
  if (!spot.level || !Number.isInteger(level) || level === roomAt(book.house, scene)) return;
  if (level < spot.level)
    throw new Refusal(`The turn already has ${total}. Type the total of the whole turn.`);
  const why =
    level > spot.level && whyNotAmong(waysToBank(book, spot, level), leaving, book.rules.dice);
  const dice = diceCount(book.phases[spot.phase].dice);
  if (why)
    throw new Refusal(`From ${total} with ${dice}, ${whole(points)} cannot be banked${why}.`);
}
