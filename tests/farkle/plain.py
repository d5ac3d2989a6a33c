"""Farkle from the text of its rules, sharing no code with the package."""

import functools
import itertools
from collections import Counter

from tests.plain_patterns import showing


def _set_value(rules, face, count):
    key = {3: "three", 4: "four", 5: "five", 6: "six"}[count] + "_of_a_kind"
    value = getattr(rules, key)
    if isinstance(value, str) and value[0] == "+":
        return _set_value(rules, face, 3) + int(value[1:])
    if isinstance(value, str):
        return int(value[1:]) * _set_value(rules, face, 3)
    return value if isinstance(value, int) else value[face - 1]


def _combination(rules, dice):
    own = [n for pattern, n in rules.extra if len(pattern) == len(dice) and showing(pattern, dice)]
    return max([_built_in(rules, dice), *own])


def _built_in(rules, dice):
    shape = sorted(Counter(dice).values())
    if len(dice) == 1:
        return {1: rules.one, 5: rules.five}.get(dice[0], 0)
    if len(shape) == 1:
        return _set_value(rules, dice[0], len(dice)) if 3 <= len(dice) <= 6 else 0
    if shape == [2, 3] and isinstance(rules.full_house, str):
        return _set_value(rules, Counter(dice).most_common()[0][0], 3) + int(rules.full_house[1:])
    runs = {"123456": rules.straight, "12345": rules.low_straight, "23456": rules.high_straight}
    shapes = {
        (2, 2, 2): rules.three_pairs,
        (2, 4): rules.four_and_pair,
        (3, 3): rules.two_triplets,
        (2, 3): rules.full_house,
    }
    return runs.get("".join(map(str, dice))) or shapes.get(tuple(shape), 0)


def _parts(dice):
    return {p for size in range(1, len(dice) + 1) for p in itertools.combinations(dice, size)}


@functools.lru_cache(maxsize=20_000)
def _worth(rules, dice):
    """The best split in which every die scores; 0 if there is none."""
    best = _combination(rules, dice)
    for part in _parts(dice) - {dice}:
        rest = tuple(sorted((Counter(dice) - Counter(part)).elements()))
        if (first := _combination(rules, part)) and (second := _worth(rules, rest)):
            best = max(best, first + second)
    return best


def _value(rules, dice, rolled):
    if rules.combinations == "full-throw" and rolled < rules.dice:
        alone = [_combination(rules, (die,)) for die in dice]
        return sum(alone) if all(alone) else 0
    return _worth(rules, dice)


def has_single(rules, kept, rolled):
    """Whether a best split of the kept dice holds a single 1 or 5."""
    for place, die in enumerate(kept):
        rest, single = kept[:place] + kept[place + 1 :], _combination(rules, (die,))
        others = _value(rules, rest, rolled) if rest else 0
        if single and (others or not rest) and single + others == _value(rules, kept, rolled):
            return True
    return False


def may_press(rules, score, scores):
    """As far as the scores go: the presser's, and everybody's."""
    if rules.press_unopened == "own":
        return rules.press and score > 0
    return rules.press and (min(scores) > 0 or rules.press_unopened)


def wins_at_once(rules, roll):
    return any(tuple(roll) == (face,) * rules.dice for face in rules.instant_win)


def throw(rules, faces, dice):
    """The roll that counts, given a way to throw so many dice."""
    if dice > 1:
        return faces(dice)
    tries = faces(rules.last_die_tries)
    return next(((face,) for face in tries if keeps(rules, [face])), tries[-1:])


def may_bank_after(rules, total, kept, rolled):
    """Leaving aside the opening, hot dice and the target."""
    single = not rules.bank_needs_single or has_single(rules, kept, rolled)
    return total >= rules.min_bank and single and total % (rules.bank_step or 1) == 0


@functools.lru_cache(maxsize=20_000)
def _keeps(rules, roll):
    found = {part: points for part in _parts(roll) if (points := _value(rules, part, len(roll)))}
    if not found and len(roll) == rules.dice and rules.nothing:
        return {roll: rules.nothing}
    if rules.keep == "all":
        return {a: n for a, n in found.items() if not any(Counter(a) < Counter(b) for b in found)}
    return found


def keeps(rules, roll):
    """The points of each legal keep, by its sorted dice."""
    return _keeps(rules, tuple(sorted(roll)))


def most_points(options, rolled):
    """`keep=most`: most points, then most dice to roll."""
    return min(options, key=lambda dice: (-options[dice], -(rolled - len(dice) or 9), dice))


def play_turn(rules, next_roll, wants_to_bank):
    """An opened player's fresh turn with `keep=most`: the points banked, or None for a farkle."""
    total, dice = 0, rules.dice
    while options := keeps(rules, throw(rules, next_roll, dice)):
        kept = most_points(options, dice)
        total += options[kept]
        may_bank, dice = may_bank_after(rules, total, kept, dice), dice - len(kept)
        if dice == 0:
            if rules.hot_dice == "off" or total < rules.hot_dice_from:
                return total if may_bank else 0
            dice, may_bank = rules.dice, may_bank and rules.hot_dice != "forced"
        if may_bank and wants_to_bank(total, dice):
            return total
    return None
