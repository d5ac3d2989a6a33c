/** The game in hand: everything that a player, or a computer, can do to it. */

import { backspaced, changed, NO_DRAFT, stepped } from "./history.js";
import { openDecision, rank } from "./judging.js";
import { upTo } from "./numbers.js";
import { readTurn } from "./records.js";
import { plain } from "./typing.js";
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
   * @param {() => Adviser | null} findAdviser Asked only when advice is, since that starts work.
   */
  constructor(game, book, saved, findAdviser) {
    this.game = game;
    this.book = book;
    this.saved = saved;
    this.findAdviser = findAdviser;
    this.names = saved.players.map((player) => player.name);
    this.table = this.#follow(saved.entries);
  }

  get adviser() {
    return this.findAdviser();
  }

  /** @param {number} number */
  turnName(number) {
    const { game, names } = this;
    const round = 1 + Math.floor(number / names.length);
    return game.turnName?.(number) ?? `${names[number % names.length]}, ${game.round} ${round}`;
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

  /** Where the page rolls, a move that rolls on is rolled at once.
   * @param {Entry[]} entries @param {number} at How many of those so far stay. */
  play(entries, at = this.saved.entries.length) {
    const table = this.#follow(this.saved.entries.slice(0, at));
    const turns = table.turns.length;
    for (const entry of entries) table.play(entry);
    const rollsOn = this.saved.settings.input === "rolled" && !entries[0].roll && !this.computer();
    if (rollsOn && table.due && table.turns.length === turns) table.play(thrown(table.due));
    return changed(this.saved, { at, tail: table.entries.slice(at) });
  }

  roll() {
    return this.play([thrown(this.table.due)]);
  }

  /** Nothing is judged until the roll's last die is in. @param {string} face */
  tap(face) {
    const [{ due, turn }, faces] = [this.table, this.saved.draft.faces + face];
    if (due) return faces.length < due ? this.sketch({ faces }) : this.play([{ roll: faces }]);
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
      } else table.play(decision.moves[this.game.dice?.casual(table) ?? 0].entry);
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
    // A correction is a step of its own, whoever is to move.
    const isDone = () => saved.redo.at(-1)?.isCorrection || !saved[way].length;
    while (hasComputers && !isDone() && this.computer(this.#follow(saved.entries))) {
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

  /** @param {PageData} data @param {[number, string][]} typed New texts for turns that are over. */
  correct(data, typed) {
    const [{ game, names }, { turns, turn, entries }, texts] = [this, this.table, new Map(typed)];
    const [all, first] = [[...turns, turn], Math.min(...texts.keys())];
    const table = this.#follow(entries.slice(0, all[first].at));
    for (let number = first; number < all.length; number++) {
      const text = texts.get(number);
      const why = refusalOf(() => {
        if (text !== undefined) {
          readTurn(
            game,
            data,
            table,
            game.corrected?.(plain(text), this.table, number) ?? text,
            names,
          );
        } else
          for (const entry of entries.slice(all[number].at, all[number + 1]?.at)) table.play(entry);
      });
      if (why && texts.size === 1 && number === first) throw new Refusal(why);
      if (why) throw new Refusal(`Another turn is in the way: ${this.turnName(number)}. ${why}`);
    }
    const { at } = all[first];
    return changed(this.saved, { at, tail: table.entries.slice(at), isCorrection: true });
  }
}
