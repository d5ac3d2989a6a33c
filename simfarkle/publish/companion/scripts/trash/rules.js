/** Trash's wild cards, and the checks across its keys. The twin of `trash/rules.py`. */

import { parseChoice, repeated, splitList } from "../rules/values.js";
import { Refusal } from "../shared/words.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { RuleChecks } from "../rules/types" */

const WILDS = ["jacks", "queens", "kings", "jokers"];
const [JACK, JOKER, LEAST_STOCK] = [11, 14, 10];

/** @param {Rules} rules */
export function wildRanks({ wilds }) {
  return WILDS.flatMap((name, place) => (wilds.includes(name) ? JACK + place : []));
}

/** Every card's rank. @param {Rules} rules */
export function packOf(rules) {
  const ofADeck = 52 + (wildRanks(rules).includes(JOKER) ? 2 : 0);
  return Array.from({ length: ofADeck * rules.decks }, (_, place) => 1 + ((place % ofADeck) >> 2));
}

/** @param {unknown} value @param {string} key */
function wilds(value, key) {
  const names = splitList(value).map((item) =>
    parseChoice(item, `${key} value`, ["none", ...WILDS]),
  );
  if (names.length < 2) return names[0] ?? "none";
  if (names.includes("none"))
    throw new Refusal(`${key} cannot be "none" and list cards too. Remove one or the other.`);
  if (repeated(names)) throw new Refusal(`${key} names ${repeated(names)} twice. Remove one.`);
  return WILDS.filter((name) => names.includes(name));
}

/** @param {Rules} rules */
function check(rules) {
  const [{ players, cards, goal, decks }, pack] = [rules, packOf(rules).length];
  if (goal >= cards)
    throw new Refusal(
      `goal (${goal}) must be below cards (${cards}). Set goal=${cards - 1} or less.`,
    );
  if (pack - players * cards < LEAST_STOCK) {
    throw new Refusal(
      `Too few cards: ${players} players with ${cards} each need ${players * cards}, and ${LEAST_STOCK} more to draw, but there are ${pack}. Set decks=${decks + 1}.`,
    );
  }
}

/** @param {Rules} rules */
function idle(rules) {
  /** @type {Record<string, string>} */
  const needs = {};
  if (rules.cards - rules.goal === 1)
    needs.next_starter = "a match of more than one hand (a lower goal)";
  if (!wildRanks(rules).length) needs.wilds_move = "wild cards (such as wilds=jacks)";
  return needs;
}

/** @type {RuleChecks} */
export const TRASH_CHECKS = {
  parsers: { wilds },
  following: ({ players }) => ({ decks: Math.ceil(players / 2) }),
  check,
  idle,
  isOff: (key) => (key === "wilds_move" ? false : undefined),
};
