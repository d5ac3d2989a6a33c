/** The same game with other players: whoever joins has sat out the rounds so far. */

import { Refusal, refusalOf } from "../shared/words.js";
import { FarkleTable } from "./table.js";

/** @import { Entry } from "../shared/types" */

/** @param {FarkleTable} table @param {Entry[]} entries */
function after({ book, turn, entries: before }, entries) {
  const table = new FarkleTable(book, turn.scene.scores.length);
  for (const entry of [...before, ...entries]) table.play(entry);
  return table;
}

/** A turn keeps its dice, unless it pressed a bank that is no longer on offer.
 * @param {FarkleTable} old @param {number} number @param {FarkleTable} table */
function withTurn(old, number, table) {
  const { at, ending, spot } = old.turns[number];
  const entries = old.entries.slice(at, (old.turns[number + 1] ?? old.turn).at);
  let noted = table;
  refusalOf(() => {
    noted = after(table, entries);
  });
  if (noted !== table && noted.turns.at(-1)?.spot.level === spot.level) return noted;
  return after(table, [
    { action: ending, ...(ending === "bank" && { points: spot.level * old.book.step }) },
  ]);
}

/** @param {FarkleTable} old @param {number[]} seats For each player, their old seat, or -1. */
export function reseatFarkle(old, seats) {
  const players = old.scores.length;
  let table = new FarkleTable(old.book, seats.length);
  const played = old.turns
    .map((_, number) => number)
    .filter((number) => seats.includes(number % players));
  for (const number of played) {
    while (seats[table.turn.seat] < 0) table = after(table, [{ action: "stop" }]);
    table = withTurn(old, number, table);
  }
  if (seats.some((seat, place) => seat >= 0 && table.scores[place] !== old.scores[seat])) {
    throw new Refusal("The scores would change.");
  }
  return table.entries;
}
