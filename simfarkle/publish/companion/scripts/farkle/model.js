/** The fitted formula for everybody's chances between turns, as in `farkle/value/estimate/model.py`. */

import { sum } from "../shared/numbers.js";
import { catchChance } from "./catching.js";

/** @import { Catching, House, Model, Network, Scene } from "./types" */

const STEEPNESS = 2;
const FURTHEST_BEHIND = 8;
const IN_ROUNDS = 0.45;

/** @param {number[]} weights @param {number[]} inputs */
function dot(weights, inputs) {
  let total = 0;
  for (let place = 0; place < inputs.length; place++) total += weights[place] * inputs[place];
  return total;
}

/** @param {number} value */
function squash(value) {
  return value / (1 + Math.abs(value));
}

/** @param {Network} network @param {number[]} features */
export function outputs(network, features) {
  const first = network.first.map((row) => squash(dot(row, features)));
  const second = network.second.map((row, n) => squash(dot(row, first) + network.second_bias[n]));
  return network.last.map((row, n) => dot(row, second) + dot(network.straight[n], features));
}

/**
 * Each player's features, and the mover's once more with those of an offer of so many units.
 * @param {House} house @param {Model} model @param {Catching} catching @param {Scene} scene @param {number} offer
 */
export function describe(house, model, catching, { scores, streaks, place, lastTurns }, offer) {
  const players = scores.length;
  const [goal, roundsLeft] = [
    house.rounds ? Math.max(...scores) : house.target,
    Math.sqrt(lastTurns / players),
  ];
  const turnsOf = (/** @type {number} */ player) => Math.ceil((lastTurns - player) / players);
  /** @param {number} score @param {number} player */
  function distanceFrom(score, player) {
    const gone = score / model.mean_turn - (score > 0 ? 0 : model.opening_turns);
    if (house.rounds) return (-IN_ROUNDS * (gone + turnsOf(player))) / roundsLeft;
    const turns = house.target / model.mean_turn - gone + 0.5 + player / players;
    return turns > 0.25 ? Math.sqrt(turns) : 0.5 - Math.log(1.25 - turns);
  }
  const distances = scores.map(distanceFrom);
  const nearest = Math.min(...distances);
  const odds = distances.map((distance) => Math.exp(STEEPNESS * (nearest - distance)));
  const total = sum(odds);
  const field = nearest - Math.log(total / players) / STEEPNESS;
  let stillOpen = 1;
  const each = scores.map((score, player) => {
    const [finishes, open] = [catchChance(catching, score, goal), stillOpen];
    const toGo = house.rounds
      ? [roundsLeft, Math.sqrt(turnsOf(player))]
      : [field, distances[player]];
    const share = (/** @type {number} */ seats) =>
      odds[(player + seats + players) % players] / total;
    stillOpen *= 1 - finishes;
    return [
      1,
      Math.min(distances[player] - field, FURTHEST_BEHIND),
      share(0),
      2 / (1 + toGo[0]),
      2 / (1 + toGo[1]),
      finishes,
      open,
      share(-1),
      share(1),
      player / (players - 1),
      Number(player === 0),
      Number(player === players - 1),
      Number(score <= 0),
      Number(Math.min(...scores) <= 0),
      streaks[player] / Math.max(house.streak - 1, 1),
      (house.equal_turns * ((place + player) % players)) / (players - 1),
    ];
  });
  const offered = [
    ...each[0],
    distances[0] - distanceFrom(scores[0] + offer, 0),
    (2 * offer) / (offer + model.mean_turn),
    catchChance(catching, scores[0] + offer, goal),
  ];
  return { each, offered };
}
