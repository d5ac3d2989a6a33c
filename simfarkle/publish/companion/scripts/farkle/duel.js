/** Two players' exact chances between turns. What a press adds is read between knots. */

import { upTo } from "../shared/numbers.js";
import { chanceOf } from "../shared/packing.js";
import { endTurn } from "./house.js";

/** @import { Appraiser, DuelTables, House, LastTurnTables, Scene } from "./types" */

/** The knots on either side, each with its weight. @param {number[]} knots @param {number} value */
export function around(knots, value) {
  const above = knots.findIndex((knot) => knot >= value);
  const high = above < 0 ? knots.length - 1 : above;
  if (above <= 0 || knots[high] === value) return [[high, 1]];
  const share = (knots[high] - value) / (knots[high] - knots[high - 1]);
  return [
    [high - 1, share],
    [high, 1 - share],
  ];
}

/** @param {House} house @param {number} offers @param {LastTurnTables} tables
 * @returns {(scene: Scene, level: number) => number[]} */
export function lastPressesIn(house, offers, { last_levels: listed, period, last_turns }) {
  const size = house.target - house.floor;
  return ({ scores: [own, other] }, level) => {
    const row =
      listed[level] === level
        ? level
        : listed.findLastIndex((each) => (each - level) % period === 0);
    const first = (Number(own > 0) * listed.length + row) * offers;
    const lead = other - own - level * house.step;
    return upTo(offers).map((offer) =>
      chanceOf(last_turns[(first + offer) * 2 * size + size + lead]),
    );
  };
}

/** @param {House} house @param {number} offers @param {DuelTables} tables @returns {Appraiser} */
export function duelAppraiser(house, offers, tables) {
  const [size, streaks] = [house.target - house.floor, Math.max(house.streak, 1)];
  const { wins, gains, scores: knots, levels } = tables;
  const block = knots.length ** 2 * levels.length;

  /** @param {Scene} scene */
  function fresh({ scores: [own, other], streaks: [ownStreak, otherStreak], place }) {
    const both = (place * streaks + ownStreak) * streaks + otherStreak;
    return chanceOf(wins[(both * size + own - house.floor) * size + other - house.floor]);
  }

  /** By offer. @param {Scene} scene @param {number} level */
  function pressGains({ scores: [own, other], streaks: [streak], place }, level) {
    const added = new Array(offers).fill(0);
    const first = (place * streaks + streak) * offers * block;
    const [byOther, byLevel] = [around(knots, other), around(levels, level)];
    for (const [i, ownWeight] of around(knots, own)) {
      for (const [j, otherWeight] of byOther) {
        for (const [k, levelWeight] of byLevel) {
          const corner = first + (i * knots.length + j) * levels.length + k;
          const weight = ownWeight * otherWeight * levelWeight;
          for (let offer = 0; offer < offers; offer++) {
            added[offer] += weight * chanceOf(gains[corner + offer * block]);
          }
        }
      }
    }
    return added;
  }

  return {
    lastPresses: lastPressesIn(house, offers, tables),
    error: 0,
    moveError: 0,
    odds: () => [1],
    worths: (scene) => (ending, level) => {
      const { next, mayPress } = endTurn(house, scene, ending, level);
      const unpressed = 1 - fresh(next);
      const added = mayPress && offers ? pressGains(next, level) : [];
      return [unpressed, ...added.map((gain) => Math.max(unpressed - gain, 0))];
    },
  };
}
