/** Farkle's keys that need parsers of their own, and the checks across keys. The twin of `farkle/rules.py`. */

import { checkLengths, FACES, parsePatterns, rollsOf, subsetsOf } from "../rules/patterns.js";
import {
  grouped,
  parseCount,
  parseCounts,
  parseSwitch,
  parseTable,
  plainName,
  quoted,
  splitList,
} from "../rules/values.js";
import { gcd, lcm, upTo } from "../shared/numbers.js";
import { Refusal } from "../shared/words.js";
import { PATTERNS, pointsByFace, Scoring, SETS } from "./scoring.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { RuleChecks } from "../rules/types" */

export const MOST_POINTS = 1_000_000;
const MOST_STEPS_BETWEEN_BANKS = 100;

/** @param {unknown} value @param {string} key */
function byFace(value, key) {
  if (/^\s*[1-9]\d{0,2},\d{3}\s*$/.test(typeof value === "string" ? value : "")) {
    return parseCount(value, key, 0, MOST_POINTS);
  }
  if (![1, 6].includes(splitList(value).length)) {
    throw new Refusal(
      `${key} takes one number for all faces, or six numbers with no thousands commas, not ${quoted(value)}.`,
    );
  }
  const points = parseCounts(value, key, 0, MOST_POINTS);
  return points.length === 6 ? points : points[0];
}

/** @param {unknown} value @param {string} key */
function pointsOrPlus(value, key) {
  const plus = /^\s*\+\s*(\d.*)$/.exec(String(value));
  if (plus) return `+${parseCount(plus[1], `${key} (added to the triple)`, 0, MOST_POINTS)}`;
  return parseCount(value, key, 0, MOST_POINTS);
}

/** @param {unknown} value @param {string} key */
function largeSet(value, key) {
  const text = typeof value === "string" ? value.trim().toLowerCase() : "";
  const multiple = /^(?:[x×*]\s*(.+)|(.+?)\s*[x×])$/.exec(text);
  if (multiple) return `x${parseCount(multiple[1] ?? multiple[2], `${key} (a multiple)`, 1, 100)}`;
  return text.startsWith("+") && text.split(",").length < 3
    ? pointsOrPlus(value, key)
    : byFace(value, key);
}

/** @type {RuleChecks["parsers"]} */
const parsers = {
  ...Object.fromEntries(SETS.map((key, more) => [key, more ? largeSet : byFace])),
  full_house: pointsOrPlus,
  extra(value, key, rules) {
    const entries = parseTable(value, key, "AABB:250,1234:300");
    const patterns = parsePatterns(
      entries.map(([typed]) => typed),
      key,
    );
    const changes = patterns.map((pattern, n) => [
      pattern,
      parseCount(entries[n][1], `${key}: ${pattern}`, 0, MOST_POINTS),
    ]);
    const all = Object.entries(
      changes.length ? { ...rules.extra, ...Object.fromEntries(changes) } : {},
    );
    return Object.fromEntries(all.filter(([, points]) => points).sort());
  },
  press_unopened: (value, key) =>
    plainName(value) === "own" ? "own" : parseSwitch(value, `${key} (unless "own")`),
  instant_win(value, key) {
    if (["", "none"].includes(plainName(value))) return [];
    return [...new Set(parseCounts(value, `${key} (a list of faces)`, 1, 6))].sort();
  },
  streak_penalty: (value, key) =>
    plainName(value) === "all"
      ? "all"
      : parseCount(value, `${key} (the points lost, or "all")`, 0, MOST_POINTS),
};

/** @param {Rules} rules */
export function hasStreakPenalty(rules) {
  return Boolean(rules.farkle_streak && rules.streak_penalty);
}

/** Whether a turn can be brought to hot dice with no chance of a farkle. @param {Scoring} scoring */
function neverFarkles(scoring) {
  const isSafe = [true];
  for (let dice = 1; dice <= scoring.rules.dice; dice++) {
    isSafe.push(
      rollsOf(dice).every((roll) => scoring.keeps(roll).some(({ left }) => isSafe[left])),
    );
  }
  return isSafe.at(-1);
}

