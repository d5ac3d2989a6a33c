/** The middle of the screen in Farkle: the keeps of a roll, a press on offer, or a result's keys. */

import { moveButton } from "../screens/advice.js";
import { diceRow } from "../screens/dice.js";
import { openDecision } from "../shared/judging.js";
import { upTo } from "../shared/numbers.js";
import { button, fieldOf, tag } from "../shared/view.js";
import { diceCount, whole } from "../shared/words.js";
import { firstPhase, isLastTurn, mayBank, roomAt } from "./house.js";
import { checkFollows, scorelessEndings } from "./results.js";

/** @import { Controls, Draft, Entry, Panel } from "../shared/types" */
/** @import { FarkleTable } from "./table.js" */
/** @import { FarkleDecision, FarkleMove, FarkleTurn } from "./types" */

const KEYS = [..."1230456", "00", ..."789", "50"];
const MOST_DIGITS = 7;
/** @type {Record<string, string>} */
const ENDING_LABELS = { farkle: "Farkle", stop: "No score", win: "Instant win" };

/** @param {Controls<FarkleTable>} controls @param {FarkleDecision} decision */
function keepRows(controls, { moves, from }) {
  const { table } = controls;
  /** @param {FarkleMove | undefined} move */
  function choice(move) {
    if (!move) return tag("span");
    /** @type {Record<string, string>} */
    const labels = { roll: `Roll ${table.diceIn(move)}`, bank: `Bank ${table.totalAt(move)}` };
    return moveButton(controls, move, labels[move.action] ?? "End turn");
  }
  return [...new Set(moves.map(({ entry }) => entry.keep ?? ""))].map((keep) => {
    const own = moves.filter(({ entry }) => entry.keep === keep);
    const gain = table.totalAt({ ...from, level: own[0].level - from.level });
    return tag(
      "div.keep",
      {},
      tag("div.kept", { "aria-hidden": "true" }, diceRow(keep), tag("small", {}, `+${gain}`)),
      choice(own.find(({ action }) => action === "roll")),
      choice(own.find(({ action }) => action !== "roll")),
    );
  });
}

/** @param {Controls<FarkleTable>} controls @param {FarkleDecision} decision */
function pressButtons(controls, { moves }) {
  const { table } = controls;
  const [press, fresh] = moves.map((move) => diceCount(table.diceIn(move)));
  const labels = [`Press: ${press} on ${table.totalAt(moves[0])}`, `Start fresh: ${fresh}`];
  return tag(
    "div.stack",
    {},
    moves.map((move, n) => moveButton(controls, move, labels[n])),
  );
}

/** Dice already noted give way to the result, but a press stands.
 * @param {Controls<FarkleTable>} controls @param {Entry} entry */
function endWith({ table, play, rewrite }, entry) {
  const { at, decisions } = table.turn;
  if (entry.action === "farkle" && table.due) return play(entry);
  const pressed = Number(decisions[0]?.roll === "" && decisions[0].made >= 0);
  const check = () =>
    entry.action === "bank" && entry.points && checkFollows(table.book, table.turn, entry);
  rewrite(at + pressed, [entry], check);
}

/** @param {Controls<FarkleTable>} controls */
function diceLeft({ table, draft, sketch }) {
  const { phases } = table.book;
  const choices = upTo(phases[0].dice).map((fewer) => {
    const left = (fewer + 1) % phases[0].dice;
    const [chosen, dice] = [draft.leaving === left, phases[left].dice];
    const props = { "aria-pressed": String(chosen), "aria-label": `Leaving ${diceCount(dice)}` };
    return button("", () => sketch({ leaving: chosen ? null : left }), String(dice), props);
  });
  return tag("div.leaving", {}, tag("small", {}, "Dice left to roll"), choices);
}

/** Where the last bank was typed without its dice, the next player may still say. @param {Controls<FarkleTable>} controls */
function latePress({ table, rewrite }) {
  const { turn, entries, book } = table;
  if (!turn.mayHaveOffer || turn.at < entries.length) return null;
  const [bank, counts] = [entries[turn.at - 1], upTo(book.phases[0].dice)];
  const choices = counts
    .filter((left) => book.phases[left].offer >= 0)
    .map((leaving) => {
      const { dice } = book.phases[leaving];
      const props = { "aria-label": `Offered ${diceCount(dice)}` };
      return button("", () => rewrite(turn.at - 1, [{ ...bank, leaving }]), String(dice), props);
    });
  return tag("div.leaving", {}, tag("small", {}, `Press ${whole(bank.points ?? 0)} with`), choices);
}

/** The turn with a choice between banking what has been typed and rolling the dice left.
 * @param {FarkleTable} table @param {Draft} draft @returns {FarkleTurn | null} */
