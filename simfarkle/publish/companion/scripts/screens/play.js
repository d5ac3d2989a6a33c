/** The playing screen: the scores above, the dice and the moves, and the keys under the thumb. */

import { openDecision, rank } from "../shared/judging.js";
import { upTo } from "../shared/numbers.js";
import { button, tag } from "../shared/view.js";
import { counted, diceCount, listed, percent, spaced, toldApart, whole } from "../shared/words.js";
import { allMoves, bestMove, mistake } from "./advice.js";
import { cardLink } from "./card.js";
import { die } from "./dice.js";
import { warning } from "./frame.js";
import { scoreboard } from "./scoreboard.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */
/** @import { Controls, Panel, View } from "../shared/types" */

const LONGEST_TITLE = 16;

/** The turn that advice would be about, if it has a choice. @param {Session} session */
function turnToAdvise({ game, table, saved }) {
  const decision = openDecision(table.turn);
  if (saved.settings.input !== "result" || decision?.roll === "") return decision && table.turn;
  return game.dice?.typedTurn?.(table, saved.draft);
}

/** @param {App} app @param {Session} session */
function adviceNow(app, session) {
  const [turn, { adviser, table, saved }] = [turnToAdvise(session), session];
  const decision = turn && openDecision(turn);
  const wanted = !session.computer() && (saved.settings.advice === "always" || app.asked);
  if (!wanted || !adviser || !turn || !decision) return null;
  const { outlook, ranked } = rank(adviser.advise(turn), decision);
  const order = ranked.map(({ move }) => decision.moves.indexOf(move));
  return { outlook, ranked, why: outlook.why?.(decision, order), isAside: turn !== table.turn };
}

/** @param {App} app @param {Session} session @returns {Controls} */
function controlsOf(app, session) {
  const { table, names, saved } = session;
  return {
    table,
    names,
    active: !session.computer(),
    draft: saved.draft,
    settings: saved.settings,
    advice: adviceNow(app, session),
    play: (entry) => app.change(() => session.play([entry])),
    rewrite: (at, entries, check) =>
      app.change(() => {
        check?.();
        return session.play(entries, at);
      }),
    sketch: (draft) => app.change(() => session.sketch(draft)),
  };
}

/** Work on a second thread, and what the advice aims at meanwhile. @param {App} app @param {Session} session */
function working(app, { adviser, book, game, saved }) {
  const { progress } = app.solutionsFor(book);
  if (
    progress === null ||
    !game.dice ||
    (saved.settings.advice === "never" && !saved.settings.chances)
  )
    return "";
  const meanwhile = adviser
    ? "Until then, it plays for the win by an estimate."
    : "Play on meanwhile.";
  const done = progress ? `: ${percent(progress)}` : "";
  return `Working out ${adviser ? "exact" : "the"} advice${done}. ${meanwhile}`;
}

/** The roll, or as much of it as is in. A tap takes a die out again. @param {Controls} controls @param {string} kept */
function usualTray({ table, draft, sketch }, kept) {
  const roll = openDecision(table.turn)?.roll;
  if (roll)
    return tag(
      "span.roll",
      { role: "img", "aria-label": `Rolled ${spaced(roll)}` },
      [...roll].map(die),
    );
  const entered = [...draft.faces].map((face, place) => {
    const remove = () =>
      sketch({ faces: draft.faces.slice(0, place) + draft.faces.slice(place + 1) });
    return button(".hold", remove, die(face), { "aria-label": `Remove ${face}` });
  });
  return [
    [...kept].map((face) =>
      tag("span.hold.aside", { role: "img", "aria-label": `Kept ${face}` }, die(face)),
    ),
    entered,
    upTo(table.due - entered.length).map(() => tag("span.hold", {}, die(""))),
  ];
}

/** @param {App} app @param {Session} session */
function pad(app, session) {
  const { table, saved } = session;
  if (session.computer()) {
    return button("", () => app.change(() => session.playComputer(true)), "Skip ahead", {
      "data-first": true,
    });
  }
  if (saved.settings.input === "rolled") {
    const roll = () => app.change(() => session.roll());
    return (
      table.due > 0 && button(".main", roll, `Roll ${diceCount(table.due)}`, { "data-first": true })
    );
  }
  const faces = [..."123456"].map((face) =>
    button(".face", () => app.change(() => session.tap(face)), die(face), {
      "aria-label": `Enter ${face}`,
      "data-repeats": true,
      "aria-disabled": !table.due && "true",
    }),
  );
  return saved.settings.input === "dice" && faces;
}

/** @param {App} app @param {Session} session */
function inputSwitch(app, session) {
  const { saved, table } = session;
  const input = saved.settings.input === "dice" ? "result" : "dice";
  const choose = () => app.change(() => session.setUp({ ...saved.settings, input }));
  const label = input === "dice" ? "Enter dice" : "Just the result";
  return (
    session.game.dice &&
    saved.settings.input !== "rolled" &&
    !session.computer() &&
    !table.winners.length &&
    button("", choose, label)
  );
}