/** @param {Scoring} scoring @param {number} step */
function checkLanding(scoring, step) {
  const { rules } = scoring;
  const costsPoints = hasStreakPenalty(rules) && rules.streak_penalty !== "all";
  const key = ["target", ...(costsPoints ? ["streak_penalty", "score_floor"] : [])].find(
    (each) => rules[each] % step,
  );
  if (key) {
    throw new Refusal(
      `exact_target needs ${key} to be a multiple of ${grouped(step)}, the step in which these rules score. With ${grouped(rules[key])}, a player could never land on the target.`,
    );
  }
  if (
    !rollsOf(rules.dice).some((roll) => scoring.keeps(roll).some(({ points }) => points === step))
  ) {
    throw new Refusal(
      `exact_target would strand a player who is ${grouped(step)} short, since no keep of a first roll scores just that. Let a single die score ${grouped(step)}, or use rounder scores.`,
    );
  }
}

/** The totals to be had before any die is rolled afresh: all, and those after a single die.
 * @param {Scoring} scoring */
function onePass(scoring) {
  const { dice: all, nothing } = scoring.rules;
  const totals = upTo(all + 1).map((left) => new Set(left === all ? [0] : []));
  /** @type {Set<number>[]} */
  const ends = [new Set([nothing]), new Set()];
  for (let rolled = all; rolled > 0; rolled--) {
    for (const [dice, points] of [...scoring.splits(rolled)].filter(
      ([dice]) => dice.length <= rolled,
    )) {
      const left = rolled - dice.length;
      const sets = [
        totals[left],
        ends[0],
        ends[Number(scoring.holdsSingle({ dice, points, left }))],
      ];
      for (const total of totals[rolled]) for (const set of sets) set.add(total + points);
    }
  }
  return ends.map((set) => [...set]);
}

/** @param {Scoring} scoring */
function checkFirstBank(scoring) {
  const { rules } = scoring;
  const most = Math.max(rules.nothing, ...scoring.whole.values());
  if (rules.opening_counts === "roll" && most < rules.opening) {
    throw new Refusal(
      `opening of ${grouped(rules.opening)} in one keep is out of reach: the best keep of ${rules.dice} dice scores ${grouped(most)}. Lower it.`,
    );
  }
  const [ends, least] = [onePass(scoring), Math.max(rules.min_bank, rules.opening)];
  if (rules.hot_dice !== "off" && ends[0].some((total) => total >= rules.hot_dice_from)) return;
  const bankable = ends[Number(rules.bank_needs_single)];
  if (bankable.some((total) => total >= least && total % (rules.bank_step || 1) === 0)) return;
  throw new Refusal(
    `Nobody could ever bank: hot dice end the turn, and no total of ${rules.dice} dice meets opening, min_bank, bank_step and bank_needs_single together. Relax one of them.`,
  );
}

/** @param {Scoring} scoring */
function checkKeysAgree(scoring) {
  const { rules } = scoring;
  if (rules.rounds && rules.exact_target) {
    throw new Refusal("With rounds there is no target. Set exact_target=false, or rounds=0.");
  }
  if (Object.keys(rules.extra).length && rules.hot_dice !== "off" && neverFarkles(scoring)) {
    throw new Refusal(
      "extra lets a player reach hot dice from every roll, so a turn need never end. Leave some roll with no score, or set hot_dice=off.",
    );
  }
  if (!scoring.combinations.size) {
    const few = rules.dice < 6 ? ` with ${rules.dice} dice` : "";
    throw new Refusal(`No dice score under these rules${few}. Give some combination points.`);
  }
  if (rules.equal_turns && !rules.final_round) {
    throw new Refusal("equal_turns needs a final round. Set final_round=true too.");
  }
  if (!scoring.singles.size && (rules.bank_needs_single || rules.last_die_tries > 1)) {
    const key = rules.bank_needs_single ? "bank_needs_single" : "last_die_tries";
    throw new Refusal(`${key} needs a single die that scores. Give one or five points.`);
  }
}

/** @param {Rules} rules */
function check(rules) {
  checkLengths(Object.keys(rules.extra), rules.dice, "extra");
  const scoring = new Scoring(rules);
  checkKeysAgree(scoring);
  const step = [...scoring.combinations.values()].reduce(gcd, rules.nothing);
  if (lcm(step, rules.bank_step) > MOST_STEPS_BETWEEN_BANKS * step) {
    throw new Refusal(
      `bank_step of ${grouped(rules.bank_step)} lets fewer than one total in ${MOST_STEPS_BETWEEN_BANKS} be banked, since these rules score in steps of ${grouped(step)}. Use a smaller multiple of that.`,
    );
  }
  const isUsual = rules.dice === 6 && rules.combinations === "any-roll";
  if (rules.exact_target) checkLanding(scoring, step);
  else if (!isUsual || rules.bank_step || rules.bank_needs_single) checkFirstBank(scoring);
}

