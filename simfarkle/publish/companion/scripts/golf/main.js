/** The Golf page. */

import { launch } from "../screens/launch.js";
import { scoreSheet } from "../screens/sheet.js";
import { chancesOfBells } from "../shared/bells.js";
import { sum, upTo } from "../shared/numbers.js";
import { withoutLeavers } from "../shared/seating.js";
import { readCount } from "../shared/typing.js";
import { tag } from "../shared/view.js";
import { counted, whole } from "../shared/words.js";
import { cardsIn, JOKER, nameOf, pointsOfCard, RANKS } from "./cards.js";
import { golfPanel } from "./panel.js";
import { GOLF_CHECKS } from "./rules.js";
import { GolfTable } from "./table.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Book, Entry, Game, PageData } from "../shared/types" */

/** From the holes that are over, with each later one as a bell curve, as `strong` takes it.
 * @param {GolfTable} table @param {PageData} data */
function chances(table, { inputs }) {
  const { rules, slots, holes, players } = table;
  const pack = [...RANKS.repeat(4), ...JOKER.repeat(rules.jokers)].map((card) =>
    pointsOfCard(rules, card),
  );
  const mean = sum(pack) / pack.length;
  const variance = sum(pack.map((points) => (points - mean) ** 2)) / pack.length;
  const totals = table.totalsAfter(holes * players);
  const room = rules.score_limit
    ? rules.score_limit - Math.max(...totals)
    : Number.POSITIVE_INFINITY;
  const pace = inputs.hole_mean * slots * Math.sqrt(variance);
  const left = Math.min(rules.holes - holes, Math.max(room / pace + 0.5, 1));
  const deviation = Math.sqrt(left * inputs.hole_variance * slots * variance);
  return chancesOfBells(totals.map((total) => ({ mean: -total, deviation })));
}

/** @param {GolfTable} table @param {string[]} names @param {(turn: number) => string} link */
function sheet({ turns, scores }, names, link) {
  /** @param {number} number */
  function cell(number) {
    const turn = turns[number];
    const penalty = turn?.penalty > 0 && tag("small", {}, `with ${turn.penalty} for going out`);
    return (
      turn && tag("a", { href: link(number) }, whole(turn.points + turn.penalty), " ", penalty)
    );
  }
  const rows = upTo(Math.ceil(turns.length / names.length)).map((hole) => ({
    heading: String(hole + 1),
    cells: names.map((_, seat) => cell(hole * names.length + seat)),
  }));
  return scoreSheet("Hole", names, rows, scores);
}

/** @param {GolfTable} table @param {string} text */
function read(table, text) {
  const score = text.replace(/[\s,]*(went )?out$/, "");
  const points =
    score.length < table.slots || /^-?\d{1,3}$/.test(score) ? readCount(score) : Number.NaN;
  const entry = Number.isNaN(points) ? { cards: cardsIn(score) } : { points };
  table.play({ ...entry, ...(score !== text && { out: true }) });
}

/** @param {Entry[]} entries */
function write([{ points, cards, out }]) {
  return `${cards ? [...cards].map(nameOf).join(" ") : points}${out ? " out" : ""}`;
}

/** @param {Rules} rules */
function inALine({ rows, columns, holes, score_limit, jokers, knock, going_out_penalty: penalty }) {
  return [
    `${rows * columns} cards each`,
    counted(holes, "hole") + (score_limit ? `, or until somebody has ${whole(score_limit)}` : ""),
    jokers ? "with jokers" : "no jokers",
    knock ? "knock to go out" : "",
    penalty
      ? `going out and not being lowest ${penalty === "double" ? "doubles a score" : `costs ${penalty}`}`
      : "",
  ];
}

/** @type {Game<Book, GolfTable>} */
const GOLF = {
  name: "golf",
  title: "Golf",
  round: "hole",
  examples: "“12”, “12 out” for whoever went out, or the cards by rows, “7 K 10 7 2 A”",
  checks: () => GOLF_CHECKS,
  inALine,
  table: (book, players) => new GolfTable(book, players),
  cards: {
    chances,
    aboutChances:
      "Chances are rough, go by the holes that are over, and take everybody to play equally well.",
  },
  read,
  write,
  reseat: withoutLeavers,
  panel: golfPanel,
  remark: (table, seat) => (seat === table.starter ? "starts" : ""),
  sheet,
};
launch(GOLF);
