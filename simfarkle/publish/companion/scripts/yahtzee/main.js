/** The Yahtzee page. */

import { launch } from "../screens/launch.js";
import { scoreSheet } from "../screens/sheet.js";
import { openDecision } from "../shared/judging.js";
import { leaders, sum } from "../shared/numbers.js";
import { withoutLeavers } from "../shared/seating.js";
import { tag } from "../shared/view.js";
import { counted } from "../shared/words.js";
import { solved, yahtzeeAdviser } from "./adviser.js";
import { compileYahtzee } from "./book.js";
import { filled, fillsOf } from "./card.js";
import { corrected, otherBoxes } from "./corrections.js";
import { EXAMPLES, isSheet, readTurn, writeTurn } from "./notation.js";
import { shortLabel, yahtzeePanel } from "./panel.js";
import { yahtzeeChecks } from "./rules.js";
import { solvePoints } from "./solver.js";
import { YahtzeeTable } from "./table.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Game, View } from "../shared/types" */
/** @import { YahtzeeBook } from "./types" */

/** Goes for the most points in this turn alone. @param {YahtzeeTable} table */
function casual({ book, turn }) {
  const [[mover], decision] = [turn.standings, openDecision(turn)];
  const worths = fillsOf(book, mover.card).all.map((fill) => filled(book, mover, fill).score);
  const values = decision ? solved(book, mover.card, worths).values(decision) : [];
  return leaders(values.map((value) => Math.round(1e9 * value)))[0];
}

/** @param {YahtzeeTable} table @param {string[]} names @param {(turn: number) => string} link */
function sheet(table, names, link) {
  const { book, turns, standings } = table;
  /** @param {string} heading @param {(seat: number) => View} cell */
  const row = (heading, cell) => ({ heading, cells: names.map((_, seat) => cell(seat)) });
  const boxes = book.boxes.map(({ label }, box) =>
    row(shortLabel(label), (seat) => {
      const number = table.turnOf(seat, box);
      return number >= 0 && tag("a", { href: link(number) }, String(turns[number].fill?.points));
    }),
  );
  const upperBonus = row("Upper bonus", (seat) => {
    const { upper } = standings[seat];
    const earned = upper >= book.threshold ? `${book.upper_bonus} ` : "";
    return [earned, tag("small", {}, `${upper}/${book.threshold}`)];
  });
  const yahtzeeBonus = row("Yahtzee bonus", (seat) =>
    String(sum(turns.map((turn) => (turn.seat === seat && turn.fill?.bonus) || 0)) || ""),
  );
  if (book.threshold) boxes.splice(book.boxes.filter(({ face }) => face).length, 0, upperBonus);
  if (book.yahtzee_bonus) boxes.push(yahtzeeBonus);
  return scoreSheet("Box", names, boxes, table.scores);
}

/** @param {Rules} rules */
function inALine({ dice, rolls, boxes, upper_bonus, upper_threshold, yahtzee_bonus, joker }) {
  return [
    `${dice} dice, ${counted(rolls, "roll")} and ${counted(boxes.length, "box", "boxes")}`,
    upper_bonus
      ? `a bonus of ${upper_bonus} for ${upper_threshold} in the upper boxes`
      : "no upper bonus",
    yahtzee_bonus ? `${yahtzee_bonus} for each further Yahtzee` : "",
    joker === "none" ? "no joker" : `a ${joker} joker`,
  ];
}

/** @type {Game<YahtzeeBook, YahtzeeTable>} */
const YAHTZEE = {
  name: "yahtzee",
  title: "Yahtzee",
  round: "round",
  inALine,
  examples: `“12”, ${EXAMPLES}`,
  checks: yahtzeeChecks,
  compile: compileYahtzee,
  solvers: { points: solvePoints },
  table: (book, players) => new YahtzeeTable(book, players),
  dice: { adviser: yahtzeeAdviser, casual, isSheet },
  reseat: withoutLeavers,
  corrected,
  corrections: (table, number) => otherBoxes(YAHTZEE, table, number),
  read: readTurn,
  write: writeTurn,
  panel: yahtzeePanel,
  remark: () => "",
  sheet,
};
launch(YAHTZEE);
