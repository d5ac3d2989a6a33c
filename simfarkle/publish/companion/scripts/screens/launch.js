/** Starts a game's page, and keeps what is shown in step with the address and the saved games. */

import { App } from "../shared/app.js";
import { goOffline } from "../shared/offline.js";
import { draw } from "../shared/view.js";
import { refusalOf } from "../shared/words.js";
import { gamesScreen } from "./games.js";
import { useKey } from "./keyboard.js";
import { newScreen, optionsScreen } from "./options.js";
import { playScreen } from "./play.js";
import { openScreen } from "./records.js";
import { reviewScreen } from "./review.js";
import { sheetScreen, turnScreen } from "./sheet.js";

/** @import { Game, View } from "../shared/types" */

const COMPUTER_PAUSE = 1100;
const GAME_SCREENS = new Map(
  Object.entries({
    play: playScreen,
    sheet: sheetScreen,
    turn: turnScreen,
    review: reviewScreen,
    options: optionsScreen,
  }),
);

/** @param {App} app @returns {View} */
function screenOf(app) {
  const { screen, id } = app.route;
  const inGame = GAME_SCREENS.get(screen);
  app.session = null;
  if (!inGame)
    return screen === "new"
      ? newScreen(app)
      : screen === "open"
        ? openScreen(app)
        : gamesScreen(app);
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

/** @param {App} app @param {Game} game */
async function loadAdviser(app, game) {
  const { data } = app;
  app.noAdvice = `This page keeps the score, but cannot advise. ${data.no_advice}`;
  try {
    app.adviser = data.tables ? await game.adviser(data, data.tables) : null;
  } catch {
    app.noAdvice += "This browser cannot read its tables; a newer one can.";
  }
}

/** @param {Game} game */
export async function launch(game) {
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));
  const app = new App(game, JSON.parse(document.getElementById("data")?.textContent ?? ""), redraw);
  let [shown, timer] = ["", 0];

  function redraw() {
    const hadFocus = document.activeElement !== document.body;
    draw(root, screenOf(app));
    if (location.hash !== shown) focusOn("h1");
    else if (hadFocus && document.activeElement === document.body)
      focusOn("[data-first]:not(:disabled), .face");
    shown = location.hash;
    clearTimeout(timer);
    // A hidden tab leaves the computers to the one that is being watched.
    if (app.route.screen === "play" && app.session?.computer() && !document.hidden) {
      timer = setTimeout(() => app.change((session) => session.playComputer()), COMPUTER_PAUSE);
    }
  }

  await loadAdviser(app, game);
  app.go(location.hash || firstAddress(app), true);
  addEventListener("hashchange", () => app.arrive());
  for (const name of ["storage", "pageshow", "visibilitychange"]) addEventListener(name, redraw);
  addEventListener("beforeunload", (event) => app.shelf.atRisk && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (!useKey(app, event)) return;
    event.preventDefault();
    if (!app.session?.table.due) focusOn("[data-first]:not(:disabled)");
  });
  goOffline(`${game.name}-table`, () => !app.shelf.atRisk && !Object.keys(app.fields).length);
}
