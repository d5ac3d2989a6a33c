/** A saved game, and the changes to it that can be undone and redone. */

import { FORMAT } from "./shelf.js";

/** @import { Book, Change, Draft, Entry, Player, SavedGame, Settings } from "./types" */

/** @type {Draft} */
export const NO_DRAFT = { faces: "", held: [], points: "", leaving: null, box: "" };

/**
 * @param {Book} book @param {Player[]} players @param {Settings} settings @param {Entry[]} entries
 * @returns {SavedGame}
 */
export function newGame(book, players, settings, entries = []) {
  const changed = Date.now();
  const id = changed.toString(36) + Math.random().toString(36).slice(2, 6);
  const past = { entries, undo: entries.map((_, at) => ({ at, tail: [] })), redo: [] };
  return {
    format: FORMAT,
    id,
    book: book.id,
    changed,
    players,
    settings,
    ...past,
    draft: NO_DRAFT,
  };
}

/** @param {SavedGame} game @param {Change} change @returns {[SavedGame, Change]} With its inverse. */
function applied(game, { at, tail, isCorrection }) {
  const entries = [...game.entries.slice(0, at), ...tail];
  return [
    { ...game, entries, draft: NO_DRAFT },
    { at, tail: game.entries.slice(at), isCorrection },
  ];
}

/** @param {SavedGame} game @param {Change} change @returns {SavedGame} */
export function changed(game, change) {
  const [next, inverse] = applied(game, change);
  return { ...next, undo: [...game.undo, inverse], redo: [] };
}

/** @param {SavedGame} game @param {"undo" | "redo"} way @returns {SavedGame} */
export function stepped(game, way) {
  const [change, back] = [
    game[way].at(-1),
    /** @type {const} */ ({ undo: "redo", redo: "undo" })[way],
  ];
  if (!change) return game;
  const [next, inverse] = applied(game, change);
  return { ...next, [way]: game[way].slice(0, -1), [back]: [...game[back], inverse] };
}

/** Without the last tap; null if there is none. @param {Draft} draft @returns {Draft | null} */
export function backspaced(draft) {
  if (draft.faces) return { ...draft, faces: draft.faces.slice(0, -1) };
  if (draft.held.length) return { ...draft, held: draft.held.slice(0, -1) };
  if (draft.leaving !== null) return { ...draft, leaving: null };
  if (draft.points) return { ...draft, points: draft.points.slice(0, -1) };
  if (draft.out) return { ...draft, out: false };
  return draft.box ? { ...draft, box: "" } : null;
}
