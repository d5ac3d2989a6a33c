import type { Book, Decision, Move, Turn } from "../shared/types";
import type { DiceSets } from "./keeps.js";

export interface Box {
  name: string;
  label: string;
  /** 0 for a lower box. Upper boxes come first. */
  face: number;
}

/** What a box asks for and pays, as `Box` in `yahtzee/boxes.py`. */
export interface Asked {
  dice: string[];
  only: string;
  points: number | string;
  plus: number;
  first_roll: number;
}

export interface Compiled {
  rolls: number;
  boxes: Box[];
  /** By sorted roll, and then by box. */
  points: Record<string, number[]>;
  /** The same with no reroll, if any box then pays more. */
  first_points: Record<string, number[]> | null;
  joker_points: Record<string, number[]>;
  joker: "none" | "free" | "forced";
  /** 0 where there is no bonus to earn. */
  threshold: number;
  upper_bonus: number;
  yahtzee_bonus: number;
}

export interface YahtzeeBook extends Book, Compiled {}

export interface PointTables {
  /** By row: the points to come, in units. */
  values: Uint16Array;
  unit: number;
  /** By row, in thousandths: the chance of an upper bonus that is still to be earned. */
  bonus: Uint16Array;
  /** By card: the standard deviation of the points to come, the upper bonus aside. */
  spreads: Uint16Array;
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

export interface Fills extends Hands {
  all: Fill[];
}

export interface Hands {
  sets: DiceSets;
  /**
   * Those of hand h run from `starts[h]` up to `starts[h + 1]`, as places among the worths.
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
