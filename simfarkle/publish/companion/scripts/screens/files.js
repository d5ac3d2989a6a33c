/** Files and text, out of the page and into it. */

import { fieldOf, tag } from "../shared/view.js";
import { Refusal } from "../shared/words.js";

/** @import { App } from "../shared/app.js" */

/** @param {string} name @param {string} text */
export function download(name, text) {
  // A browser would add .txt to the name of plain text.
  const type = name.endsWith(".txt") ? "text/plain" : "application/octet-stream";
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} time As in 2026-12-29-1830, by the player's clock. */
export function stamp(time) {
  const local = new Date(time - 60_000 * new Date(time).getTimezoneOffset());
  return local.toISOString().slice(0, 16).replace("T", "-").replace(":", "");
}

/** A button's action, which says how it went. @param {App} app @param {() => Promise<void>} send @param {string} done */
export function sending(app, send, done) {
  return async () => {
    try {
      await send();
      app.notice = done;
    } catch (error) {
      const cancelled = error instanceof DOMException && error.name === "AbortError";
      app.notice = cancelled ? "" : "This browser does not allow that. Save it as a file instead.";
    }
    app.redraw();
  };
}

/** @param {number} size @param {number} most In megabytes. */
export function checkSize(size, most) {
  if (size > most * 1e6) throw new Refusal(`That is too large: the limit is ${most} MB.`);
}

/** @param {App} app @param {string} label @param {number} most In megabytes.
 * @param {(text: string, name: string) => void} use */
export function fileField(app, label, most, use) {
  /** @param {Event} event */
  function onchange(event) {
    const [input, reader] = [fieldOf(event), new FileReader()];
    const file = input.files?.[0];
    if (!file) return;
    reader.onloadend = () =>
      app.attempt(() => {
        // Emptied, so that the same file can be chosen again once it is mended.
        input.value = "";
        checkSize(file.size, most);
        use(String(reader.result ?? ""), file.name);
      });
    reader.readAsText(file.slice(0, most * 1e6));
  }
  return tag("label", {}, label, tag("input", { type: "file", onchange }));
}
