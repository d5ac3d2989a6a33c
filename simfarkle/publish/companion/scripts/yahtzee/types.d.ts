import type { Book, Decision, Move, Turn } from "../shared/types";
import type { DiceSets } from "./keeps.js";

export interface Box {
  name: string;
  label: string;
  /** 0 for a lower box. Upper boxes come first. */
  face: number;
}

export interface YahtzeeBook extends Book {
  /** Books that were saved before these two rules lack them. */
  dice?: number;
  /** By box: what it adds when it scores with no reroll. */
  first_roll?: number[];
  rolls: number;
  boxes: Box[];
  /** By sorted roll, and then by box. */
  points: Record<string, number[]>;
  joker_points: Record<string, number[]>;
  joker: "none" | "free" | "forced";
  /** 0 where there is no bonus to earn. */
  threshold: number;
  upper_bonus: number;
  yahtzee_bonus: number;
}

/** Cards and rows are those of `yahtzee/model/tables.py`. */
export interface YahtzeeTables {
  /** By row: the points to come, in units. */
  values: string;
  unit: number;
  /** By card: how many rows it has. */
  rows: string;
  row_offsets: string;
  subtotals: number;
  /** By card: the standard deviation of the points to come, the upper bonus aside. */
  spreads: string;
  /** For how many of the last rounds the next two are given. */
  win_rounds: number;
  /** By row: how many chances it has in `above`, of more than 0, 1, 2… points. */
  widths: string;
  above: string;
  limits: number[];
  error: number;
}

export interface Standing {
  /** A bit for each open box, and one above them once further Yahtzees earn a bonus. */
  card: number;
  upper: number;
  score: number;
}

/** One way to end a turn. */
export interface Fill {
  box: number;
  points: number;
  /** The Yahtzee bonus that it earns. */
  bonus: number;
  /** The card after it. */
  card: number;
}

export interface Fills {
  sets: DiceSets;
  all: Fill[];
  /**
   * Those of hand h run from `starts[h]` up to `starts[h + 1]`, as places in `all`.
   * The hands are the rolls; and then the same as first rolls, if a box pays for those.
   */
  starts: Uint16Array;
  places: Uint16Array;
}

export interface YahtzeeMove extends Move {
  fill?: Fill;
}

export interface YahtzeeDecision extends Decision<YahtzeeMove> {
  rollsLeft: number;
}

export interface YahtzeeTurn extends Turn<YahtzeeDecision> {
  /** From the mover on. */
  standings: Standing[];
  kept: string;
  fill: Fill | null;
}
