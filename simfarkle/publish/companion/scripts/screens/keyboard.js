/** Keys for the playing screen. */

/** @import { App } from "../shared/app.js" */

/** Returns whether the key was used. @param {App} app @param {KeyboardEvent} event */
export function useKey(app, { key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const session = app.route.screen === "play" ? app.session : null;
  if (!session || altKey) return false;
  if (ctrlKey || metaKey) {
    if (key.toLowerCase() !== "z") return false;
    app.change(() => (shiftKey ? session.step("redo") : session.undo()));
    return true;
  }
  if (target instanceof HTMLInputElement && (key !== "Backspace" || target.value)) return false;
  const entersDice =
    session.saved.settings.input === "dice" && !session.computer() && !session.table.winners.length;
  if (key === "Backspace") app.change(() => session.undo());
  else if (/^[1-6]$/.test(key) && entersDice) app.change(() => session.tap(key));
  else if (key.toLowerCase() === "a")
    document.querySelector("button.ask")?.dispatchEvent(new Event("click"));
  else {
    // The digit then lands in the field.
    if (/^[\d-]$/.test(key)) document.querySelector("input")?.focus();
    return false;
  }
  return true;
}
