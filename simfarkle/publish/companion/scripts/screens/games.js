/** Every game that this browser keeps. */

import { button, tag } from "../shared/view.js";
import { counted, listed, refusalOf, whole } from "../shared/words.js";
import { download, fileField, stamp } from "./files.js";
import { notice, page, refusal } from "./frame.js";

/** @import { App } from "../shared/app.js" */
/** @import { SavedGame, View } from "../shared/types" */

const MOST_MEGABYTES = 20;

/** @param {App} app @param {SavedGame} saved */
function summary(app, saved) {
  const { table, names, book } = app.open(saved);
  const scores = table.scores.map((score, seat) => `${names[seat]} ${whole(score)}`).join(", ");
  const winners = listed(table.winners.map((seat) => names[seat]));
  const outcome = `${table.winners.length > 1 ? "A tie between" : "Won by"} ${winners}`;
  const state = winners ? outcome : "Under way";
  const date = new Date(saved.changed).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const about = [state, date, book.label];
  return tag(
    "a.button",
    { href: `#play/${saved.id}` },
    tag("b", {}, scores),
    " ",
    tag("small", {}, about.join(" · ")),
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
function backups(app) {
  const save = () => download(`simfarkle-backup-${stamp(Date.now())}.json`, app.shelf.backup());
  /** @param {string} text */
  function restore(text) {
    app.notice = `The backup had ${counted(app.shelf.restore(text), "game")} that this browser lacked.`;
  }
  return tag(
    "section",
    {},
    tag(
      "p.note",
      {},
      "Games and rules are kept in this browser only. A backup holds all of this site's.",
    ),
    button("", save, "Save a backup"),
    fileField(app, "Restore a backup", MOST_MEGABYTES, restore),
    notice(app),
  );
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
      app.game.dice && tag("a.button", { href: "#open" }, "Open a record"),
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
    backups(app),
    tag("p.note", { role: "status" }, app.offline),
    tag("a.button", { href: `${name}.html` }, `${title} strategy and charts`),
  );
}
