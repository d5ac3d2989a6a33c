/** The game in hand: everything that a player, or a computer, can do to it. */

import { backspaced, changed, NO_DRAFT, stepped } from "./history.js";
import { openDecision, rank } from "./judging.js";
import { upTo } from "./numbers.js";
import { readTurn } from "./records.js";
import { diceCount, Refusal, refusalOf } from "./words.js";

/** @import { Adviser, Book, Draft, Entry, Game, PageData, SavedGame, Settings, Table } from "./types" */

/** @param {number} count */
function thrown(count) {
  return {
    roll: upTo(count)
      .map(() => 1 + Math.floor(6 * Math.random()))
      .join(""),
  };
}

/** It never changes. Each action returns the saved game that follows, or throws a `Refusal`. */
export class Session {
  /**
   * @param {Game} game @param {Book} book @param {SavedGame} saved
   * @param {Adviser | null} adviser
   */
  constructor(game, book, saved, adviser) {
    this.game = game;
    this.book = book;
    this.saved = saved;
    this.adviser = adviser;
    this.names = saved.players.map((player) => player.name);
    this.table = this.#follow(saved.entries);
  }

  /** @param {Entry[]} entries @returns {Table} */
  #follow(entries) {
    const table = this.game.table(this.book, this.saved.players.length);
    for (const entry of entries) table.play(entry);
    return table;
  }

  /** Its strength, if one is to move. */
  computer(table = this.table) {
    return table.winners.length ? "" : this.saved.players[table.turn.seat].computer;
  }

  /** @param {Partial<Draft>} draft @returns {SavedGame} */
  sketch(draft) {
    return { ...this.saved, draft: { ...this.saved.draft, ...draft } };
  }

  /** @param {Settings} settings @returns {SavedGame} */
  setUp(settings) {
    const draft = settings.input === this.saved.settings.input ? this.saved.draft : NO_DRAFT;
    return { ...this.saved, settings, draft };
  }

  /** Where the page rolls, a move that rolls on is rolled at once. @param {Entry} entry */
  play(entry, at = this.saved.entries.length) {
    const table = this.#follow(this.saved.entries.slice(0, at));
    const turns = table.turns.length;
    table.play(entry);
    const rollsOn = this.saved.settings.input === "rolled" && !entry.roll && !this.computer();
    if (rollsOn && table.due && table.turns.length === turns) table.play(thrown(table.due));
    return changed(this.saved, { at, tail: table.entries.slice(at) });
  }

  roll() {
    return this.play(thrown(this.table.due));
  }

  /** Nothing is judged until the roll's last die is in. @param {string} face */
  tap(face) {
    const [{ due, turn }, faces] = [this.table, this.saved.draft.faces + face];
    if (due) return faces.length < due ? this.sketch({ faces }) : this.play({ roll: faces });
    const roll = openDecision(turn)?.roll;
    throw new Refusal(
      roll
        ? `The roll is complete, with ${diceCount(roll.length)}. Choose a move, or undo.`
        : "First say whether to press.",
    );
  }

  /** One roll or move; or all that computers do before a person is next. */
  playComputer(toTheEnd = false) {
    const table = this.#follow(this.saved.entries);
    do {
      const decision = openDecision(table.turn);
      if (!decision) table.play(thrown(table.due));
      else if (this.computer(table) === "strong" && this.adviser) {
        table.play(rank(this.adviser.advise(table.turn), decision).ranked[0].move.entry);
      } else table.play(decision.moves[this.game.casual(table)].entry);
    } while (toTheEnd && this.computer(table));
    const at = this.saved.entries.length;
    return changed(this.saved, { at, tail: table.entries.slice(at) });
  }

  get canUndo() {
    return Boolean(this.saved.undo.length || backspaced(this.saved.draft));
  }

  /** Past the computers' moves, which they would only make again. @param {"undo" | "redo"} way */
  step(way) {
    let saved = stepped(this.saved, way);
    const hasComputers = saved.players.some((player) => player.computer);
    while (hasComputers && saved[way].length && this.computer(this.#follow(saved.entries))) {
      saved = stepped(saved, way);
    }
    return saved;
  }

  /** One tap back: of a roll that was tapped in, only the last die. */
  undo() {
    const draft = backspaced(this.saved.draft);
    if (draft) return { ...this.saved, draft };
    const saved = this.step("undo");
    const tail = saved.redo.at(-1)?.tail ?? [];
    const wasTapped =
      saved.settings.input === "dice" && !this.computer(this.#follow(saved.entries));
    const faces = wasTapped && tail.length === 1 ? (tail[0].roll ?? "").slice(0, -1) : "";
    return { ...saved, draft: { ...NO_DRAFT, faces } };
  }

  /** @param {number} at The entries to keep. */
  takeBack(at) {
    return changed(this.saved, { at, tail: [] });
  }

  /** @param {PageData} data @param {number} number Of a turn that is over. @param {string} text */
  correct(data, number, text) {
    const { turns, turn, entries } = this.table;
    const [at, later] = [turns[number].at, [...turns.slice(number + 1), turn]];
    const table = this.#follow(entries.slice(0, at));
    readTurn(this.game, data, table, text);
    later.forEach((each, place) => {
      const why = refusalOf(() => {
        for (const entry of entries.slice(each.at, later[place + 1]?.at)) table.play(entry);
      });
      if (why) throw new Refusal(`Then a later turn of ${this.names[each.seat]}'s fails: ${why}`);
    });
    return changed(this.saved, { at, tail: table.entries.slice(at) });
  }
}
