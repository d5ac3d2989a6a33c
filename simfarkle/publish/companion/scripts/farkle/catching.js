/** What a lead is worth in a final round, as in `farkle/value/value_function.py`. */

import { leaders, sum } from "../shared/numbers.js";
import { anyoneFinished, endTurn, isLastTurn } from "./house.js";

/** @import { Aftermath, Appraiser, Catching, House, Scene, Worths } from "./types" */

/** @template T @param {T[]} byDeficit @param {number} deficit */
function at(byDeficit, deficit) {
  return byDeficit[Math.min(Math.max(deficit, 0), byDeficit.length - 1)];
}

/** @param {Catching} catching @param {number} score @param {number} leader */
export function catchChance(catching, score, leader) {
  return at(catching.fresh[score > 0 ? 1 : 0], leader - score);
}

/**
 * The mover's chances after a turn that ends the game, or leaves only last turns.
 * @param {House} house @param {Catching} catching @param {Aftermath} after @param {number} level
 * @param {Appraiser["lastPresses"]} lastPresses
 */
export function finishWorths(house, catching, { next, score, over, mayPress }, level, lastPresses) {
  if (next.scores.some((other) => other > score)) return [0];
  let holds = 1 / leaders(next.scores).length;
  if (over) return [holds];
  const [follower, ...later] = next.scores.slice(0, next.lastTurns);
  for (const other of later) holds *= 1 - catchChance(catching, other, score);
  const fresh = catchChance(catching, follower, score);
  if (!mayPress) return [holds * (1 - fresh)];
  const presses =
    lastPresses?.(next, level) ?? at(catching.pressing, score - follower - level * house.step);
  return [fresh, ...presses].map((caught) => holds * (1 - Math.max(fresh, caught)));
}

/** @param {House} house @param {Catching} catching @param {Scene} scene @param {Appraiser} appraiser @param {number} top
 * @returns {Worths} */
export function winWorths(house, catching, scene, appraiser, top) {
  const usual = isLastTurn(scene) ? null : appraiser.worths(scene, top);
  return (ending, level) => {
    const after = endTurn(house, scene, ending, level);
    if (usual && !after.over && !anyoneFinished(after.next)) return usual(ending, level);
    return finishWorths(house, catching, after, level, appraiser.lastPresses);
  };
}

/** Of the players after the mover, should the mover not win. @param {Catching} catching @param {Scene} scene */
export function finalOdds(catching, { scores, lastTurns }) {
  const others = scores.slice(1);
  const best = Math.max(...others);
  const chances = others.map((score, n) =>
    n + 1 < lastTurns ? catchChance(catching, score, best) : 0,
  );
  const holds = chances.reduce((product, chance) => product * (1 - chance), 1);
  const [caught, held] = [(1 - holds) / (sum(chances) || 1), holds / leaders(others).length];
  return others.map((score, n) => chances[n] * caught + (score === best ? held : 0));
}
