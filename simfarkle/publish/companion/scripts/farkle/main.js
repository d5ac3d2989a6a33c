/** The Farkle page. */

import { launch } from "../screens/launch.js";
import { scoreSheet } from "../screens/sheet.js";
import { openDecision } from "../shared/judging.js";
import { upTo } from "../shared/numbers.js";
import { tag } from "../shared/view.js";
import { counted, whole } from "../shared/words.js";
import { farkleAdviser } from "./adviser.js";
import { isLastTurn } from "./house.js";
import { EXAMPLES, readTurn, writeTurn } from "./notation.js";
import { farklePanel } from "./panel.js";
import { FarkleTable } from "./table.js";

/** @import { Game } from "../shared/types" */
/** @import { FarkleBook, FarkleTables } from "./types" */

const HABIT = { bankFrom: 300, rollWith: 5 };

/** Keeps the most points, never presses, and banks early unless that would lose. @param {FarkleTable} table */
function casual(table) {
  const { scene } = table.turn;
  const moves = openDecision(table.turn)?.moves ?? [];
  const [first, second] = moves;
  if (first.entry.press) return 1;
  if (second?.entry.keep !== first.entry.keep) return 0;
  const { house, step } = table.book;
  const score = scene.scores[0] + first.level * house.step;
  if (isLastTurn(scene)) return Number(score <= Math.max(...scene.scores));
  const rollsOn = first.level * step < HABIT.bankFrom || table.diceIn(first) >= HABIT.rollWith;
  return Number(rollsOn && score < house.target);
}

/** @param {FarkleTable} table @param {number} seat */
function remark({ turn, book }, seat) {
  const place = seat - turn.seat;
  const streak = turn.scene.streaks.at(place);
  if (streak) return counted(streak, "farkle");
  return book.opening && (turn.scene.scores.at(place) ?? 0) <= 0 ? "not open" : "";
}

/** @param {FarkleTable} table @param {string[]} names @param {(turn: number) => string} link */
function sheet(table, names, link) {
  /** @param {number} number */
  function cell(number) {
    const turn = table.turns[number];
    if (!turn) return "";
    const score = table.scoresBefore(table.turns[number + 1] ?? table.turn)[turn.seat];
    const gain = turn.ending === "bank" ? `+${table.totalAt(turn.spot)}` : turn.ending;
    return tag("a", { href: link(number) }, whole(score), " ", tag("small", {}, gain));
  }
  const rows = upTo(Math.ceil(table.turns.length / names.length)).map((round) => ({
    heading: String(round + 1),
    cells: names.map((_, seat) => cell(round * names.length + seat)),
  }));
  return scoreSheet("Round", names, rows, table.scores);
}

/** @type {Game<FarkleBook, FarkleTable, FarkleTables>} */
const FARKLE = {
  name: "farkle",
  title: "Farkle",
  examples: EXAMPLES,
  table: (book, players) => new FarkleTable(book, players),
  adviser: farkleAdviser,
  casual,
  read: readTurn,
  write: writeTurn,
  panel: farklePanel,
  remark,
  sheet,
};
launch(FARKLE);
