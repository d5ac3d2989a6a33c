/** The way from a score pad to the printed card, which is for the site's rules. */

import { button, tag } from "../shared/view.js";
import { download } from "./files.js";
import { page } from "./frame.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */

/** @param {App} app @param {Session} session */
export function cardLink({ game, library }, { book, saved }) {
  const href =
    book.playId === library.usual.playId ? `${game.name}.html#card` : `#card/${saved.id}`;
  return tag("a.button", { href }, "Advice card");
}

/** For a game under other rules than the card's. @param {App} app @param {Session} session */
export function cardScreen(app, { book }) {
  const [{ name }, { rulebook, usual }] = [app.game, app.library];
  const differing = rulebook.keys.filter(
    (key) => String(book.rules[key]) !== String(usual.rules[key]),
  );
  const file = `${name}-rules.toml`;
  return page(
    app,
    "The advice card",
    tag(
      "p",
      {},
      `This site's card is for other rules than yours. They differ in: ${differing.join(", ").replaceAll("_", " ")}.`,
    ),
    tag("a.button.main", { href: `${name}.html#card` }, "Show the site's card"),
    tag(
      "p",
      {},
      "For a card under your own, export them, and on a computer run ",
      tag("code", {}, `simfarkle ${name} card --rules ${file}`),
      ".",
    ),
    button("", () => download(file, rulebook.toFile(book.rules)), "Export these rules"),
  );
}
