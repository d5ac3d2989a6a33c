/** Golf's keys that need parsers of their own, and the checks across keys. The twin of `golf/rules.py`. */

import {
  isMapping,
  parseChoice,
  parseCount,
  parseCounts,
  parseTable,
  plainName,
  quoted,
  repeated,
} from "../rules/values.js";
import { counted, Refusal } from "../shared/words.js";
import { cardsIn, cardsToCancel, nameOf, RANKS } from "./cards.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { RuleChecks } from "../rules/types" */

const [FEWEST_SLOTS, MOST_SLOTS, MOST_POINTS, SPARE_CARDS] = [4, 12, 100, 2];

/** @param {unknown} value */
function isWord(value) {
  return /^\s*\p{L}/u.test(String(value));
}

/** @type {RuleChecks["parsers"]} */
const parsers = {
  values(value, key, rules) {
    if (!isMapping(value) && !/[:=]/.test(String(value))) {
      const values = parseCounts(value, key, -MOST_POINTS, MOST_POINTS);
      if (values.length === RANKS.length) return values;
      throw new Refusal(
        `${key} takes ${RANKS.length} numbers, for A, 2 to 10, J, Q and K, not ${values.length}. Or name the ranks that change, as in K:0,2:2.`,
      );
    }
    const named = parseTable(value, key, "K:0,2:2").map(([name, points]) => {
      const card = cardsIn(name);
      if (card.length !== 1 || !RANKS.includes(card)) {
        throw new Refusal(
          `${key} goes by rank, from A to K, not ${quoted(name)}. A joker has joker_value.`,
        );
      }
      return { card, points: parseCount(points, key, -MOST_POINTS, MOST_POINTS) };
    });
    const twice = repeated(named.map(({ card }) => card));
    if (twice) throw new Refusal(`${key} names ${nameOf(twice)} twice. Remove one.`);
    return [...RANKS].map(
      (rank, n) => named.find(({ card }) => card === rank)?.points ?? rules.values[n],
    );
  },
  matched_columns(value, key) {
    if (["", "none", "[]"].includes(plainName(value))) return [];
    const [points, most] = [
      parseCounts(value, key, -2 * MOST_POINTS, 2 * MOST_POINTS),
      MOST_SLOTS / 2,
    ];
    if (points.length >= most)
      throw new Refusal(`${key} takes at most ${most - 1} numbers, for 2 to ${most} columns.`);
    return points.some(Boolean) ? points : [];
  },
  turn_up_slots(value, key) {
    if (isWord(value)) return parseChoice(value, `${key} value`, ["chosen", "random"]);
    const slots = parseCounts(value, key, 1, MOST_SLOTS);
    if (repeated(slots)) throw new Refusal(`${key} names a slot twice. Remove one.`);
    return slots.length ? slots.sort((a, b) => a - b) : "chosen";
  },
  going_out_penalty: (value, key) =>
    isWord(value)
      ? parseChoice(value, `${key} value`, ["double"])
      : parseCount(value, key, 0, 2 * MOST_POINTS),
};

/** @param {Rules} rules */
function checkDeal({ players, decks, jokers, rows, columns, turn_up, turn_up_slots: given }) {
  const [slots, pack] = [rows * columns, decks * (4 * RANKS.length + jokers)];
  const needed = players * slots + SPARE_CARDS;
  if (slots > MOST_SLOTS) {
    throw new Refusal(
      `columns=${columns} in ${rows} rows make ${slots} cards, and a layout has ${FEWEST_SLOTS} to ${MOST_SLOTS}. Set fewer columns or rows.`,
    );
  }
  if (needed > pack) {
    throw new Refusal(
      `Too few cards: ${players} players with ${slots} each need ${needed}, with a stock and a pile, and there are ${pack}. Set decks=${decks + 1}.`,
    );
  }
  if (turn_up >= slots)
    throw new Refusal(
      `turn_up must be from 0 to ${slots - 1} in a layout of ${slots}, not ${turn_up}.`,
    );
  if (!Array.isArray(given)) return;
  if (Math.max(...given) > slots) {
    throw new Refusal(
      `turn_up_slots names slot ${Math.max(...given)}, but the layout has ${slots} cards.`,
    );
  }
  if (given.length !== turn_up) {
    throw new Refusal(
      `turn_up_slots names ${counted(given.length, "slot")}, but turn_up is ${turn_up}. Make them agree, or set turn_up_slots=chosen.`,
    );
  }
}

/** @param {Rules} rules */
function check(rules) {
  checkDeal(rules);
  if (rules.peek && !rules.knock) {
    throw new Refusal(
      "peek needs knock, since cards that stay face down never end a hole. Set knock=true, or peek=false.",
    );
  }
  if (rules.cancel === "lines" && rules.rows !== 3) {
    throw new Refusal("cancel=lines needs three rows. Set rows=3, or cancel=columns.");
  }
  if (rules.matched_columns.length && !["columns", "lines"].includes(rules.cancel)) {
    throw new Refusal(
      `matched_columns needs columns that cancel, which cancel=${rules.cancel} does not have. Set matched_columns=none, or cancel=columns.`,
    );
  }
}

/** @param {Rules} rules */
function idle(rules) {
  /** @type {Record<string, string>} */
  const needs = {};
  for (const [key, jokers] of Object.entries({
    joker_value: 1,
    pair_of_jokers: cardsToCancel(rules),
  })) {
    if (rules.jokers * rules.decks >= jokers) continue;
    needs[key] =
      `${counted(jokers, "joker")} or more in the pack (such as jokers=${Math.max(jokers, 2)})`;
  }
  if (rules.cancel === "none") {
    needs.pair_of_twos = "cards that cancel (such as cancel=columns)";
    needs.pair_of_jokers = needs.pair_of_twos;
  }
  if (4 * rules.decks < 2 * rules.rows)
    needs.matched_columns = "cards enough for two columns of one rank (decks=2)";
  if (!rules.turn_up) needs.turn_up_slots = "a card to turn up (such as turn_up=2)";
  if (rules.peek && !rules.flip_as_turn && rules.flip_on_discard === "never") {
    needs.replace = "cards that lie face up (peek=false)";
  }
  if (rules.holes === 1) needs.score_limit = "more holes than one";
  return needs;
}

/** @param {string} key @param {unknown} value */
function isOff(key, value) {
  if (key === "joker_value") return false;
  return value === "chosen" || value === "any" || undefined;
}

/** @type {RuleChecks} */
export const GOLF_CHECKS = { parsers, check, idle, isOff };
