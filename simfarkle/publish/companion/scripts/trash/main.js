/** The Trash page. */

import { launch } from "../screens/launch.js";
import { scoreSheet } from "../screens/sheet.js";
import { nameKey } from "../shared/typing.js";
import { button, tag } from "../shared/view.js";
import { counted, listed, Refusal } from "../shared/words.js";
import { simulateChances } from "./chances.js";
import { TRASH_CHECKS } from "./rules.js";
import { TrashTable } from "./table.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Book, Controls, Game, Panel } from "../shared/types" */

/** @param {Controls<TrashTable>} controls @returns {Panel} */
function panel({ table, names, draft: { held }, sketch, play }) {
  const { last_turn, goal } = table.rules;
  const buttons = names.map((name, seat) => {
    if (!last_turn) return button("", () => play({ filled: [seat] }), tag("bdi", {}, name));
    const isIn = held.includes(seat);
    const toggle = () =>
      sketch({ held: isIn ? held.filter((other) => other !== seat) : [...held, seat] });
    const label = [
      tag("bdi", {}, name),
      isIn && tag("small", {}, seat === held[0] ? "first" : "in the last turn"),
    ];
    return button("", toggle, label, { "aria-pressed": String(isIn) });
  });
  const done =
    last_turn &&
    button(".main", () => play({ filled: held }), "End the hand", { disabled: !held.length });
  return {
    title: `Hand ${table.turns.length + 1}`,
    status: `Slots left; down to ${goal} wins`,
    tray: tag(
      "p.ask",
      {},
      last_turn ? "Who filled up? Tap the winner first." : "Who won the hand?",
    ),
    body: [tag("div.pairs", {}, buttons), done],
  };
}

/** @param {TrashTable} table @param {string[]} names @param {(turn: number) => string} link */
function sheet({ turns, entries, scores }, names, link) {
  const rows = turns.map(({ slots }, hand) => ({
    heading: String(hand + 1),
    cells: slots.map((count, seat) => {
      const mark = entries[hand].filled?.includes(seat) && tag("small", {}, "filled");
      return tag("a", { href: link(hand) }, String(count), " ", mark);
    }),
  }));
  return scoreSheet("Hand", names, rows, scores);
}

/** @param {TrashTable} table @param {string} text @param {unknown} _ @param {string[]} names */
function read(table, text, _, names) {
  /** @type {number[]} */
  const filled = [];
  const keys = names.map((name) => nameKey(name).replace(/[.!]+$/, ""));
  // A name may have commas of its own, so the longest that fits is meant.
  for (let rest = nameKey(text); rest; ) {
    const [key] = keys.filter((each) => rest.startsWith(each)).sort((a, b) => b.length - a.length);
    if (!key || filled.includes(keys.indexOf(key)))
      throw new Refusal(`Name each once, from ${listed(names)}.`);
    filled.push(keys.indexOf(key));
    rest = rest.slice(key.length).replace(/^[.!]*(,?and|,)?/, "");
  }
  table.play({ filled });
}

/** Whoever joins has every slot still. @param {TrashTable} table @param {number[]} seats */
function reseat({ entries }, seats) {
  const hands = entries.map(({ filled = [] }) =>
    filled.map((seat) => seats.indexOf(seat)).filter((seat) => seat >= 0),
  );
  return hands.filter((filled) => filled.length).map((filled) => ({ filled }));
}

/** @param {Rules} rules */
function inALine({ cards, goal, wilds, decks, last_turn }) {
  return [
    `from ${counted(cards, "slot")} down to ${goal}`,
    counted(decks, "deck"),
    wilds === "none" ? "no wild cards" : `${listed([wilds].flat())} are wild`,
    last_turn ? "the rest have a last turn" : "",
  ];
}

/** @type {Game<Book, TrashTable>} */
const TRASH = {
  name: "trash",
  title: "Trash",
  round: "hand",
  examples: "“North”: the winner's name, and then any who filled up in a last turn",
  checks: () => TRASH_CHECKS,
  inALine,
  solvers: { chances: simulateChances },
  table: (book, players) => new TrashTable(book, players),
  cards: {
    chances: ({ scores, starter }, _, solutions) =>
      solutions.passing("chances", { slots: scores, starter }) ?? null,
    aboutChances:
      "Chances are simulated to within one point in a hundred, with everybody taking each discard that fits.",
  },
  read,
  write: ([{ filled = [] }], _table, _turn, names) => filled.map((seat) => names[seat]).join(", "),
  reseat,
  turnName: (number) => `Hand ${number + 1}`,
  panel,
  remark: ({ starter }, seat) => (seat === starter ? "starts" : ""),
  sheet,
};
launch(TRASH);