/** @param {App} app @param {Session} session @param {Controls} controls */
function adviceSwitch(app, session, { advice, active, settings }) {
  if (session.game.cards) return cardLink(app, session);
  if (settings.advice === "never") return null;
  const mayType = settings.input === "result" && session.game.dice?.typedTurn;
  const ask = () => {
    app.asked = advice && app.asked !== "all" ? "all" : "best";
    app.refusal = session.adviser ? "" : app.aboutAdvice(session);
    if (!turnToAdvise(session))
      app.refusal = "Type the turn's total so far, and tap the dice left to roll.";
    app.redraw();
  };
  const label = app.asked === "all" && advice ? "Fewer" : advice ? "All moves" : "Advice";
  const disabled = !active || !(mayType || turnToAdvise(session));
  return button(".ask", ask, label, { disabled });
}

/** @param {Session} session @returns {Panel} */
function ending({ game, table, names, saved }) {
  const title = `${listed(table.winners.map((seat) => names[seat]))} ${table.winners.length > 1 ? "tie" : "wins"}`;
  const rounds = counted(
    game.turnName ? table.turns.length : Math.ceil(table.turns.length / names.length),
    game.round,
  );
  const score = whole(table.scores[table.winners[0]]);
  const body = tag(
    "div.stack",
    {},
    tag("p.winner", {}, names.length > 1 ? `${title} with ${score}!` : `${score} points!`),
    game.dice &&
      tag(
        "a.button.main",
        { href: `#review/${saved.id}`, "data-first": true },
        "Luck, skill and the record",
      ),
    tag("a.button", { href: "#new" }, "Play again"),
  );
  return { title: "Game over", status: rounds, tray: [], body };
}

/** @param {Session} session @param {string} title @param {string} status */
function heading({ saved }, title, status) {
  const mover = [tag("h1", { tabindex: -1 }, title), tag("p", {}, status)];
  return tag(
    "header",
    {},
    tag("a.button", { href: `#options/${saved.id}` }, "Menu"),
    tag("div.mover", { "aria-live": "polite" }, mover),
    tag("a.button", { href: `#sheet/${saved.id}` }, "Sheet"),
  );
}

/** For a screen reader, what the tray shows. @param {Controls} controls */
function spokenDice({ table, draft: { faces } }) {
  const rolled = spaced(openDecision(table.turn)?.roll ?? "");
  return faces ? `${spaced(faces)}, and ${table.due - faces.length} more` : rolled;
}

/** @param {App} app @param {Session} session @param {Controls} controls @param {Panel} panel */
function bottomRow(app, session, controls, panel) {
  const undo = () => app.change(() => session.undo());
  const redo = () => app.change(() => session.step("redo"));
  return [
    button("", undo, "Undo", { disabled: !session.canUndo }),
    session.saved.redo.length > 0 && button("", redo, "Redo"),
    (controls.active && panel.action) || inputSwitch(app, session),
    !session.table.winners.length && adviceSwitch(app, session, controls),
  ];
}

/** @param {App} app @param {Session} session @returns {View} */
export function playScreen(app, session) {
  const { table, names, saved, game } = session;
  const [controls, over] = [controlsOf(app, session), table.winners.length > 0];
  const { advice, active } = controls;
  const name = names[table.turn.seat];
  const mover = name.length > LONGEST_TITLE ? toldApart(names)[table.turn.seat] : name;
  const panel = over ? ending(session) : game.panel(controls);
  const news =
    app.refusal || app.notice || advice?.why || (active && panel.hint) || table.news(names);
  const afterwards = saved.settings.advice === "mistakes" && mistake(app, session);
  const ranking = advice && app.asked === "all" && allMoves(controls, advice);
  const board = scoreboard(app, session);
  const standing = tag(
    "div.standing",
    {},
    board,
    tag("p.working", {}, working(app, session)),
    tag(
      "p.news",
      { role: "status", class: app.refusal ? "refusal" : news === advice?.why && "why" },
      news,
    ),
    tag("p.unseen", { role: "status" }, spokenDice(controls)),
    tag("div.tray", {}, panel.tray ?? usualTray(controls, panel.kept ?? "")),
    tag("div.counsel", { "aria-live": "polite" }, advice ? bestMove(controls, advice) : afterwards),
  );
  const main = tag(
    "main.play",
    {},
    standing,
    tag("div.panel", { "data-key": `${saved.entries.length} ${!ranking}` }, ranking || panel.body),
    tag("div.pad", {}, !over && pad(app, session)),
    tag("div.bar", {}, bottomRow(app, session, controls, panel)),
  );
  return [heading(session, panel.title ?? mover, panel.status), warning(app), main];
}