/** Each is whether the need is unmet, the keys that have it, and the need. @typedef {[unknown, string, string]} Need */

/** @param {Rules} rules @returns {Need[]} */
function needsOfScoring(rules) {
  const [{ combinations, singles, whole }, { dice }] = [new Scoring(rules), rules];
  const sizes = [...new Set([...combinations.keys()].map((each) => each.length))];
  const dead = rollsOf(
    dice,
    FACES.filter((face) => !singles.has(face)),
  );
  const allScore = dead.every((roll) => subsetsOf(roll).some((some) => whole.has(some)));
  const neverHot = !rules.nothing && [...whole.keys()].every((each) => each.length < dice);
  return [
    [allScore, "nothing", `a throw of all ${dice} dice that has no score`],
    [
      sizes.every((size) => size === 1 || size === dice),
      "combinations",
      "a combination of fewer than all the dice",
    ],
    [String(sizes) === "1" && !rules.nothing, "bank_needs_single", "a combination that scores"],
    [
      sizes.length === 1 && 2 * sizes[0] > dice,
      "keep",
      "a roll whose scoring dice can be kept in part",
    ],
    [neverHot, "hot_dice hot_dice_from press_hot_dice", `a way for all ${dice} dice to score`],
  ];
}

/** @param {Rules} rules */
function idle(rules) {
  const neverBanked = rules.hot_dice === "forced" && !(rules.hot_dice_from || rules.exact_target);
  const costsNoPoints = !hasStreakPenalty(rules) || rules.streak_penalty === "all";
  /** @type {Need[]} */
  const needs = [
    ...Object.entries(PATTERNS).map(
      ([key, { length }]) =>
        /** @type {Need} */ ([rules.dice < length, key, `${length} dice or more`]),
    ),
    [
      rules.rounds,
      "target final_round equal_turns",
      "a game that is played to a target (rounds=0)",
    ],
    ...needsOfScoring(rules),
    [!rules.opening, "opening_counts", "an opening"],
    [rules.hot_dice === "off", "hot_dice_from", "hot dice to roll on (hot_dice=optional)"],
    [neverBanked, "press_hot_dice", "hot dice that may be banked (hot_dice=optional)"],
    [!rules.press, "press_hot_dice press_unopened", "a press (press=true)"],
    [!rules.farkle_streak, "streak_penalty", "a count of farkles (such as farkle_streak=3)"],
    [!rules.streak_penalty, "farkle_streak", "a penalty (such as streak_penalty=500)"],
    [costsNoPoints, "score_floor", "a farkle_streak with a streak_penalty in points"],
  ];
  const unmet = needs.filter(([isUnmet]) => isUnmet);
  return Object.fromEntries(
    unmet.flatMap(([, keys, need]) => keys.split(" ").map((key) => [key, need])),
  );
}

/** Combinations that are worth less than the triples in them. @param {Rules} rules */
function senseless(rules) {
  const [triples, { singles }] = [pointsByFace(rules, rules.three_of_a_kind), new Scoring(rules)];
  /** @type {Record<string, string>} */
  const found = {};
  for (const key of SETS.slice(1)) {
    const points = pointsByFace(rules, rules[key]);
    const low = points.findIndex((own, n) => own > 0 && own < triples[n] && !singles.has(FACES[n]));
    if (!points.some(Boolean))
      found[key] = "multiplies a triple, and none scores. Give it points of its own.";
    if (low < 0) continue;
    const [own, triple] = [points[low], grouped(triples[low])];
    found[key] =
      `scores ${grouped(own)} for ${low + 1}s, less than their triple's ${triple}. For a multiple of the triple write "x${own <= 100 ? own : 2}", and to add to it, "+${own}".`;
  }
  const [least, next] = triples.toSorted((a, b) => a - b);
  if (typeof rules.full_house === "number" && rules.full_house < least) {
    found.full_house = `scores less than any triple. To add to its triple, write "+${rules.full_house}".`;
  }
  if (least && rules.two_triplets <= least + next) {
    found.two_triplets = `has no effect: any two triples score ${grouped(least + next)} or more. Raise it.`;
  }
  return found;
}

/** @type {RuleChecks} */
export const FARKLE_CHECKS = { parsers, check, idle, senseless };
