/** A turn as a line of a record: `press 15 keep 15, 223466 farkle`. */

import { openDecision } from "../shared/judging.js";
import { DICE, readCount, readDice } from "../shared/typing.js";
import { Refusal, sorted } from "../shared/words.js";

/** @import { Entry } from "../shared/types" */
/** @import { FarkleTable } from "./table.js" */
/** @typedef {{ word: string, faces?: string, number?: number }} Token */

const ENDINGS = ["bank", "farkle", "stop", "win"];
const TOKEN = new RegExp(String.raw`^(?:(${DICE})|(\p{L}+)|[,;\s]+)`, "u");
const TOTAL = String.raw`(\d(?:[\d,.' _]*\d)?(?: ?k\b)?)(?: ?(?:points|pts))?`;
const BARE_TOTAL = new RegExp(String.raw`^\+?${TOTAL}(?: bank(?:ed)?)?$`);
/** @type {Record<string, RegExp>} */
const NUMBER_AFTER = {
  bank: new RegExp(String.raw`^[\s:=,+([]*${TOTAL}[)\]]?`),
  leaving: /^\s*(\d+)(?: ?(?:dice|die))?/,
};
export const EXAMPLES = "“115234 keep 115, 146 keep 1 bank”, “bank 450 leaving 2” or “farkle”";

/** @param {string} text */
function unreadable(text) {
  return new Refusal(`Cannot read “${text.slice(0, 60)}”. Write a turn as in ${EXAMPLES}.`);
}

/** @param {Entry[]} entries @param {FarkleTable} table @param {number} number */
export function writeTurn(entries, table, number) {
  const rolls = entries.filter(({ roll, keep }) => roll || keep);
  const dice = rolls.map(({ roll, keep }, n) =>
    keep ? ` keep ${keep}` : `${n ? ", " : ""}${roll}`,
  );
  const [{ press }, { points, leaving }] = [entries[0], entries[entries.length - 1]];
  const start = press ? "press" : press === false && !rolls.length && "fresh";
  const left = leaving !== undefined && `leaving ${leaving}`;
  return [start, dice.join(""), table.turns[number].ending, points, left].filter(Boolean).join(" ");
}

/** @param {string} text @param {Record<string, string>} spellings */
function tokensOf(text, spellings) {
  /** @type {Token[]} */
  const tokens = [];
  for (let rest = text; rest; ) {
    const found = TOKEN.exec(rest);
    if (!found || (found[2] && !Object.hasOwn(spellings, found[2]))) throw unreadable(rest);
    const word = found[2] && spellings[found[2]];
    const typed = NUMBER_AFTER[word]?.exec(rest.slice(found[0].length));
    const number = typed ? readCount(typed[1]) : undefined;
    if (Number.isNaN(number) || (word === "leaving" && !typed)) throw unreadable(rest);
    if (found[1]) tokens.push({ word: "dice", faces: readDice(found[1]) });
    else if (word) tokens.push({ word, number });
    rest = rest.slice(found[0].length + (typed?.[0].length ?? 0));
  }
  return tokens;
}

/** @param {string} text @param {Record<string, string>} spellings */
function parse(text, spellings) {
  const tokens = tokensOf(text, spellings);
  const take = (/** @type {string[]} */ ...words) =>
    words.includes(tokens[0]?.word) ? tokens.shift() : undefined;
  const start = take("press", "fresh");
  const throws = [];
  for (let roll = take("dice"); roll?.faces; roll = take("dice")) {
    const kept = take("keep") && (take("dice", "all") ?? null);
    if (kept === null) throw unreadable(text);
    throws.push({ roll: roll.faces, keep: kept && sorted(kept.faces ?? roll.faces) });
  }
  const end = take(...ENDINGS);
  const leaving = end?.word === "bank" ? take("leaving")?.number : undefined;
  if (tokens.length || !(throws.length || end)) throw unreadable(text);
  return { start, throws, ending: end?.word, points: end?.number, leaving };
}

/**
 * A line may leave out a keep, or an ending, where there is no other.
 * @param {FarkleTable} table @param {string | undefined} keep @param {string | undefined} next
 */
function keepFrom(table, keep, next) {
  const entries = (openDecision(table.turn)?.moves ?? []).map(({ entry }) => entry);
  const keeps = new Set(entries.map((entry) => entry.keep));
  if (!keep && keeps.size > 1) throw new Refusal("That roll scores, so say what was kept.");
  const kept = keep ?? entries[0].keep;
  const actions = entries.filter((entry) => entry.keep === kept).map(({ action }) => action);
  if (!next && actions.includes("roll"))
    throw new Refusal("The turn is not over. Say how it ended.");
  table.play({ keep: kept, action: next === "farkle" ? "roll" : (next ?? actions[0]) });
}

/** @param {string} text @param {number} dice Of a first roll. */
function checkBareTotal(text, dice) {
  const number = BARE_TOTAL.exec(text)?.[1] ?? "";
  const digits = number.replace(/\D/g, "");
  if (!number || (digits.length >= Math.min(dice, 5) && !digits.endsWith("0"))) return;
  const fix = Number(digits) ? `bank ${number}` : "farkle";
  throw new Refusal(`“${text}” is not a roll. For a turn's points, write “${fix}”.`);
}

/** @param {FarkleTable} table @param {string} text @param {Record<string, string>} spellings */
export function readTurn(table, text, spellings) {
  checkBareTotal(text, table.book.phases[0].dice);
  const { start, throws, ending, points, leaving } = parse(text, spellings);
  const turn = table.turn;
  if (start) table.play({ press: start.word === "press" });
  throws.forEach(({ roll, keep }, place) => {
    if (turn.ending) throw new Refusal(`The turn is over before ${roll}.`);
    table.play({ roll });
    const next = place + 1 < throws.length ? "roll" : ending;
    if (!turn.ending && !turn.misses) keepFrom(table, keep, next);
    else if (keep && turn.ending !== "win") throw new Refusal(`${roll} has nothing to keep.`);
  });
  if (!turn.ending) {
    if (ending) table.play({ action: ending, points, leaving });
    return;
  }
  const [total, dice] = [turn.spot.level * table.book.step, table.diceIn(turn.spot)];
  const left = dice % table.book.phases[0].dice;
  if (ending && ending !== turn.ending) throw new Refusal(`These dice end in a ${turn.ending}.`);
  if ((points ?? total) !== total) throw new Refusal(`These keeps make ${total}, not ${points}.`);
  if (![dice, left].includes(leaving ?? left)) {
    throw new Refusal(`The last keep leaves ${left}, not ${leaving}.`);
  }
}
