/** A new game, the menu of one in hand, and its rules. */

import { NO_DRAFT, newGame } from "../shared/history.js";
import { button, tag } from "../shared/view.js";
import { capital } from "../shared/words.js";
import { page, refusal } from "./frame.js";
import { checkedPlayers, playerFields, settingFields, usualSettings } from "./settings.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */
/** @import { Book, Player, Settings } from "../shared/types" */

/** A form's value, and how to change it. @template T @param {App} app @param {string} name @param {T} initial
 * @returns {[T, (value: T) => void]} */
function field(app, name, initial) {
  /** @param {T} value */
  const update = (value) =>
    app.attempt(() => {
      app.fields[name] = JSON.stringify(value);
    });
  return [app.fields[name] ? JSON.parse(app.fields[name]) : initial, update];
}

/** @param {Book} book */
function rulesInWords(book) {
  const rows = book.words.map(([rule, text]) =>
    tag("div", {}, tag("dt", {}, capital(rule)), tag("dd", {}, text)),
  );
  return tag("details", {}, tag("summary", {}, `Rules: ${book.label}`), tag("dl.rules", {}, rows));
}

/** @param {App} app */
export function newScreen(app) {
  /** @type {Player[]} */
  const unnamed = new Array(app.data.players).fill({ name: "", computer: "" });
  const usual = app.lastGame()?.saved.players ?? unnamed;
  const [players, setPlayers] = field(app, "players", usual);
  const [settings, setSettings] = field(app, "settings", usualSettings(app));
  const start = () =>
    app.attempt(() => {
      const saved = newGame(app.data.book, checkedPlayers(players), settings);
      app.shelf.save(saved);
      app.go(`#play/${saved.id}`, true);
    });
  return page(
    app,
    `New game of ${app.game.title}`,
    playerFields(players, setPlayers, true),
    settingFields(settings, setSettings),
    tag("p.note", {}, app.adviser?.explain(players.length) ?? app.noAdvice),
    rulesInWords(app.data.book),
    tag("div.foot", {}, refusal(app), button(".main", start, "Start")),
  );
}

/** @param {App} app @param {Session} session */
export function optionsScreen(app, session) {
  const { saved, book } = session;
  const [players, setPlayers] = field(app, "players", saved.players);
  /** @param {Settings} settings */
  const setSettings = (settings) => app.change(() => session.setUp(settings));
  const reseat = () => {
    app.change(() => ({ ...saved, players: checkedPlayers(players), draft: NO_DRAFT }));
    if (!app.refusal) app.go(`#play/${saved.id}`, true);
  };
  const links = { "#new": "New game", "#games": "All games", [`#review/${saved.id}`]: "Review" };
  return page(
    app,
    "Menu",
    tag(
      "nav.row",
      {},
      Object.entries(links).map(([href, label]) => tag("a.button", { href }, label)),
    ),
    settingFields(saved.settings, setSettings),
    tag("p.note", {}, app.aboutAdvice(session)),
    playerFields(players, setPlayers, false),
    refusal(app),
    button("", reseat, "Save the players", { disabled: !app.fields.players }),
    rulesInWords(book),
    tag("p.note", {}, "Keys: 1 to 6 enter a die, Backspace undoes, and A asks for advice."),
  );
}
