/** A turn as a line of a record: `22333 keep 333, 33335 threes`. */

import { openDecision } from "../shared/judging.js";
import { DICE, readDice } from "../shared/typing.js";
import { numberWord, Refusal, sorted } from "../shared/words.js";
import { squeezed } from "./boxes.js";
import { without } from "./keeps.js";

/** @import { Entry, Turn } from "../shared/types" */
/** @import { YahtzeeTable } from "./table.js" */
/** @typedef {{ spellings: Record<string, string>, dice: number }} Reader */

const GAP = String.raw`(?:[,;\s]|(?:re)?roll(?:ed|s)?|then|and)*`;
const KEEP = String.raw`(?:keeps?|kept|holds?|held)\s*(?:(${DICE})|none|nothing|(all))`;
const ROLL = new RegExp(String.raw`^${GAP}(${DICE})[,;\s]*${KEEP}`);
const JOINER = /[,;:=\s]*(?:(?:points|pts|score|take|in|for|as|to)\s*)*$/;
const BONUS = /[,\s]*(?:\+\s*(\d{1,4})\s*(?:bonus)?|\+?\s*bonus)$/;
const POINTS = /[\s,:=(]*(?:for\s*)?(\d{1,4})\s*(?:points|pts)?\)?$/;
const ELLIPSIS = /^\. ?\.[.,;\s]*/;
const LONGEST = 400;
const FEWEST_ON_A_SHEET = 3;
export const EXAMPLES = "“22333 keep 333, 33335 threes”, “..., 33335 threes” or “25 full house”";

/** @param {string} text */
function unreadable(text) {
  return new Refusal(`Cannot read “${text.slice(0, 60)}”. Write a turn as in ${EXAMPLES}.`);
}

/** @param {Entry[]} entries @param {YahtzeeTable} table @param {number} number */
export function writeTurn(entries, table, number) {
  const { decisions, fill } = table.turns[number];
  const box = table.book.boxes[fill?.box ?? 0].label.toLowerCase();
  if (!decisions.length) return `${entries[0].points} ${box}${fill?.bonus ? " + bonus" : ""}`;
  const moves = decisions.map(({ roll, moves, made }) => {
    const { keep } = moves[made].entry;
    return `${roll} ${keep === undefined ? box : `keep ${keep || "none"}`}`;
  });
  return (entries[0].last ? ["...", ...moves] : moves).join(", ");
}

/** Whoever notes several lone rolls and never a keep has noted each box's final dice.
 * @param {string[]} texts @param {Turn[]} turns */
export function isSheet(texts, turns) {
  const hasKeep = texts.some((text) => ROLL.test(text));
  return !hasKeep && turns.filter(({ noted }) => noted).length >= FEWEST_ON_A_SHEET;
}

/** What comes before a box's name, and the box. Some names start with a digit, as dice do.
 * @param {string} text @param {Reader} reader */
function splitAtBox(text, { spellings, dice }) {
  const readings = text.split("").flatMap((_, place) => {
    const name = squeezed(text.slice(place));
    const before = text.slice(0, place).replace(JOINER, "");
    const digits = before.replace(/\D/g, "").length;
    const joined = /\d\d/.test(text.slice(place - 1, place + 1)) && place > 0;
    if (!Object.hasOwn(spellings, name) || /\p{L}/u.test(before) || (joined && digits !== dice))
      return [];
    if (/^\d$/.test(name) && (joined || !/^(\d{1,3}|\d{5,6})$/.test(before))) return [];
    return [{ before, box: spellings[name], fits: digits === dice || /^\d{1,3}$/.test(before) }];
  });
  return readings.find(({ fits }) => fits) ?? readings[0];
}

