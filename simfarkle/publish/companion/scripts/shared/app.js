/** The state that all screens share. The address says which screen is shown, so Back works. */

import { libraryOf } from "./library.js";
import { newMemory } from "./numbers.js";
import { Session } from "./session.js";
import { FORMAT, Shelf } from "./shelf.js";
import { Solutions } from "./solutions.js";
import { Refusal, refusalOf } from "./words.js";

/** @import { Adviser, Book, Game, PageData, SavedGame } from "./types" */

export class App {
  /** Those of one book at a time, so that no work is done for a game that was left.
   * @type {Solutions | null} */
  #solutions = null;
  /** By the number of players. @type {Map<number, Adviser | null>} */
  #advisers = new Map();
  /** @type {(id: string, make: () => Book) => Book} */
  #books = newMemory(50);
  /** Whether the page would open with no network, in words. */
  offline = "";
  /** What came of the last thing that was done, where the screen does not show it. */
  notice = "";
  /** Why the last thing that was tried was not done. */
  refusal = "";
  /** How much advice has been asked for on the open decision. @type {"" | "best" | "all"} */
  asked = "";
  /** What has been typed on this screen. @type {Record<string, string>} */
  fields = {};
  /** Games that were deleted, and can be brought back. @type {SavedGame[]} */
  discarded = [];
  /** The game as it is on the screen. @type {Session | null} */
  session = null;

  /** @param {Game} game @param {PageData} data @param {() => void} redraw */
  constructor(game, data, redraw) {
    this.game = game;
    this.data = data;
    this.redraw = redraw;
    this.library = libraryOf(game, data);
    this.shelf = new Shelf(game.name);
  }

  get route() {
    const [screen = "", id = "", number = ""] = location.hash.slice(1).split("/");
    return { screen, id, number: Number(number) };
  }

  /** @param {string} hash @param {boolean} replacing Whether Back should skip this screen. */
  go(hash, replacing = false) {
    history[replacing ? "replaceState" : "pushState"](null, "", hash);
    this.arrive();
  }

  arrive() {
    Object.assign(this, { refusal: "", notice: "", asked: "", fields: {} });
    this.redraw();
  }

  /** @param {SavedGame} saved */
  open(saved) {
    if (saved.format > FORMAT) throw new Refusal("A newer version of this page saved this game.");
    const { undo, redo, draft, settings } = saved;
    const [cover, { library }] = [this.shelf.cover(saved.book), this];
    try {
      if (cover && settings && [undo, redo, draft.held].every(Array.isArray)) {
        const book = this.#books(cover.id, () =>
          library.book(library.rulebook.fromHeader(cover.header)),
        );
        return new Session(this.game, book, saved, () => this.#adviser(book, saved.players.length));
      }
    } catch {
      // Whatever is wrong with it, it stays as it is, and the other games still open.
    }
    throw new Refusal("This saved game is damaged.");
  }

  /** @param {Book} book */
  solutionsFor(book) {
    if (this.#solutions?.book.playId !== book.playId) {
      const solved = book.playId === this.library.usual.playId ? this.data.solved : {};
      this.#solutions?.close();
      this.#solutions = new Solutions(book, this.data, solved, this.redraw);
      this.#advisers.clear();
    }
    return this.#solutions;
  }

  /** @param {Book} book @param {number} players */
  #adviser(book, players) {
    const solutions = this.solutionsFor(book);
    const adviser =
      this.#advisers.get(players) ??
      this.game.dice?.adviser(this.data, book, players, solutions) ??
      null;
    this.#advisers.set(players, adviser);
    return adviser;
  }

  /** Saves a new game, and goes to it. @param {SavedGame} saved @param {Book} book */
  begin(saved, book) {
    this.shelf.save(saved, book);
    navigator.storage?.persist?.().catch(() => {});
    this.go(`#play/${saved.id}`, true);
  }

  /** The latest that opens. */
  lastGame() {
    const saved = this.shelf.games().find((each) => !refusalOf(() => this.open(each)));
    return saved && this.open(saved);
  }

  /** @param {Session} session */
  aboutAdvice({ adviser, book }) {
    if (this.game.cards) return this.game.cards.aboutChances;
    if (adviser) return adviser.explain();
    const why = this.solutionsFor(book).refusal();
    if (why) return `This page keeps the score, but cannot advise. ${why}`;
    return "The advice for these rules is being worked out. Play on meanwhile.";
  }

  /** @param {string} notice */
  tell(notice) {
    this.notice = notice;
    this.redraw();
  }

  /** Shows the reason if it is refused. @param {() => void} work */
  attempt(work) {
    this.notice = "";
    this.refusal = refusalOf(work);
    this.redraw();
  }

  /**
   * Only to the game as the player saw it, since another tab may have moved on.
   * @param {(session: Session) => SavedGame} action
   */
  change(action) {
    const session = this.session;
    if (!session) return;
    const before = session.saved;
    this.notice = "";
    if (this.shelf.game(before.id)?.changed === before.changed) {
      this.refusal = refusalOf(() => {
        const after = action(session);
        if (after.entries !== before.entries) this.asked = "";
        this.shelf.save({ ...after, changed: Math.max(Date.now(), before.changed + 1) });
      });
    } else {
      this.refusal = "This game has moved on in another tab. Here it is as it stands.";
    }
    this.redraw();
  }
}
