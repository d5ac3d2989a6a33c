/** Saving, sharing and opening a game's record. */

import { newGame } from "../shared/history.js";
import { readRecord, writeRecord } from "../shared/records.js";
import { button, tag } from "../shared/view.js";
import { checkSize, download, fileField, sending, stamp } from "./files.js";
import { notice, page, refusal, textArea } from "./frame.js";
import { usualSettings } from "./settings.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */

const MOST_MEGABYTES = 1;

/** @param {App} app @param {Session} session */
export function recordSection(app, { game, book, names, table, saved }) {
  const text = writeRecord(game, book, names, table);
  const file = new File([text], `${game.name}-${stamp(saved.changed)}.txt`, { type: "text/plain" });
  const shared = navigator.canShare?.({ files: [file] }) ? { files: [file] } : { text };
  const share = sending(app, () => navigator.share(shared), "");
  const copy = sending(app, () => navigator.clipboard.writeText(text), "Copied.");
  return tag(
    "section",
    {},
    tag("h2", {}, "The record"),
    tag(
      "div.row",
      {},
      button("", () => download(file.name, text), "Save"),
      "share" in navigator && button("", share, "Share"),
      button("", copy, "Copy"),
    ),
    notice(app),
    tag(
      "p.note",
      {},
      "It holds every finished turn. This page opens it, and so does ",
      tag("code", {}, `simfarkle ${game.name} review ${file.name}`),
      ".",
    ),
    tag("details", {}, tag("summary", {}, "Show it"), tag("pre.record", {}, text)),
  );
}

/** @param {App} app @param {string} text */
function openRecord(app, text) {
  checkSize(text.length, MOST_MEGABYTES);
  const { book, names, entries } = readRecord(app.game, app.data, app.library, text);
  const players = names.map((name) => ({ name, computer: /** @type {const} */ ("") }));
  app.begin(newGame(book, players, { ...usualSettings(app), input: "dice" }, entries), book);
}

/** @param {App} app */
export function openScreen(app) {
  return page(
    app,
    "Open a record",
    fileField(app, "From a file", MOST_MEGABYTES, (text) => openRecord(app, text)),
    textArea(app, "record", "Or paste one here"),
    refusal(app),
    button(".main", () => app.attempt(() => openRecord(app, app.fields.record ?? "")), "Open"),
  );
}
