/** The model for any rules and table, and its error. The twin of `general.py` and `values.py` in `farkle/value/estimate`. */

import { sum, upTo } from "../shared/numbers.js";
import { MOST_PLAYERS } from "../shared/typing.js";
import { TurnSolver } from "./backward.js";
import { NEVER } from "./book.js";
import { catchChance, winWorths } from "./catching.js";
import { modelAppraiser } from "./estimate.js";
import { firstPhase, spanOf } from "./house.js";
import { describe, outputs } from "./model.js";

/** @import { Catching, FarkleBook, House, Model, Network, Scene, TurnTables, Writer } from "./types" */

/** @param {number} amount */
function share(amount) {
  return amount / (1 + amount);
}

/** @param {FarkleBook} book @param {number} mean In points. @param {(level: number, phase: number) => number} points */
function offerTraits({ phases, step }, mean, points) {
  const period = phases[0].bank_every;
  const level = Math.ceil(mean / (period * step)) * period;
  return upTo(1 + Math.max(...phases.map(({ offer }) => offer))).map((offer) => {
    const [once, twice] = [1, 2].map((times) =>
      points(times * level, (offer + 1) % phases[0].dice),
    );
    const worth = Math.min(once / mean, 4) - 1;
    const kept = Math.min((twice - once) / (level * step), 1.5) - 0.6;
    return [1, worth, 2 * kept, 2 * worth * kept, 4 * kept ** 2];
  });
}

/** @param {House} house @param {number} mean @param {number} farkle @param {number} turns */
function streakTraits(house, mean, farkle, turns) {
  if (!house.streak) return upTo(6).fill(0);
  const [risk, takesAll] = [farkle ** house.streak, house.penalty === NEVER];
  const cost = takesAll ? turns / 2 : house.penalty / mean;
  const sizes = [cost, 4 * risk * cost, -house.floor / mean].map(share);
  return [1 / house.streak, Math.sqrt(risk), Number(takesAll), ...sizes];
}

/** @param {FarkleBook} book @param {number} players @param {Catching} catching @param {number} mean @param {number} openingTurns @param {number[][]} offers */
function ruleTraits({ house, rules, phases }, players, catching, mean, openingTurns, offers) {
  const turns = house.rounds || house.target / mean;
  const gaining = [0.01, 0.5, 1, 2, 4, 8].map((n) =>
    catchChance(catching, 1, 1 + Math.ceil(n * mean)),
  );
  const opening = catchChance(catching, 0, Math.ceil(mean / 2)) / Math.max(gaining[1], 1e-3);
  const table = [3 / players - 0.7, players === 2, players === 3, players === 4];
  const length = [1 / (1 + turns / 3), 2 / (1 + turns / 12) - 0.8, house.rounds > 0];
  const turn = [
    ...gaining.slice(0, 2).map((chance) => 2 * chance - 1),
    ...[1.7, 1.1, 0.6, 0.2].map((usual, n) => 3 * Math.sqrt(gaining[n + 2]) - usual),
    1 - opening,
    rules.opening > 0,
    share(Math.abs(openingTurns) / Math.sqrt(turns)),
    share((4 * phases[0].bank_every * house.step) / mean),
    share(10 * turns * catchChance(catching, 1, NEVER)),
  ];
  const worth = sum(offers.slice(0, rules.dice - 1).map((offer) => offer[1])) / (rules.dice - 1);
  const press = [1, worth, rules.press_hot_dice, house.press_unopened, house.press_own];
  const end = [house.last_turns, house.equal_turns, house.exact];
  const streak = streakTraits(house, mean, 1 - gaining[1], turns);
  const pressing = offers.length ? press : press.fill(0);
  return [1, ...table, ...length, ...turn, ...pressing, ...end, ...streak].map(Number);
}

/** Cuts the numbers into a network and what is left. @param {number[]} numbers @param {number[]} sizes
 * Its inputs, the units of each hidden layer, and its outputs. @returns {[Network, number[]]} */
function cutNetwork(numbers, [inputs, wide, hidden, count]) {
  let used = 0;
  /** @param {number} rows @param {number} width */
  function matrix(rows, width) {
    used += rows * width;
    return upTo(rows).map((row) =>
      numbers.slice(used - (rows - row) * width, used - (rows - row - 1) * width),
    );
  }
  const [first, second, [second_bias]] = [
    matrix(wide, inputs),
    matrix(hidden, wide),
    matrix(1, hidden),
  ];
  const [last, straight] = [matrix(count, hidden), matrix(count, inputs)];
  return [{ first, second, second_bias, last, straight }, numbers.slice(used)];
}

