/** Starts a game's page, and keeps what is shown in step with the address and the saved games. */

import { App } from "../shared/app.js";
import { goOffline, keepAwake } from "../shared/offline.js";
import { unpacked } from "../shared/packing.js";
import { serve } from "../shared/solutions.js";
import { draw } from "../shared/view.js";
import { refusalOf } from "../shared/words.js";
import { cardScreen } from "./card.js";
import { gamesScreen } from "./games.js";
import { useKey } from "./keyboard.js";
import { newScreen, optionsScreen } from "./options.js";
import { playScreen } from "./play.js";
import { openScreen } from "./records.js";
import { reviewScreen } from "./review.js";
import { sheetScreen, turnScreen } from "./sheet.js";
import { ignoreDoubleTaps } from "./taps.js";

/** @import { Game, PageData, View } from "../shared/types" */

const COMPUTER_PAUSE = 1100;
const GAME_SCREENS = new Map(
  Object.entries({
    play: playScreen,
    sheet: sheetScreen,
    turn: turnScreen,
    review: reviewScreen,
    options: optionsScreen,
    card: cardScreen,
  }),
);
const OTHER_SCREENS = new Map(
  Object.entries({ new: newScreen, rules: newScreen, open: openScreen }),
);

/** @param {App} app @returns {View} */
function screenOf(app) {
  const { screen, id } = app.route;
  const inGame = GAME_SCREENS.get(screen);
  app.session = null;
  if (!inGame) return (OTHER_SCREENS.get(screen) ?? gamesScreen)(app);
  const saved = app.shelf.game(id);
  const why = refusalOf(() => {
    app.session = saved && app.open(saved);
  });
  if (app.session) return inGame(app, app.session);
  app.refusal = why || "That game is not in this browser.";
  history.replaceState(null, "", "#games");
  return gamesScreen(app);
}

/** The last game if it is unfinished. @param {App} app */
function firstAddress(app) {
  const last = app.lastGame();
  if (last && !last.table.winners.length) return `#play/${last.saved.id}`;
  return app.shelf.games().length ? "#games" : "#new";
}

/** @param {string} selector */
function focusOn(selector) {
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus({
    preventScroll: true,
  });
}

/** Without its tables, a page solves them itself. @returns {Promise<PageData>} */
async function pageData() {
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const [inputs, solved] = await Promise.all(
    [data.inputs, data.solved].map((part) => unpacked(part).catch(() => ({}))),
  );
  return { ...data, inputs, solved };
}

/** A strong one waits for its advice, and a hidden tab leaves them to the one that is watched. @param {App} app */
function isComputerDue(app) {
  const { session } = app;
  if (app.route.screen !== "play" || !session?.computer() || document.hidden) return false;
  return (
    session.computer() === "casual" || session.adviser || app.solutionsFor(session.book).refusal()
  );
}

/** @param {Game} game */
export async function launch(game) {
  if (!globalThis.document) return serve(game);
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));
  const app = new App(game, await pageData(), redraw);
  let [shown, timer, timed] = ["", 0, 0];

  function redraw() {
    const hadFocus = document.activeElement !== document.body;
    draw(root, screenOf(app));
    if (location.hash !== shown) focusOn("h1");
    else if (hadFocus && document.activeElement === document.body)
      focusOn("[data-first]:not(:disabled), .face");
    shown = location.hash;
    keepAwake(!document.hidden && app.session?.table.winners.length === 0);
    const due = isComputerDue(app) ? (app.session?.saved.changed ?? 0) : 0;
    if (due === timed) return;
    clearTimeout(timer);
    timed = due;
    if (due)
      timer = setTimeout(() => app.change((session) => session.playComputer()), COMPUTER_PAUSE);
  }

  app.go(location.hash || firstAddress(app), true);
  addEventListener("hashchange", () => app.arrive());
  for (const name of ["storage", "pageshow", "visibilitychange"]) addEventListener(name, redraw);
  addEventListener("beforeunload", (event) => app.shelf.atRisk && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (!useKey(app, event)) return;
    event.preventDefault();
    if (!app.session?.table.due) focusOn("[data-first]:not(:disabled)");
  });
  ignoreDoubleTaps(() => `${location.hash} ${app.session?.saved.entries.length}`);
  app.offline = await goOffline(game.name);
  redraw();
}
