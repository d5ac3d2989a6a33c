/** Books: rules with what their game compiles from them. */

import { Rulebook } from "../rules/rulebook.js";
import { newMemory } from "./numbers.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { Book, Game, Library, PageData } from "./types" */

/** @param {Game} game @param {PageData} data @returns {Library} */
export function libraryOf(game, data) {
  const rulebook = new Rulebook(data.schema, game.checks(data));
  /** @type {(id: string, make: () => Book) => Book} */
  const remembered = newMemory(50);

  /** @param {Rules} rules */
  function book(rules) {
    const id = rulebook.id(rules);
    return remembered(id, () => ({
      id,
      playId: rulebook.playId(rules),
      label: rulebook.label(rules),
      header: rulebook.header(rules),
      rules,
      ...game.compile?.(rules),
    }));
  }

  return { rulebook, book, usual: book(rulebook.fromHeader(data.header)) };
}
