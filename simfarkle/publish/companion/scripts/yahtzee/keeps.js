/** Every set of up to five or six dice, smallest first, so that the last are the rolls. */

import { FACES, subsetsOf } from "../rules/patterns.js";
import { newMemory } from "../shared/numbers.js";
import { sorted } from "../shared/words.js";

/** @import { YahtzeeBook } from "./types" */

export class DiceSets {
  /** @param {number} dice */
  constructor(dice) {
    const keeps = [""];
    for (const keep of keeps) {
      const higher = FACES.filter((face) => keep.length < dice && face >= keep.slice(-1));
      keeps.push(...higher.map((face) => keep + face));
    }
    this.dice = dice;
    this.numbers = new Map(keeps.map((keep, number) => [keep, number]));
    this.partial = keeps.indexOf("1".repeat(dice));
    this.rolls = keeps.slice(this.partial);
    /** At `6 * keep + face - 1`: the keep with that die added. */
    this.oneMore = Uint16Array.from(
      keeps.slice(0, this.partial).flatMap((keep) => FACES.map((face) => this.number(keep + face))),
    );
    this.scratch = new Float64Array(keeps.length);
  }

  /** @param {string} faces */
  number(faces) {
    return this.numbers.get(sorted(faces)) ?? 0;
  }

  /** Those that leave a die to roll, largest first. @param {string} roll */
  keepsOf(roll) {
    return subsetsOf(sorted(roll))
      .filter((keep) => keep.length < this.dice)
      .sort((a, b) => this.number(b) - this.number(a));
  }
}

/** @type {(dice: number, make: () => DiceSets) => DiceSets} */
const remembered = newMemory(2);

/** @param {YahtzeeBook} book */
export function setsOf({ rules: { dice } }) {
  return remembered(dice, () => new DiceSets(dice));
}

/** The dice of `roll` that are left; null unless it holds them all. @param {string} roll @param {string} keep */
export function without(roll, keep) {
  const rest = [...keep].reduce((dice, face) => dice.replace(face, ""), roll);
  return rest.length === roll.length - keep.length ? rest : null;
}
