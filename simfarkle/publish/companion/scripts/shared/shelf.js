/** Saved games, and their books, in the browser's storage. What it refuses stays in memory. */

/** @import { Book, SavedGame } from "./types" */

export const FORMAT = 1;

export class Shelf {
  /** @type {Map<string, string>} */
  #unsaved = new Map();
  #blocked = false;
  /** @type {Map<string, Book>} */
  #books = new Map();

  /** @param {string} game @param {Book} book The page's own. */
  constructor(game, book) {
    /** @type {string} */
    this.prefix = `simfarkle/${game}/`;
    this.#books.set(book.id, book);
    this.#keys("");
  }

  /** Whether closing the page would lose something. */
  get atRisk() {
    return this.#unsaved.size > 0;
  }

  get trouble() {
    if (!this.#blocked && !this.atRisk) return "";
    const why = this.#blocked ? "blocks storage" : "has no room left";
    return `Not saved: this browser ${why}. Play on, and save the record before you leave.`;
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

  /** @param {string} kind */
  #keys(kind) {
    const keys = new Set([...(this.#stored(Object.keys) ?? []), ...this.#unsaved.keys()]);
    const start = this.prefix + kind;
    return [...keys].filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
  }

  /** Null if it is missing, and `{}` if it is damaged. @param {string} name */
  #read(name) {
    const key = this.prefix + name;
    const text = this.#unsaved.get(key) ?? this.#stored((storage) => storage.getItem(key));
    try {
      return text ? (JSON.parse(text) ?? {}) : null;
    } catch {
      return {};
    }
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

  /** @param {string} name */
  #remove(name) {
    this.#unsaved.delete(this.prefix + name);
    this.#stored((storage) => storage.removeItem(this.prefix + name));
  }

  /** @param {string} id @returns {Book | null} */
  book(id) {
    const book = this.#books.get(id) ?? this.#read(`book/${id}`);
    if (book?.id !== id) return null;
    this.#books.set(id, book);
    return book;
  }

  /** The page's own comes first. */
  books() {
    const ids = new Set([...this.#books.keys(), ...this.#keys("book/")]);
    return [...ids].flatMap((id) => this.book(id) ?? []);
  }

  /** @param {string} id @returns {SavedGame | null} */
  game(id) {
    const game = this.#read(`game/${id}`);
    return game && { ...game, id };
  }

  /** The latest first. */
  games() {
    const games = this.#keys("game/").flatMap((id) => this.game(id) ?? []);
    return games.sort((one, other) => (other.changed || 0) - (one.changed || 0));
  }

  /** @param {SavedGame} game */
  save(game) {
    const [key, book] = [`${this.prefix}book/${game.book}`, this.book(game.book)];
    if (book && !this.#stored((storage) => storage.getItem(key))) {
      this.#unsaved.set(key, JSON.stringify(book));
    }
    this.#unsaved.set(`${this.prefix}game/${game.id}`, JSON.stringify(game));
    this.#flush();
  }

  /** @param {SavedGame} game */
  discard(game) {
    this.#remove(`game/${game.id}`);
    // Its book stays in memory, so that this can be undone.
    if (this.book(game.book) && this.games().every((other) => other.book !== game.book)) {
      this.#remove(`book/${game.book}`);
    }
    this.#flush();
  }
}
