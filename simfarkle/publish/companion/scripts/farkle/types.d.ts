import type { Book, Decision, Move, Turn } from "../shared/types";

/** As `House` in `farkle/model/state.py`, for two players. Scores are in its units. */
export interface House {
  unit: number;
  step: number;
  target: number;
  last_turns: number;
  equal_turns: number;
  exact: number;
  press_unopened: number;
  streak: number;
  penalty: number;
  floor: number;
  points: number;
  press_own: number;
  rounds: number;
}

/** As `PHASE` in `farkle/model/graph.py`. */
export interface Phase {
  dice: number;
  stage: number;
  twin: number;
  bank_from: number;
  bank_every: number;
  bank_below: number;
  roll_from: number;
  offer: number;
}

export interface Compiled {
  house: House;
  step: number;
  /** The level from which every total is treated alike. */
  gate: number;
  phases: Phase[];
  unopened: number;
  /** By sorted roll: each keep's dice, the levels gained, and the next phase from each stage. */
  keeps: Record<string, [string, number, ...number[]][]>;
  winning_rolls: string[];
}

export interface FarkleBook extends Book, Compiled {}

/** What each end of a turn is worth, and what a solve makes of that. */
export interface Endings {
  /** `[level, 1 + offer]`, where the first column leaves nothing to press. */
  bank: Float64Array;
  farkle: number;
  stop: number;
  /** `[level, phase]`: of rolling there, and of having kept to there. */
  roll: Float64Array;
  after: Float64Array;
}

/** A turn ends at the level `top`, and no keep may pass `room`. */
export interface Span {
  top: number;
  room: number;
  opened: boolean;
}

/** The network that writes a `Model`, and the constants of its error. See `tables.py`. */
export interface Writer {
  /** In half precision, array by array. */
  weights: Uint16Array;
  /** Its inputs, the units of each hidden layer, and its outputs. */
  sizes: number[];
  features: number;
  offer_traits: number;
  probes: number;
  gaps: number[];
  counted_turns: [number, number];
  least_error: number;
  error_by_move: number;
}

export interface Network {
  first: number[][];
  second: number[][];
  second_bias: number[];
  last: number[][];
  straight: number[][];
}

export interface Model {
  strength: Network;
  press: Network;
  mean_turn: number;
  opening_turns: number;
  sway: number[];
  error: number;
  move_error: number;
}

export interface Catching {
  fresh: number[][];
  pressing: number[][];
}

export interface LastTurnTables {
  /** The last `period` of these stand for all that are not listed. */
  last_levels: number[];
  period: number;
  /** `[opened, level, offer, the banker's old lead + the count of scores]` */
  last_turns: Uint16Array;
}

export interface DuelTables extends LastTurnTables {
  wins: Uint16Array;
  scores: number[];
  levels: number[];
  /** `[place, streak, offer, own score, banker's score, level]`, the last three at knots. */
  gains: Uint16Array;
}

export interface TurnTables {
  /** How many levels ahead advice looks; and the same for work that solves many turns. */
  horizon: number;
  short: number;
  streak_costs: number[];
  limits: number[];
  catching: Catching;
  /** By the number of players. */
  models: Record<number, Model>;
}

/** A game between turns. Its lists start with the player to move. */
export interface Scene {
  scores: number[];
  streaks: number[];
  place: number;
  /** Still to be played, this one included; 0 while no end is in sight. */
  lastTurns: number;
}

export interface Aftermath {
  /** For the next player, so the mover has become the last. */
  next: Scene;
  score: number;
  over: boolean;
  mayPress: boolean;
}

export interface Spot {
  level: number;
  phase: number;
}

export interface FarkleMove extends Move, Spot {
  action: string;
}

export interface FarkleDecision extends Decision<FarkleMove> {
  from: Spot;
}

export interface FarkleTurn extends Turn<FarkleDecision> {
  scene: Scene;
  offer: Spot | null;
  /** From which the dice are next thrown; once it is over, where it ended. */
  spot: Spot;
  /** The tries of a lone die that have missed. */
  misses: number;
  ending: string;
  /** The bank before may be pressed, but nobody has said with how many dice. */
  mayHaveOffer: boolean;
}

/** The mover's worth after an ending: first with nothing left to press, then by offer. */
export type Worths = (ending: string, level: number) => number[];

/** Knows everybody's chances between turns, short of the final round. */
export interface Appraiser {
  /** The standard errors of a chance, and of the gap between two moves. */
  error: number;
  moveError: number;
  worths(scene: Scene, top: number): Worths;
  /** By offer: the chance of a last player who may press this level, where it is known exactly. */
  lastPresses?(scene: Scene, level: number): number[];
  /** Of the players after the mover, relative to each other. */
  odds(scene: Scene): number[];
}
