/** The same game with other players, where no turn depends on another player's. */

import { Refusal } from "./words.js";

/** @import { Table } from "./types" */

/** @param {Table} table @param {number[]} seats For each player, their old seat, or -1. */
export function withoutLeavers({ turns, turn, entries }, seats) {
  const staying = turns.filter(({ seat }) => seats.includes(seat));
  if (seats.includes(-1) && staying.length > seats.indexOf(-1)) {
    throw new Refusal("In this game, a player can join only until the first round is over.");
  }
  return turns.flatMap(({ at, seat }, n) =>
    seats.includes(seat) ? entries.slice(at, (turns[n + 1] ?? turn).at) : [],
  );
}
