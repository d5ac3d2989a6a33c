/** The worth of each ending by the model, asked at the knots of `farkle/value/estimate/model.py`. */

import { sum } from "../shared/numbers.js";
import { endTurn } from "./house.js";
import { describe, outputs } from "./model.js";

/** @import { Appraiser, Catching, House, Model, Scene } from "./types" */

const SPACING = 0.45;
const JAGGED = 24;
const MOST_GAIN = 30;

/** @param {House} house @param {Model} model @param {Scene} scene @param {number} top */
function knotsOf(house, model, scene, top) {
  const short = Math.floor((house.target - 1 - scene.scores[0]) / house.step);
  const last = Math.min(top, short);
  const knots = [];
  for (let level = 1; level <= last; ) {
    knots.push(level);
    const near = Math.min(level, short - level);
    let stride = Math.max(Math.floor(SPACING * (near + model.mean_turn / house.step / 2)), 1);
    if (house.exact && short - level - stride < JAGGED)
      stride = Math.max(short - level - JAGGED, 1);
    level = Math.min(level + stride, Math.max(last, level + 1));
  }
  return knots;
}

/** @param {House} house @param {Model} model @param {Catching} catching @returns {Appraiser} */
export function modelAppraiser(house, model, catching) {
  /** @param {number[][]} each */
  function oddsOf(each) {
    const strengths = each.map((features) => outputs(model.strength, features)[0]);
    return strengths.map((strength) => Math.exp(strength - strengths[strengths.length - 1]));
  }

  /** If the next player starts fresh, and if they press each offer.
   * @param {Scene} scene @param {string} ending @param {number} level */
  function chancesAfter(scene, ending, level) {
    const { next } = endTurn(house, scene, ending, level);
    const { each, offered } = describe(house, model, catching, next, level * house.step);
    const odds = oddsOf(each);
    const swayed = odds.slice(0, -1).slice(0, model.sway.length);
    const added = outputs(model.press, offered).map((gain) =>
      sum(swayed.map((own, n) => own * Math.expm1(Math.min(gain, MOST_GAIN) * model.sway[n]))),
    );
    return [0, ...added].map((more) => 1 / (sum(odds) + more));
  }

  return {
    error: model.error,
    moveError: model.move_error,
    odds: (scene) => oddsOf(describe(house, model, catching, scene, 0).each).slice(1),
    worths(scene, top) {
      const knots = knotsOf(house, model, scene, top);
      const chances = knots.map((level) => chancesAfter(scene, "bank", level));
      return (ending, level) => {
        if (ending !== "bank" || !level) return chancesAfter(scene, ending, 0).slice(0, 1);
        const high = knots.findIndex((knot) => knot >= level);
        const low = Math.max(high - 1, 0);
        const share = (knots[high] - level) / Math.max(knots[high] - knots[low], 1);
        const [fresh, ...pressed] = chances[high].map(
          (own, n) => own + share * (chances[low][n] - own),
        );
        if (!endTurn(house, scene, ending, level).mayPress) return [fresh];
        return [fresh, ...pressed.map((chance) => Math.min(fresh, chance))];
      };
    },
  };
}
