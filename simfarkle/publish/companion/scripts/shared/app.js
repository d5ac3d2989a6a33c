/** The state that all screens share. The address says which screen is shown, so Back works. */

import { Session } from "./session.js";
import { FORMAT, Shelf } from "./shelf.js";
import { Refusal, refusalOf } from "./words.js";

/** @import { Adviser, Game, PageData, SavedGame } from "./types" */

export class App {
  /** @type {Adviser | null} */
  adviser = null;
  /** Why no advice can be had, under the page's own rules. */
  noAdvice = "";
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
    this.shelf = new Shelf(game.name, data.book);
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
    Object.assign(this, { refusal: "", asked: "", fields: {} });
    this.redraw();
  }

  /** @param {SavedGame} saved */
  open(saved) {
    if (saved.format > FORMAT) throw new Refusal("A newer version of this page saved this game.");
    const { undo, redo, draft, settings } = saved;
    const book = this.shelf.book(saved.book);
    const adviser = book === this.data.book ? this.adviser : null;
    try {
      const isWhole = book && settings && [undo, redo, draft.held].every(Array.isArray);
      if (isWhole) return new Session(this.game, book, saved, adviser);
    } catch {
      // Whatever is wrong with it, it stays as it is, and the other games still open.
    }
    throw new Refusal("This saved game is damaged.");
  }

  /** The latest that opens. */
  lastGame() {
    const saved = this.shelf.games().find((each) => !refusalOf(() => this.open(each)));
    return saved && this.open(saved);
  }

  /** @param {Session} session */
  aboutAdvice(session) {
    if (session.adviser) return session.adviser.explain(session.names.length);
    if (session.book.id === this.data.book.id) return this.noAdvice;
    return "This game began under other rules than this page's, so it is scored without advice.";
  }

  /** Shows the reason if it is refused. @param {() => void} work */
  attempt(work) {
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
