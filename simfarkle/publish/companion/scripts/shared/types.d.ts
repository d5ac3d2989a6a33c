/** What the two games have in common, so that one set of screens serves both. */

/** All that is needed to keep score under some rules. See `books.py`. */
export interface Book {
  id: string;
  label: string;
  words: [string, string][];
  header: string[];
}

export interface PageData<B extends Book = Book, Tables = unknown> {
  book: B;
  /** The size of the table that the site is for. */
  players: number;
  presets: Record<string, string[]>;
  usual_preset: string;
  /** What a record's `game:` may say, and the preset that it implies, if any. */
  game_names: Record<string, string>;
  spellings: Record<string, string>;
  win_limits: number[];
  tables: Tables | null;
  no_advice: string;
}

/** One thing that happened. Dice are digits. Saved games store these, so none may change. */
export interface Entry {
  /** The dice thrown, without any that were kept. */
  roll?: string;
  /** In Yahtzee, that the roll is a turn's last, and those before it were not noted. */
  last?: boolean;
  keep?: string;
  /** In Farkle, what follows a keep; or without one, how a turn with no dice noted ended. */
  action?: string;
  press?: boolean;
  leaving?: number;
  box?: string;
  /** Of a turn with no dice noted. */
  points?: number;
  bonus?: boolean;
}

/** Replaces the entries from `at` on with `tail`. */
export interface Change {
  at: number;
  tail: Entry[];
}

export interface Player {
  name: string;
  computer: "" | "casual" | "strong";
}

export interface Settings {
  advice: "never" | "asked" | "always" | "mistakes";
  chances: boolean;
  input: "dice" | "result" | "rolled";
}

/** What has been tapped in, and is no entry yet. */
export interface Draft {
  faces: string;
  /** Places among the dice on the table. */
  held: number[];
  points: string;
  leaving: number | null;
  box: string;
}

export interface SavedGame {
  format: number;
  id: string;
  /** Its book's `id`. */
  book: string;
  /** In milliseconds; it also tells one version of the game from the next. */
  changed: number;
  players: Player[];
  settings: Settings;
  entries: Entry[];
  undo: Change[];
  redo: Change[];
  draft: Draft;
}

export interface Move {
  entry: Entry;
  words: string;
}

/** A roll, or a press on offer. A roll that ends the turn by itself has one move. */
export interface Decision<M extends Move = Move> {
  /** How many entries came before its move. */
  at: number;
  roll: string;
  situation: string;
  moves: M[];
  /** A place among the moves; -1 until one is made. */
  made: number;
}

export interface Turn<D extends Decision = Decision> {
  seat: number;
  /** How many entries came before it. */
  at: number;
  decisions: D[];
  /** Whether its dice are known from start to end. */
  noted: boolean;
  /** Whether only its last roll is, so that its luck is not known. */
  endingOnly?: boolean;
}

/** A game, followed by its rules. `play` and `read` throw a `Refusal` at whatever breaks them. */
export interface Table<T extends Turn = Turn> {
  entries: Entry[];
  /** Those that are over. */
  turns: T[];
  turn: T;
  scores: number[];
  winners: number[];
  /** How many dice are to be thrown now; 0 if a choice comes first, or the game is over. */
  due: number;
  /** What happened last, in words. */
  news(names: string[]): string;
  play(entry: Entry): void;
}

export type Aim = "wins" | "points";

/** One turn, solved. */
export interface Outlook<D extends Decision = Decision> {
  aim: Aim;
  /** What a value means, as in "chance of winning". */
  meaning: string;
  /** A loss up to this may be no loss at all; 0 where values are exact. */
  error: number;
  /** The least loss for each mark. */
  limits: number[];
  start: number;
  values(decision: D): number[];
  /** Of moves with equal values, the higher one here is better. */
  tieBreaks?(decision: D): number[];
}

export interface Adviser<T extends Turn = Turn> {
  advise(turn: T): Outlook;
  /** By the aim that `review` takes. */
  judge(turn: T): Outlook;
  /** By seat, given the mover's value by `advise`. Null where they are not known. */
  chances(turn: T, value: number): number[] | null;
  /** What the advice at a table of this size is for, and how far it may be off. */
  explain(players: number): string;
}

export type Props = Record<string, unknown>;
export interface Tag {
  name: string;
  props: Props;
  children: (Tag | string)[];
}
export type View = Tag | string | false | null | undefined | View[];

export interface Ranked {
  move: Move;
  value: number;
  loss: number;
}
export interface Advice {
  outlook: Outlook;
  ranked: Ranked[];
}

/** What a game's panel may do with the game in hand. */
export interface Controls<T extends Table = Table> {
  table: T;
  names: string[];
  draft: Draft;
  settings: Settings;
  advice: Advice | null;
  /** False while a computer plays. */
  active: boolean;
  play(entry: Entry): void;
  /** In place of the entries from `at` on. */
  rewrite(at: number, entry: Entry): void;
  sketch(draft: Partial<Draft>): void;
}

export interface Panel {
  /** Under the mover's name. */
  status: string;
  /** What to do next, in place of the news. */
  hint?: string;
  /** Dice already on the table, before those to be entered. */
  kept?: string;
  /** In place of the usual row of dice. */
  tray?: View;
  body: View;
  /** For the middle of the bottom row. */
  action?: View;
}

export interface Game<B extends Book = Book, T extends Table = Table, Tables = unknown> {
  name: string;
  title: string;
  /** Of a turn in a record. */
  examples: string;
  table(book: B, players: number): T;
  adviser(data: PageData<B, Tables>, tables: Tables): Promise<Adviser>;
  /** A place among the open decision's moves, by a habit that needs no tables. */
  casual(table: T): number;
  read(table: T, text: string, spellings: Record<string, string>): void;
  /** Whether a player's turns, as typed and as read, give only the final dice of each. */
  isSheet?(texts: string[], turns: Turn[]): boolean;
  write(entries: Entry[], table: T, turn: number): string;
  panel(controls: Controls<T>): Panel;
  /** A few words by a player's score, as in "not opened". */
  remark(table: T, seat: number): string;
  /** `link` gives the address at which a turn is corrected. */
  sheet(table: T, names: string[], link: (turn: number) => string): View;
}
