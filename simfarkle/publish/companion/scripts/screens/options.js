/** A new game, and the menu of one in hand. */

import { NO_DRAFT, newGame } from "../shared/history.js";
import { upTo } from "../shared/numbers.js";
import { button, tag } from "../shared/view.js";
import { ruleList } from "./editor.js";
import { field, page, refusal } from "./frame.js";
import { firstSettings, loaded, ruleFields, rulesInALine } from "./rule-sets.js";
import { checkedPlayers, playerFields, settingFields, usualSettings } from "./settings.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */
/** @import { Player, Settings } from "../shared/types" */

/** @type {Player} */
const UNNAMED = { name: "", computer: "" };

/** In a card game, how many play is a rule. @param {App} app @param {Rules} settings @param {number} players */
function seated({ game }, settings, players) {
  return game.cards ? { ...settings, players } : settings;
}

/** @param {Player[]} players @param {number} count */
function resized(players, count) {
  return upTo(count).map((seat) => players[seat] ?? UNNAMED);
}

/** @param {App} app */
export function newScreen(app) {
  const { library } = app;
  const [typed, setTyped] = field(app, "rules", () => firstSettings(app));
  const [players, setPlayers] = field(app, "players", () => {
    const last = app.lastGame()?.saved.players ?? [];
    return resized(last, (app.route.id && typed.players) || last.length || app.data.players);
  });
  const [settings, setSettings] = field(app, "settings", () => usualSettings(app));
  const rules = seated(app, typed, players.length);
  /** @param {Rules} changed */
  function setRules(changed) {
    if (changed.players && changed.players !== players.length)
      setPlayers(resized(players, changed.players));
    setTyped(changed);
  }
  const start = () =>
    app.attempt(() => {
      const book = library.book(library.rulebook.load(rules));
      const usual = loaded(
        app,
        seated(app, library.rulebook.changes(library.usual.rules), players.length),
      ).rules;
      const isOwnRules = !usual || library.rulebook.id(usual) !== book.id;
      app.begin({ ...newGame(book, checkedPlayers(players), settings), isOwnRules }, book);
    });
  const why = app.refusal || loaded(app, rules).why;
  return page(
    app,
    `New game of ${app.game.title}`,
    ruleFields(app, rules, setRules),
    playerFields(app, players, setPlayers, true),
    settingFields(app, settings, setSettings),
    tag("p.note", { role: "status" }, app.offline),
    tag("div.foot", {}, tag("p.refusal", { role: "alert" }, why), button(".main", start, "Start")),
  );
}

/** The game goes on as a new one, so that the old is still there to go back to.
 * @param {App} app @param {Session} session @param {number[]} seats For each player, their old seat, or -1. */
function reseat(app, { game, book, table, saved }, seats) {
  const { rulebook } = app.library;
  const players = checkedPlayers(seats.map((seat) => saved.players[seat] ?? UNNAMED));
  const own = app.library.book(
    rulebook.load(seated(app, rulebook.changes(book.rules), seats.length)),
  );
  const next = {
    ...newGame(own, players, saved.settings, game.reseat(table, seats)),
    isOwnRules: saved.isOwnRules,
  };
  app.begin(next, own);
  app.go(seats.includes(-1) ? `#options/${next.id}` : `#play/${next.id}`, true);
  app.tell("The game with the earlier players is still under All games.");
}

/** @param {App} app @param {Session} session */
function joiningAndLeaving(app, session) {
  const seats = upTo(session.names.length);
  /** @param {number[]} changed @param {string} label */
  const choice = (changed, label) =>
    button("", () => app.attempt(() => reseat(app, session, changed)), label);
  const leaving = session.names.map((name, seat) =>
    choice(seats.toSpliced(seat, 1), `${name} leaves`),
  );
  return tag(
    "details",
    {},
    tag("summary", {}, "Somebody joins or leaves"),
    tag(
      "div.stack",
      {},
      choice([...seats, -1], "A player joins, in the last seat"),
      seats.length > 1 && leaving,
    ),
  );
}

/** @param {App} app @param {Session} session */
export function optionsScreen(app, session) {
  const { saved, book, game, table } = session;
  const [players, setPlayers] = field(app, "players", () => saved.players);
  /** @param {Settings} settings */
  const setSettings = (settings) => app.change(() => session.setUp(settings));
  /** @param {Player[]} typed */
  function rename(typed) {
    setPlayers(typed);
    const hasSameMover =
      typed[table.turn.seat].computer === saved.players[table.turn.seat].computer;
    app.change(() => ({
      ...saved,
      players: checkedPlayers(typed),
      draft: hasSameMover ? saved.draft : NO_DRAFT,
    }));
  }
  const links = {
    "#new": "New game",
    "#games": "All games",
    ...(game.dice && { [`#review/${saved.id}`]: "Review" }),
  };
  return page(
    app,
    "Menu",
    tag(
      "nav.row",
      {},
      Object.entries(links).map(([href, label]) => tag("a.button", { href }, label)),
    ),
    settingFields(app, saved.settings, setSettings),
    tag("p.note", {}, app.aboutAdvice(session)),
    playerFields(app, players, rename, false),
    refusal(app),
    !table.winners.length && joiningAndLeaving(app, session),
    tag("p", {}, tag("b", {}, `Rules: ${book.label}. `), rulesInALine(app, book.rules)),
    tag(
      "details",
      {},
      tag("summary", {}, "Every rule"),
      ruleList(app.library.rulebook, book.rules),
    ),
    tag("p.note", {}, app.offline),
    game.dice &&
      tag("p.note", {}, "Keys: 1 to 6 enter a die, Backspace undoes, and A asks for advice."),
  );
}