/** @param {string} line @param {Reader} reader */
function parseEnding(line, reader) {
  const text = line.replace(new RegExp(`^${GAP}`), "");
  const bonus = splitAtBox(text, reader) ? null : BONUS.exec(text);
  const rest = text.slice(0, bonus?.index);
  const points = splitAtBox(rest, reader) ? null : POINTS.exec(rest);
  const reading = splitAtBox(rest.slice(0, points?.index), reader);
  if (!reading) throw unreadable(text.trim());
  return { ...reading, points: points ? Number(points[1]) : undefined, bonus };
}

/** @param {YahtzeeTable} table @param {string} dice All, the kept ones included. */
function rollTo(table, dice, last = false) {
  const [roll, standing] = [readDice(dice), openDecision(table.turn)?.roll];
  if (/^[^[(].*[,;]/.test(dice)) throw new Refusal("Commas part the rolls. Say what was kept.");
  if (roll.length !== table.sets.dice) {
    const count = numberWord(table.sets.dice);
    throw new Refusal(`${roll} is not ${count} dice. Write all ${count}.`);
  }
  if (standing && sorted(standing) === sorted(roll)) return;
  const thrown = without(roll, table.turn.kept);
  if (thrown === null) throw new Refusal(`${roll} lacks the ${table.turn.kept} that was kept.`);
  table.play(last ? { roll: thrown, last } : { roll: thrown });
}

/** A name on the card comes before any other meaning.
 * @param {YahtzeeTable} table @param {Record<string, string>} usual @returns {Reader} */
function readerOf({ book, sets }, usual) {
  const own = Object.fromEntries(book.boxes.map(({ name }) => [squeezed(name), name]));
  return { spellings: { ...usual, ...own }, dice: sets.dice };
}

/** Where a box pays more on the first roll, whether a lone roll's points show that it was not that.
 * @param {YahtzeeTable} table @param {string} dice @param {string} name @param {number | undefined} points */
function toldLater({ book }, dice, name, points) {
  const box = book.boxes.findIndex((each) => each.name === name);
  if (points === undefined || !book.first_points || !dice) return null;
  const [later, first] = [book.points, book.first_points].map(
    (table) => table[sorted(readDice(dice))]?.[box],
  );
  return later === first ? null : later === points;
}

/** @param {YahtzeeTable} table @param {string} text @param {Record<string, string>} spellings */
export function readTurn(table, text, spellings) {
  if (text.length > LONGEST) throw unreadable(text);
  const turn = table.turn;
  const skipped = ELLIPSIS.test(text);
  let rest = text.replace(ELLIPSIS, "");
  if (/\. ?\./.test(rest) || (skipped && ROLL.test(rest))) {
    throw new Refusal("... stands for all but the last roll, as in “..., 11456 yahtzee”.");
  }
  for (let found = ROLL.exec(rest); found; found = ROLL.exec(rest)) {
    rollTo(table, found[1]);
    const keep = sorted(found[2] ? readDice(found[2]) : "");
    if (!found[3] && keep !== sorted(readDice(found[1]))) table.play({ keep });
    rest = rest.slice(found[0].length);
  }
  const { before, box, points, bonus } = parseEnding(rest, readerOf(table, spellings));
  const isResult = points === undefined ? /^\d{1,4}$/.test(before) : !before;
  if (isResult && !turn.decisions.length) {
    table.play({ box, points: points ?? Number(before), bonus: Boolean(bonus) });
  } else {
    const isLater = !turn.decisions.length && (toldLater(table, before, box, points) ?? skipped);
    if (before) rollTo(table, before, isLater && table.book.rolls > 1);
    table.play({ box });
  }
  const { points: scored = 0, bonus: earned = 0 } = turn.fill ?? {};
  if ((points ?? scored) !== scored)
    throw new Refusal(`These dice score ${scored}, not ${points}.`);
  if (bonus && (!earned || Number(bonus[1] ?? earned) !== earned)) {
    throw new Refusal(
      `This turn earns ${earned ? `a Yahtzee bonus of ${earned}` : "no Yahtzee bonus"}.`,
    );
  }
}
