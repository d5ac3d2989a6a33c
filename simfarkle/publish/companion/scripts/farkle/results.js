/** Checks a turn that is given as its result alone. */

import { upTo } from "../shared/numbers.js";
import { listed, Refusal, whole } from "../shared/words.js";
import { roomAt } from "./house.js";

/** @import { Entry } from "../shared/types" */
/** @import { FarkleBook, FarkleTurn } from "./types" */

/** How a turn can end under these rules, besides in a bank. @param {FarkleBook} book */
export function scorelessEndings(book) {
  const stops = book.phases.some((phase) => phase.roll_from > 0);
  return ["farkle", ...(stops ? ["stop"] : []), ...(book.winning_rolls.length ? ["win"] : [])];
}

/** @param {FarkleBook} book @param {FarkleTurn} turn @param {number} points @param {number | undefined} leaving */
function whyNotBanked(book, turn, points, leaving) {
  const [level, room, first] = [points / book.step, roomAt(book.house, turn.scene), book.phases[0]];
  if (points > book.most_points) return `: the most is ${whole(book.most_points)}`;
  if (points % book.step) return `: these rules score in steps of ${whole(book.step)}`;
  if (level <= turn.spot.level)
    return `: it must pass the ${whole(turn.spot.level * book.step)} pressed`;
  if (level > room) return `: it would pass the exact target of ${whole(book.house.points)}`;
  if (level === room) return "";
  if (level < first.bank_from) return `: a bank is at least ${whole(first.bank_from * book.step)}`;
  if (level % first.bank_every)
    return `: every bank is a multiple of ${whole(first.bank_every * book.step)}`;
  if (turn.scene.scores[0] <= 0 && points < book.opening)
    return `: a first bank is at least ${whole(book.opening)}`;
  const bits = Number.parseInt(book.bank_ways.slice(2 * level, 2 * level + 2) || "ff", 16);
  const ways = upTo(first.dice).filter((left) => (bits >> ((left || first.dice) - 1)) & 1);
  if (!ways.length) return ": no keeps add up to it";
  if (leaving === undefined || ways.includes(leaving % first.dice)) return "";
  return ` leaving ${leaving}, only leaving ${listed(ways.map(String), "or")}`;
}

/** @param {FarkleBook} book @param {FarkleTurn} turn @param {Entry} entry */
export function checkResult(book, turn, { action = "", points, leaving }) {
  if (action !== "bank") {
    if (scorelessEndings(book).includes(action)) return;
    throw new Refusal(`Under these rules a turn cannot end in “${action}”.`);
  }
  if (!points) throw new Refusal("Give the points banked.");
  if ((leaving ?? 0) > book.phases[0].dice)
    throw new Refusal(`A bank cannot leave ${leaving} dice.`);
  const why = whyNotBanked(book, turn, points, leaving);
  if (why) throw new Refusal(`${whole(points)} cannot be banked${why}.`);
}