/** @param {number} bits Of a number in half precision. */
function fromHalf(bits) {
  const [power, digits] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (power ? (1 + digits) * 2 ** (power - 15) : digits * 2 ** -14);
}

/** Close games, from the first turn to nearly the last.
 * @param {FarkleBook} book @param {number} players @param {number} mean @param {Writer} writer @returns {Scene[]} */
function probesOf({ house, rules }, players, mean, { probes, gaps }) {
  return upTo(probes).map((probe) => {
    const middle = (probe / probes) * (house.rounds * mean || house.target);
    const numbers = upTo(players).map((player) => probe * players + player);
    const scores = numbers.map((n) =>
      Math.floor(middle + gaps[n % gaps.length] * Math.sqrt(mean * middle)),
    );
    const left = house.rounds - Math.floor((probe / probes) * house.rounds);
    const place = left === 1 ? 0 : (probe % players) * house.equal_turns;
    return {
      scores: scores
        .map((score) => Math.min(score, house.target - 1))
        .map((score) => (score * house.unit < rules.opening ? 0 : score)),
      streaks: numbers.map((n, player) =>
        (player + probe) % 2 ? 0 : Math.floor(n / 3) % Math.max(house.streak, 1),
      ),
      place,
      lastTurns: house.rounds && left * players - place,
    };
  });
}

/**
 * By the size of the table.
 * @param {FarkleBook} book @param {TurnTables} tables
 * @param {(level: number, phase: number) => number} points The worth of rolling, for the most points.
 * @param {Writer} writer
 */
export function measuredModels(book, tables, points, writer) {
  const [{ house }, { catching }, solver] = [book, tables, new TurnSolver(book, true)];
  const mean = Math.max(points(0, 0) / house.unit, 0.1);
  const opening_turns =
    (1 - points(0, book.unopened) / house.unit / mean) /
    Math.max(catchChance(catching, 0, 1), 0.02);
  const offers = offerTraits(book, mean * house.unit, points);
  const hidden = writer.sizes[2];
  const [network] = cutNetwork(Array.from(writer.weights, fromHalf), writer.sizes);
  /** @param {number[][]} byTrait */
  const byOffer = (byTrait) =>
    offers.map((traits) =>
      byTrait[0].map((_, column) => sum(traits.map((own, n) => own * byTrait[n][column]))),
    );

  /** @param {number} players @returns {Model} */
  function modelFor(players) {
    const numbers = outputs(
      network,
      ruleTraits(book, players, catching, mean, opening_turns, offers),
    );
    const [strength, rest] = cutNetwork(numbers, [writer.features, hidden, hidden, 1]);
    const [byTraits, sway] = cutNetwork(rest, [
      writer.features,
      hidden,
      hidden,
      writer.offer_traits,
    ]);
    const press = {
      ...byTraits,
      last: byOffer(byTraits.last),
      straight: byOffer(byTraits.straight),
    };
    const model = {
      strength,
      press,
      sway,
      mean_turn: mean,
      opening_turns,
      error: 0,
      move_error: 0,
    };
    const squares = probesOf(book, players, mean, writer).map((scene) => {
      const span = spanOf(book, scene, 0, tables.horizon);
      const worths = winWorths(
        house,
        catching,
        scene,
        modelAppraiser(house, model, catching),
        span.top,
      );
      const { each } = describe(house, model, catching, scene, 0);
      const odds = each.map((features) => Math.exp(outputs(strength, features)[0]));
      return (
        (solver.rollingBy(worths, span)(0, firstPhase(book, scene)) - odds[0] / sum(odds)) ** 2
      );
    });
    const move_error = Math.sqrt(sum(squares) / squares.length);
    const [fewest, most] = writer.counted_turns;
    const turns = Math.min(Math.max((house.rounds || house.target / mean) + 1, fewest), most);
    const error =
      Math.sqrt(turns) * Math.hypot(writer.least_error, writer.error_by_move * move_error);
    return { ...model, move_error, error };
  }

  return Object.fromEntries(upTo(MOST_PLAYERS - 1).map((more) => [more + 2, modelFor(more + 2)]));
}
