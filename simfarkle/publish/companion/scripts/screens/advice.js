/** Advice on the playing screen: the best move, all the moves, and a word after a mistake. */

import { isMistake, openDecision, verdictOn } from "../shared/judging.js";
import { button, tag } from "../shared/view.js";
import { amount, capital, cost } from "../shared/words.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */
/** @import { Advice, Controls, Move, View } from "../shared/types" */

/** With its value while advice is shown. @param {Controls} controls @param {Move} move @param {View} label */
export function moveButton({ play, active, advice }, move, label, hasRoom = true) {
  const own = advice?.ranked.find((each) => each.move === move);
  const value = advice && own && amount(advice.outlook.aim, own.value);
  return button(
    ".move",
    () => play(move.entry),
    [label, hasRoom && value && tag("small", {}, value)],
    {
      class: own && own === advice?.ranked[0] && "best",
      disabled: !active,
      "aria-label": [capital(move.words), value].filter(Boolean).join(", "),
      "data-first": true,
    },
  );
}

/** @param {Controls} controls @param {Advice} advice */
export function bestMove({ play }, { outlook, ranked, isAside }) {
  const [best, second] = ranked;
  const isSettled = outlook.aim === "wins" && Math.min(best.value, 1 - best.value) < 1e-9;
  const close = second && !isSettled && !isMistake(outlook, second.loss) ? " · a close call" : "";
  const worth = `${outlook.error && !isSettled ? "about " : ""}${amount(outlook.aim, best.value)} ${outlook.meaning}`;
  const label = [tag("b", {}, capital(best.move.words)), " ", tag("small", {}, worth + close)];
  return button(".best.advice", () => play(best.move.entry), label, {
    "data-first": true,
    disabled: isAside,
  });
}

/** @param {Controls} controls @param {Advice} advice */
export function allMoves({ play }, { outlook, ranked, isAside }) {
  const rows = ranked.map(({ move, value, loss }) => {
    const figures = [
      tag("b", {}, amount(outlook.aim, value)),
      tag("small", {}, loss > 1e-9 ? `−${amount(outlook.aim, loss)}` : "best"),
    ];
    const label = [tag("span", {}, capital(move.words)), " ", figures];
    return tag(
      "li",
      {},
      button("", () => play(move.entry), label, { disabled: isAside }),
    );
  });
  return tag("ol.ranking", { "aria-label": `Every move, by ${outlook.meaning}` }, rows);
}

/** The last choice that a person made, while it is still fresh. @param {Session} session */
function lastChoice({ table, saved }) {
  const turns = [...table.turns.slice(-saved.players.length), table.turn];
  for (const turn of turns.reverse().filter(({ seat }) => !saved.players[seat].computer)) {
    const decision = turn.decisions.findLast(({ made, moves }) => made >= 0 && moves.length > 1);
    const hasMovedOn = turn !== table.turn && openDecision(table.turn)?.roll;
    if (decision)
      return hasMovedOn && !saved.players[table.turn.seat].computer ? null : { turn, decision };
    if (turn !== table.turn) return null;
  }
  return null;
}

/** @param {App} app @param {Session} session */
export function mistake(app, session) {
  const last = lastChoice(session);
  if (!last || !session.adviser) return null;
  const { outlook, made, best, mark } = verdictOn(session.adviser.advise(last.turn), last.decision);
  const words = `${session.names[last.turn.seat]}, that was ${mark} (${cost(outlook.aim, made.loss)}): ${last.decision.situation}, best was to ${best.move.words}.`;
  const takeBack = () => app.change(() => session.takeBack(last.decision.at));
  return mark && [tag("p.mistake", {}, words), button("", takeBack, "Take back")];
}
