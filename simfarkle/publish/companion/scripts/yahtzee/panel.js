/** The middle of the screen in Yahtzee: the dice to hold, and the mover's boxes. */

import { moveButton } from "../screens/advice.js";
import { die } from "../screens/dice.js";
import { openDecision } from "../shared/judging.js";
import { button, tag } from "../shared/view.js";
import { capital, sorted } from "../shared/words.js";
import { fillsIn, openBoxes } from "./card.js";
import { without } from "./keeps.js";

/** @import { Controls, Panel } from "../shared/types" */
/** @import { YahtzeeTable } from "./table.js" */
/** @import { Fill, YahtzeeDecision } from "./types" */

/** @param {string} label */
export function shortLabel(label) {
  const counts = label.replace("three of a", "3 of a").replace("four of a", "4 of a");
  return capital(counts.replace("small ", "sm. ").replace("large ", "lg. "));
}

/** @param {Fill} fill */
function pointsOf({ points, bonus }) {
  return bonus ? `${points} +${bonus}` : String(points);
}

/** @param {Controls<YahtzeeTable>} controls @param {YahtzeeDecision} decision */
function diceToHold({ draft, sketch, advice, active }, { roll, rollsLeft }) {
  let advised = advice?.ranked[0].move.entry.keep ?? "";
  return [...roll].map((face, place) => {
    const [held, rest] = [draft.held.includes(place), without(advised, face)];
    advised = rest ?? advised;
    const toggled = held ? draft.held.filter((other) => other !== place) : [...draft.held, place];
    return button(".hold", () => sketch({ held: toggled }), die(face), {
      class: rest !== null && "best",
      disabled: !rollsLeft || !active,
      "aria-pressed": String(held),
      "aria-label": `Hold ${face}`,
      "data-first": !advice,
    });
  });
}

/** @param {Controls<YahtzeeTable>} controls @param {YahtzeeDecision | null} decision */
function boxButtons(controls, decision) {
  const { table, settings, sketch, play, active } = controls;
  const byResult = settings.input === "result" && active;
  const buttons = table.book.boxes.map(({ name, label }, box) => {
    const title = tag("span.box", {}, shortLabel(label));
    const done = table.turns[table.turnOf(table.turn.seat, box)]?.fill;
    if (done) {
      const props = { disabled: true, "aria-label": `${label}: filled with ${done.points}` };
      return button(".filled", () => {}, [title, tag("b", {}, String(done.points))], props);
    }
    const move = byResult ? null : decision?.moves.find(({ fill }) => fill?.box === box);
    if (move?.fill) {
      const { points: own, bonus } = move.fill;
      const points = tag(
        "b",
        { class: !own && "zero" },
        String(own),
        bonus > 0 && tag("small", {}, ` +${bonus}`),
      );
      return moveButton(controls, move, [title, points], false);
    }
    const choose = () => (byResult ? sketch({ box: name }) : play({ box: name }));
    const props = {
      disabled: !active,
      "aria-disabled": !byResult && "true",
      "aria-label": `${label}: open`,
    };
    return button(".open", choose, title, props);
  });
  return tag("div.boxes", {}, buttons);
}

/** @param {Controls<YahtzeeTable>} controls @param {number} box */
function pointButtons({ table, rewrite }, box) {
  const { book, turn } = table;
  const fills = new Map(
    fillsIn(book, turn.standings[0].card, box).map((fill) => [pointsOf(fill), fill]),
  );
  const buttons = [...fills].map(([label, { points, bonus }]) => {
    const entry = { box: book.boxes[box].name, points, bonus: bonus > 0 };
    return button("", () => rewrite(turn.at, [entry]), label, { class: bonus && "wide" });
  });
  return tag("div.numbers", {}, buttons);
}

/** @param {YahtzeeTable} table */
function statusOf({ book, turn }) {
  const { card, upper } = turn.standings[0];
  const round = book.boxes.length + 1 - openBoxes(book, card).length;
  const roll = turn.decisions.filter(({ made }) => made >= 0).length + 1;
  const bonus = book.threshold ? ` · upper ${upper}/${book.threshold}` : "";
  return `Round ${round}/${book.boxes.length} · roll ${roll}/${book.rolls}${bonus}`;
}

/** @param {Controls<YahtzeeTable>} controls @returns {Panel} */
export function yahtzeePanel(controls) {
  const { table, draft, settings, active, play } = controls;
  const [decision, status] = [openDecision(table.turn), statusOf(table)];
  if (settings.input === "result" && active) {
    const box = table.book.boxes.findIndex(({ name }) => name === draft.box);
    if (box < 0)
      return { status, tray: tag("p.ask", {}, "Which box?"), body: boxButtons(controls, null) };
    const tray = tag("p.ask", {}, `How many points in ${table.book.boxes[box].label}?`);
    return { status, tray, body: pointButtons(controls, box) };
  }
  const body = boxButtons(controls, decision);
  if (!decision) return { status, body, kept: table.turn.kept };
  const keep = sorted(draft.held.map((place) => decision.roll[place]).join(""));
  const thrown = decision.roll.length - keep.length;
  const label = thrown ? `Reroll ${keep ? "" : "all "}${thrown}` : "Choose a box";
  const action = decision.rollsLeft > 0 && button(".main", () => play({ keep }), label);
  const hint = action ? "Tap dice to hold them, or a box to score." : "Tap a box to score.";
  return { status, hint, body, tray: diceToHold(controls, decision), action };
}
