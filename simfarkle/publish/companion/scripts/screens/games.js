/** Every game that this browser keeps. */

import { button, tag } from "../shared/view.js";
import { listed, refusalOf, whole } from "../shared/words.js";
import { page, refusal } from "./frame.js";

/** @import { App } from "../shared/app.js" */
/** @import { SavedGame, View } from "../shared/types" */

/** @param {App} app @param {SavedGame} saved */
function summary(app, saved) {
  const { table, names, book } = app.open(saved);
  const scores = table.scores.map((score, seat) => `${names[seat]} ${whole(score)}`).join(", ");
  const winners = listed(table.winners.map((seat) => names[seat]));
  const state = winners ? `Won by ${winners}` : `${names[table.turn.seat]} to play`;
  const date = new Date(saved.changed).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const about = [state, date, book.id !== app.data.book.id && `other rules: ${book.label}`];
  return tag(
    "a.button",
    { href: `#play/${saved.id}` },
    tag("b", {}, scores),
    " ",
    tag("small", {}, about.filter(Boolean).join(" · ")),
  );
}

/** @param {App} app @param {SavedGame} saved */
function row(app, saved) {
  /** @type {View} */
  let link = null;
  const why = refusalOf(() => {
    link = summary(app, saved);
  });
  const discard = () =>
    app.attempt(() => {
      app.shelf.discard(saved);
      app.discarded.push(saved);
    });
  return tag("li", {}, link ?? tag("p", {}, why), button("", discard, "Delete"));
}

/** @param {App} app */
export function gamesScreen(app) {
  const restore = () =>
    app.attempt(() => {
      for (const saved of app.discarded.splice(-1)) app.shelf.save(saved);
    });
  const { name, title } = app.game;
  return page(
    app,
    `${title} at the table`,
    tag(
      "nav.row",
      {},
      tag("a.button.main", { href: "#new" }, "New game"),
      tag("a.button", { href: "#open" }, "Open a record"),
    ),
    refusal(app),
    tag(
      "div",
      { role: "status" },
      app.discarded.length > 0 && button("", restore, "Deleted. Bring it back"),
    ),
    tag(
      "ul.games",
      {},
      app.shelf.games().map((saved) => row(app, saved)),
    ),
    tag(
      "p.note",
      {},
      "Games are kept in this browser only. Save a record to keep one for good. ",
      tag("a", { href: `${name}.html` }, `${title} strategy and charts`),
    ),
  );
}
