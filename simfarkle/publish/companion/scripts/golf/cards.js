/** A layout, with a letter for each card, and its points. The twin of `golf/model/scoring.py`. */

import { sum, upTo } from "../shared/numbers.js";
import { plain } from "../shared/typing.js";
import { counted, Refusal } from "../shared/words.js";

/** @import { Rules } from "../rules/rulebook.js" */

export const RANKS = "A23456789TJQK";
export const JOKER = "*";
const WORDS = { joker: JOKER, ace: "a", ten: "t", 10: "t", jack: "j", queen: "q", king: "k" };

/** @param {string} card */
export function nameOf(card) {
  return { T: "10", [JOKER]: "Joker" }[card] ?? card;
}

/** @param {string} text As in `7 K 10 / 7 2 joker`. */
export function cardsIn(text) {
  const letters = Object.entries(WORDS).reduce(
    (some, [word, card]) => some.replaceAll(word, card),
    plain(text),
  );
  const cards = letters.replace(/[\s,;/|]/g, "").toUpperCase();
  if ([...cards].every((card) => (RANKS + JOKER).includes(card))) return cards;
  throw new Refusal(`Cannot read “${text}” as cards. Write A, 2 to 10, J, Q, K or joker.`);
}

/** @param {Rules} rules */
export function cardsToCancel({ cancel, rows }) {
  return cancel === "anywhere" ? 2 : rows;
}

/** @param {Rules} rules @param {string} card */
export function pointsOfCard(rules, card) {
  return card === JOKER ? rules.joker_value : rules.values[RANKS.indexOf(card)];
}

/** @param {Rules} rules @param {string} cards Of everybody in one hole. */
export function checkCopies({ decks, jokers }, cards) {
  for (const card of new Set(cards)) {
    const [copies, most] = [cards.split(card).length - 1, decks * (card === JOKER ? jokers : 4)];
    if (copies > most) {
      throw new Refusal(
        `This hole would have ${counted(copies, "card")} of rank ${nameOf(card)}, and the pack has ${most}.`,
      );
    }
  }
}

/** The sets of slots that cancel, the columns first. @param {Rules} rules @param {string} cards */
function cancelling({ rows, columns, cancel }, cards) {
  const slots = upTo(cards.length);
  if (cancel === "anywhere") {
    return [...new Set(cards)].flatMap((card) => {
      const own = slots.filter((slot) => cards[slot] === card);
      return upTo(own.length >> 1).map((pair) => own.slice(2 * pair, 2 * pair + 2));
    });
  }
  const lines = [
    ...upTo(cancel === "none" ? 0 : columns).map((column) =>
      slots.filter((slot) => slot % columns === column),
    ),
    ...upTo(cancel === "lines" ? rows : 0).map((row) =>
      slots.slice(row * columns, (row + 1) * columns),
    ),
  ];
  return lines.filter((line) => line.every((slot) => cards[slot] === cards[line[0]]));
}

/** @param {Rules} rules @param {string} cards By rows. */
export function pointsOfLayout(rules, cards) {
  const lines = cancelling(rules, cards);
  const hasJokerPairs = rules.jokers * rules.decks >= cardsToCancel(rules);
  /** @type {Record<string, number>} */
  const ofLine = { 2: rules.pair_of_twos, [JOKER]: hasJokerPairs ? rules.pair_of_jokers : 0 };
  const columns = lines
    .filter(([top, next]) => next - top === rules.columns)
    .map(([top]) => cards[top]);
  const bonuses = [0, 0, ...rules.matched_columns];
  const matched = [...new Set(columns)].map(
    (card) => columns.filter((each) => each === card).length,
  );
  return sum([
    ...[...cards].map((card, slot) =>
      lines.flat().includes(slot) ? 0 : pointsOfCard(rules, card),
    ),
    ...lines.map(([slot]) => ofLine[cards[slot]] ?? 0),
    ...matched.map((count) => bonuses[Math.min(count, bonuses.length - 1)]),
  ]);
}
