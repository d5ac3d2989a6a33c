/** The Farkle page. */

import { launch } from "../screens/launch.js";
import { scoreSheet } from "../screens/sheet.js";
import { openDecision } from "../shared/judging.js";
import { upTo } from "../shared/numbers.js";
import { readCount } from "../shared/typing.js";
import { tag } from "../shared/view.js";
import { counted, whole } from "../shared/words.js";
import { farkleAdviser } from "./adviser.js";
import { compileFarkle } from "./book.js";
import { solveDuel } from "./duel-solver.js";
import { isLastTurn } from "./house.js";
import { solveLastTurns } from "./last-turns.js";
import { EXAMPLES, readTurn, writeTurn } from "./notation.js";
import { farklePanel, typedTurn } from "./panel.js";
import { reseatFarkle } from "./reseating.js";
import { FARKLE_CHECKS } from "./rules.js";
import { FarkleTable } from "./table.js";
import { solveTurns } from "./turns.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Game } from "../shared/types" */
/** @import { FarkleBook } from "./types" */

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
  return book.rules.opening && (turn.scene.scores.at(place) ?? 0) <= 0 ? "not open" : "";
}

/** @param {FarkleTable} table @param {string[]} names @param {(turn: number) => string} link */
function sheet(table, names, link) {
  /** @param {number} number */
  function cell(number) {
    const turn = table.turns[number];
    if (!turn) return "";
    const score = table.scoresBefore(table.turns[number + 1] ?? table.turn)[turn.seat];
    const gain =
      turn.ending === "bank"
        ? `+${table.totalAt(turn.spot)}`
        : turn.ending.replace("stop", "no score");
    return tag("a", { href: link(number) }, whole(score), " ", tag("small", {}, gain));
  }
  const rows = upTo(Math.ceil(table.turns.length / names.length)).map((round) => ({
    heading: String(round + 1),
    cells: names.map((_, seat) => cell(round * names.length + seat)),
  }));
  return scoreSheet("Round", names, rows, table.scores);
}

/** Points alone are a bank, and 0 a farkle. A press stands, and so do the dice that were pressed.
 * @param {string} text @param {FarkleTable} table @param {number} number */
function corrected(text, { turns, turn, entries, book }, number) {
  const points = readCount(text);
  if (Number.isNaN(points)) return text;
  const [own, next] = [turns[number], turns[number + 1] ?? turn];
  const start = entries[own.at].press ? "press " : "";
  const left = entries[next.at]?.press ? ` leaving ${own.spot.phase % book.rules.dice}` : "";
  return start + (points ? `bank ${points}${left}` : "farkle");
}

/** @param {Rules} rules */
function inALine(rules) {
  const { target, rounds, opening, press, dice } = rules;
  const ending = rules.final_round ? "then a last turn for the rest" : "the first there wins";
  return [
    rounds
      ? `${counted(rounds, "turn")} each`
      : `to ${rules.exact_target ? "exactly " : ""}${whole(target)}, ${ending}`,
    dice === 6 ? "" : `${dice} dice`,
    opening ? `open with ${whole(opening)}` : "no opening score",
    press ? "a bank may be pressed" : "no press",
  ];
}

/** @type {Game<FarkleBook, FarkleTable>} */
const FARKLE = {
  name: "farkle",
  title: "Farkle",
  round: "round",
  inALine,
  examples: `“1200”, ${EXAMPLES}`,
  checks: () => FARKLE_CHECKS,
  compile: compileFarkle,
  solvers: { turns: solveTurns, duel: solveDuel, lastTurns: solveLastTurns },
  table: (book, players) => new FarkleTable(book, players),
  dice: { adviser: farkleAdviser, casual, typedTurn },
  reseat: reseatFarkle,
  corrected,
  read: readTurn,
  write: writeTurn,
  panel: farklePanel,
  remark,
  sheet,
};
launch(FARKLE);