export function typedTurn({ book, turn }, { points, leaving }) {
  const level = Number(points) / book.step;
  if (
    leaving === null ||
    !Number.isInteger(level) ||
    !level ||
    level >= roomAt(book.house, turn.scene)
  )
    return null;
  const qualified =
    book.phases.length > 2 * book.unopened && level * book.step >= book.rules.opening;
  const phase = firstPhase(book, turn.scene) * (qualified ? 2 : 1) + leaving;
  const bank = { entry: { action: "bank", points: Number(points), leaving }, action: "bank" };
  const moves = [
    ...(mayBank(book.phases[phase], level)
      ? [{ ...bank, words: `bank ${whole(Number(points))}` }]
      : []),
    ...(level >= book.phases[phase].roll_from
      ? [{ entry: {}, action: "roll", words: `roll ${diceCount(book.phases[phase].dice)}` }]
      : []),
  ].map((move) => ({ ...move, level, phase }));
  const decision = { at: turn.at, roll: "typed", situation: "", moves, made: -1, from: turn.spot };
  return moves.length ? { ...turn, decisions: [decision] } : null;
}

/** @param {Controls<FarkleTable>} controls @returns {Pick<Panel, "tray" | "body">} */
function resultKeys(controls) {
  const { table, draft, sketch } = controls;
  const typed = (/** @type {string} */ text) =>
    sketch({ points: text.replace(/\D/g, "").replace(/^0+/, "").slice(0, MOST_DIGITS) });
  const points = Number(draft.points);
  const bank = () =>
    endWith(controls, { action: "bank", points, leaving: draft.leaving ?? undefined });
  const field = tag("input.points", {
    "aria-label": "Points banked",
    placeholder: table.turn.spot.level ? "The whole turn's points" : "Points banked",
    inputmode: "none",
    autocomplete: "off",
    "data-first": true,
    value: draft.points,
    oninput: (/** @type {Event} */ event) => typed(fieldOf(event).value),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter") bank();
    },
  });
  const endings = scorelessEndings(table.book).map((action) =>
    button("", () => endWith(controls, { action }), ENDING_LABELS[action]),
  );
  const body = [
    latePress(controls),
    tag(
      "div.keys",
      {},
      KEYS.map((key) => button("", () => typed(draft.points + key), key, { "data-repeats": true })),
    ),
    diceLeft(controls),
    tag("div.row", {}, endings, button(".main", bank, points ? `Bank ${whole(points)}` : "Bank")),
  ];
  return { tray: field, body };
}

/** The keeps so far; or the farkle that has just passed the dice on. @param {Controls<FarkleTable>} controls */
function betweenRolls({ table, names, settings, active }) {
  const last = table.turns.at(-1);
  const keeps = table.turn.decisions.flatMap(({ moves, made }) => moves[made].entry.keep ?? []);
  if (keeps.length) return tag("div.aside", {}, tag("small", {}, "Set aside"), keeps.map(diceRow));
  if (last?.noted && last.ending === "farkle" && table.turn.at === table.entries.length) {
    const roll = diceRow(last.decisions[last.decisions.length - 1].roll);
    return tag("div.aside", {}, tag("b.refusal", {}, `Farkle for ${names[last.seat]}!`), roll);
  }
  const hint = `Roll ${diceCount(table.due)}, and tap in what came up.`;
  return active && settings.input === "dice" && tag("div.aside.note", {}, hint);
}

/** @param {FarkleTable} table */
function whatIsNeeded(table) {
  const { book, turn } = table;
  const { scores } = turn.scene;
  const points = (/** @type {number} */ units) => whole(units * book.house.unit);
  if (book.house.exact) return `exactly ${points(roomAt(book.house, turn.scene))} to go`;
  const behind = Math.max(...scores) - scores[0];
  if (isLastTurn(turn.scene)) return behind ? `last turn, ${points(behind)} behind` : "last turn";
  return scores[0] <= 0 && book.rules.opening ? `opens with ${whole(book.rules.opening)}` : "";
}

/** @param {FarkleTable} table */
function roundInWords({ book, turn, turns }) {
  const round = Math.floor(turns.length / turn.scene.scores.length) + 1;
  return book.house.rounds && !isLastTurn(turn.scene) ? `round ${round}/${book.house.rounds}` : "";
}

/** @param {Controls<FarkleTable>} controls @returns {Panel} */
export function farklePanel(controls) {
  const { table, settings, active } = controls;
  const decision = openDecision(table.turn);
  const total = `Turn total ${table.totalAt(table.turn.spot)}`;
  const status = [total, roundInWords(table), whatIsNeeded(table)].filter(Boolean).join(" · ");
  if (decision?.roll === "") return { status, tray: [], body: pressButtons(controls, decision) };
  if (settings.input === "result" && active) return { status, ...resultKeys(controls) };
  if (!decision) return { status, body: [betweenRolls(controls), active && latePress(controls)] };
  return {
    status,
    hint: "Choose a keep, and what to do next.",
    body: keepRows(controls, decision),
  };
}
