/** Saved games and rules, in the browser's storage. What it refuses stays in memory. */

import { Refusal } from "./words.js";

/** @import { Book, SavedGame } from "./types" */

export const FORMAT = 1;
const ROOT = "simfarkle/";
const STORED = /^(farkle|yahtzee|golf|trash)\/(game|book|rules)\/./;

/** @typedef {Pick<Book, "id" | "header">} Cover All that is stored of a book. */

export class Shelf {
  /** @type {Map<string, string>} */
  #unsaved = new Map();
  #blocked = false;
  /** @type {Map<string, Cover>} */
  #covers = new Map();

  /** @param {string} game */
  constructor(game) {
    /** @type {string} */
    this.prefix = `${ROOT}${game}/`;
    this.#keys(ROOT);
  }

  /** Whether closing the page would lose something. */
  get atRisk() {
    return this.#unsaved.size > 0;
  }

  get trouble() {
    if (!this.#blocked && !this.atRisk) return "";
    const why = this.#blocked ? "blocks storage" : "has no room left";
    return `Not saved: this browser ${why}. Play on, and save a backup before you leave.`;
  }

  /** @template T @param {(storage: Storage) => T} use */
  #stored(use) {
    try {
      return use(localStorage);
    } catch (error) {
      this.#blocked ||= !(error instanceof DOMException && error.name === "QuotaExceededError");
      return undefined;
    }
  }

  /** What follows `start` in each key. @param {string} start */
  #keys(start) {
    const keys = new Set([...(this.#stored(Object.keys) ?? []), ...this.#unsaved.keys()]);
    return [...keys].filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  }

  /** Null if it is missing, and `{}` if it is damaged. @param {string} key */
  #read(key) {
    const text = this.#unsaved.get(key) ?? this.#stored((storage) => storage.getItem(key));
    return text ? parsed(text) : null;
  }

  /** @param {string} key @param {unknown} value */
  #write(key, value) {
    this.#unsaved.set(key, JSON.stringify(value));
    this.#flush();
  }

  /** Tries again whatever is still unsaved, as room may have been made. */
  #flush() {
    for (const [key, text] of this.#unsaved) {
      this.#stored((storage) => {
        storage.setItem(key, text);
        this.#unsaved.delete(key);
      });
    }
  }

  /** @param {string} key */
  #remove(key) {
    this.#unsaved.delete(key);
    this.#stored((storage) => storage.removeItem(key));
    this.#flush();
  }

  /** @param {string} id @returns {Cover | null} */
  cover(id) {
    const book = this.#covers.get(id) ?? this.#read(`${this.prefix}book/${id}`);
    if (!book || book.id !== id) return null;
    this.#covers.set(id, { id, header: book.header });
    return book;
  }

  /** @param {string} id @returns {SavedGame | null} */
  game(id) {
    const game = this.#read(`${this.prefix}game/${id}`);
    return game && { ...game, id };
  }

  /** The latest first. */
  games() {
    const games = this.#keys(`${this.prefix}game/`).flatMap((id) => this.game(id) ?? []);
    return games.sort((one, other) => (other.changed || 0) - (one.changed || 0));
  }

  /** @param {SavedGame} game @param {Cover | null} book */
  save(game, book = this.cover(game.book)) {
    const key = `${this.prefix}book/${game.book}`;
    if (book && !this.#read(key)?.header) this.#write(key, { id: book.id, header: book.header });
    this.#write(`${this.prefix}game/${game.id}`, game);
  }

  /** @param {SavedGame} game */
  discard(game) {
    this.#remove(`${this.prefix}game/${game.id}`);
    // Its cover stays in memory, so that this can be undone.
    if (this.cover(game.book) && this.games().every((other) => other.book !== game.book)) {
      this.#remove(`${this.prefix}book/${game.book}`);
    }
  }

  /** Rule files, by name. @returns {Map<string, string>} */
  ruleSets() {
    const start = `${this.prefix}rules/`;
    const names = this.#keys(start).sort();
    return new Map(names.map((name) => [name, String(this.#read(start + name)?.file ?? "")]));
  }

  /** @param {string} name @param {string} file None removes the set. */
  saveRules(name, file) {
    const key = `${this.prefix}rules/${name}`;
    if (file) this.#write(key, { format: FORMAT, changed: Date.now(), file });
    else this.#remove(key);
  }

  /** Of every game's page on this site. */
  backup() {
    const names = this.#keys(ROOT).filter((name) => STORED.test(name));
    const stored = Object.fromEntries(names.map((name) => [name, this.#read(ROOT + name)]));
    return JSON.stringify({ format: FORMAT, simfarkle: "backup", stored });
  }

  /** Whatever is newer here stays. Returns how many games it brought. @param {string} text */
  restore(text) {
    const { format, simfarkle, stored } = parsed(text);
    if (simfarkle !== "backup" || !stored)
      throw new Refusal("That file is no backup from this page, or it is cut short.");
    if (format > FORMAT) throw new Refusal("A newer version of this page made that backup.");
    let games = 0;
    for (const [name, value] of Object.entries(stored).filter(([name]) => STORED.test(name))) {
      const own = this.#read(ROOT + name);
      if (own && !(value?.changed > (own.changed ?? 0))) continue;
      this.#write(ROOT + name, value);
      games += Number(name.split("/")[1] === "game");
    }
    return games;
  }
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
