/** What the games have in common, so that one set of screens serves them all. */

import type { Rulebook, Rules } from "../rules/rulebook.js";
import type { RuleChecks, Schema } from "../rules/types";
import type { Solutions } from "./solutions.js";

/** Some rules, with all that a game compiles from them. */
export interface Book {
  id: string;
  /** The same wherever play is, under any name. */
  playId: string;
  label: string;
  header: string[];
  rules: Rules;
}

/** See `part.py`. */
export interface PageData {
  schema: Schema;
  /** Of a record under the site's rules. */
  header: string[];
  /** The size of the table that the site is for. */
  players: number;
  /** What a record's `game:` may say, and the preset that it implies, if any. */
  game_names: Record<string, string>;
  spellings: Record<string, string>;
  win_limits: number[];
  /** The game's own constants. */
  // biome-ignore lint/suspicious/noExplicitAny: each game knows its own
  inputs: any;
  /** By task: what is solved already, for the site's rules. */
  solved: Record<string, unknown>;
  /** Of the scripts and the constants, since a kept solution holds only for those. */
  version: string;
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
  /** In Golf, a layout by rows, with a letter for each card; and whether its player went out. */
  cards?: string;
  out?: boolean;
  /** In Trash, the seats that filled their layouts, the first to do so first. */
  filled?: number[];
}

/** Replaces the entries from `at` on with `tail`. */
export interface Change {
  at: number;
  tail: Entry[];
  isCorrection?: boolean;
}

/** New texts for some turns, by their numbers. */
export interface Correction {
  label: string;
  turns: [number, string][];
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
  out?: boolean;
}

export interface SavedGame {
  format: number;
  id: string;
  /** Its book's `id`. */
  book: string;
  /** Whether its rules were other than the site's when it began. */
  isOwnRules?: boolean;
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
  /** A sentence or two, given the places of its moves from the best down. */
  why?(decision: D, order: number[]): string;
}

export interface Adviser<T extends Turn = Turn> {
  advise(turn: T): Outlook;
  /** By the aim that `review` takes. */
  judge(turn: T): Outlook;
  /** By seat, given the mover's value by `advise`. Null where they are not known. */
  chances(turn: T, value: number): number[] | null;
  /** What the advice is for, and how far it may be off. */
  explain(): string;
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
  why?: string;
  /** Whether it is about a total that was typed, so that its moves cannot be played. */
  isAside?: boolean;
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
  /** In place of the entries from `at` on, unless `check` throws a `Refusal`. */
  rewrite(at: number, entries: Entry[], check?: () => void): void;
  sketch(draft: Partial<Draft>): void;
}

export interface Panel {
  /** In place of the mover's name. */
  title?: string;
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

/** Work for a second thread. It reports the share that is done. */
// biome-ignore lint/suspicious/noExplicitAny: each task has its own book and input
export type Solver = (book: any, input: any, report: (share: number) => void) => unknown;

/** What a game with advice, computers and records has besides. */
export interface DiceGame<B extends Book, T extends Table> {
  /** Null until its tables are solved. */
  adviser(data: PageData, book: B, players: number, solutions: Solutions): Adviser | null;
  /** A place among the open decision's moves, by a habit that needs no tables. */
  casual(table: T): number;
  /** The turn as it would stand at the total that is being typed. */
  typedTurn?(table: T, draft: Draft): Turn | null;
  /** Whether a player's turns, as typed and as read, give only the final dice of each. */
  isSheet?(texts: string[], turns: Turn[]): boolean;
}

/** What a score pad for cards has in its place. */
export interface CardGame<T extends Table> {
  /** By seat. Null until they are worked out. */
  chances(table: T, data: PageData, solutions: Solutions): number[] | null;
  aboutChances: string;
}

export interface Game<B extends Book = Book, T extends Table = Table> {
  name: string;
  title: string;
  /** What each player has one turn in. */
  round: string;
  /** How a turn may be typed. */
  examples: string;
  checks(data: PageData): RuleChecks;
  /** The few rules that families differ on, in words. */
  inALine(rules: Rules): string[];
  compile?(rules: Rules): Omit<B, keyof Book>;
  solvers?: Record<string, Solver>;
  table(book: B, players: number): T;
  dice?: DiceGame<B, T>;
  cards?: CardGame<T>;
  read(table: T, text: string, spellings: Record<string, string>, names: string[]): void;
  write(entries: Entry[], table: T, turn: number, names: string[]): string;
  /** A correction as it was typed, with what the turn had already. */
  corrected?(text: string, table: T, turn: number): string;
  /** Those that need no typing. */
  corrections?(table: T, turn: number): Correction[];
  /** The entries of the same game for other players: each has an old seat, or -1. */
  reseat(table: T, seats: number[]): Entry[];
  /** By default, the player and the round. */
  turnName?(turn: number): string;
  panel(controls: Controls<T>): Panel;
  /** A few words by a player's score, as in "not opened". */
  remark(table: T, seat: number): string;
  /** `link` gives the address at which a turn is corrected. */
  sheet(table: T, names: string[], link: (turn: number) => string): View;
}

/** Makes books, and remembers them. */
export interface Library {
  rulebook: Rulebook;
  /** Under the site's rules. */
  usual: Book;
  book(rules: Rules): Book;
}
