/** Saving, sharing and opening a game's record. */

import { newGame } from "../shared/history.js";
import { readRecord, writeRecord } from "../shared/records.js";
import { button, fieldOf, tag } from "../shared/view.js";
import { Refusal } from "../shared/words.js";
import { page, refusal, textArea } from "./frame.js";
import { usualSettings } from "./settings.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */

const MOST_BYTES = 1_000_000;

/** @param {File} file */
function download(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} time As in 2026-12-29-1830, by the player's clock. */
function stamp(time) {
  const local = new Date(time - 60_000 * new Date(time).getTimezoneOffset());
  return local.toISOString().slice(0, 16).replace("T", "-").replace(":", "");
}

/** @param {App} app @param {Session} session */
export function recordSection(app, { game, book, names, table, saved }) {
  const text = writeRecord(game, book, names, table);
  const file = new File([text], `${game.name}-${stamp(saved.changed)}.txt`, { type: "text/plain" });
  /** @param {() => Promise<void>} send @param {string} done */
  const sending = (send, done) => async () => {
    try {
      await send();
      app.fields.sent = done;
    } catch (error) {
      const cancelled = error instanceof DOMException && error.name === "AbortError";
      app.fields.sent = cancelled
        ? ""
        : "This browser does not allow that. Save the record instead.";
    }
    app.redraw();
  };
  const shared = navigator.canShare?.({ files: [file] }) ? { files: [file] } : { text };
  return tag(
    "section",
    {},
    tag("h2", {}, "The record"),
    tag(
      "div.row",
      {},
      button("", () => download(file), "Save"),
      "share" in navigator &&
        button(
          "",
          sending(() => navigator.share(shared), ""),
          "Share",
        ),
      button(
        "",
        sending(() => navigator.clipboard.writeText(text), "Copied."),
        "Copy",
      ),
    ),
    tag("p.note", { role: "status" }, app.fields.sent),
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

/** @param {App} app @param {string} text @param {number} size */
function openText(app, text, size = text.length) {
  app.attempt(() => {
    if (size > MOST_BYTES) throw new Refusal("That is too large for a record: the limit is 1 MB.");
    const { book, names, entries } = readRecord(app.game, app.data, app.shelf.books(), text);
    const players = names.map((name) => ({ name, computer: /** @type {const} */ ("") }));
    const saved = newGame(book, players, { ...usualSettings(app), input: "dice" }, entries);
    app.shelf.save(saved);
    app.go(`#play/${saved.id}`, true);
  });
}

/** @param {App} app @param {HTMLInputElement} input */
function openFile(app, input) {
  const [file, reader] = [input.files?.[0], new FileReader()];
  if (!file) return;
  reader.onloadend = () => {
    // Emptied, so that the same file can be chosen again once it is mended.
    input.value = "";
    openText(app, String(reader.result ?? ""), file.size);
  };
  reader.readAsText(file.slice(0, MOST_BYTES));
}

/** @param {App} app */
export function openScreen(app) {
  const onchange = (/** @type {Event} */ event) => openFile(app, fieldOf(event));
  return page(
    app,
    "Open a record",
    tag("label", {}, "From a file", tag("input", { type: "file", onchange })),
    textArea(app, "record", "Or paste one here"),
    refusal(app),
    button(".main", () => openText(app, app.fields.record ?? ""), "Open"),
  );
}
