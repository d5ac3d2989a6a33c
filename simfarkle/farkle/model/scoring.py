"""What a roll offers: its keeps and their points, as objects and as arrays."""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.dice import check_rolls, every_roll, roll_numbers
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.farkle.rules import Rules, RulesLike, set_points

Faces = tuple[int, ...]
FACES = (1, 2, 3, 4, 5, 6)


@dataclass(frozen=True, slots=True)
class Keep:
    """Dice that may be set aside from a roll."""

    dice: tuple[int, ...]
    points: int
    dice_left: int
    """0 on hot dice."""


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Rolls grouped into classes that offer the same keeps. Points are counted in `step`s.

    Classes are ordered by the number of dice, and each one's keeps by most points, then most
    dice to roll. A farkle is a class with no keeps.
    """

    step: int
    keeps: tuple[tuple[Keep, ...], ...]
    roll_class: Ints
    """The class of roll number r of n dice is at `6ⁿ + r`."""
    class_start: Ints
    """The classes of n dice run from `class_start[n]` up to `class_start[n + 1]`."""
    class_dice: Ints
    class_rolls: Ints
    class_chance: Floats
    keep_start: Ints
    """The keeps of class c run from `keep_start[c]` up to `keep_start[c + 1]`."""
    keep_class: Ints
    keep_gain: Ints
    keep_left: Ints
    scoring: Ints
    """The classes that are no farkle."""
    farkle_chance: Floats
    """By the number of dice."""

    @functools.cached_property
    def largest_gain(self) -> int:
        return int(self.keep_gain.max())

    def class_of(self, faces: Faces) -> int:
        return int(self.roll_class[6 ** len(faces) + int(roll_numbers(np.array([faces]))[0])])

    def levels(self, points: int) -> int:
        """The fewest steps that reach these points."""
        return -(-points // self.step)


def combinations(rules: Rules) -> dict[Faces, int]:
    """Every scoring combination, with its points."""
    found: dict[Faces, int] = {
        (1,): rules.one,
        (5,): rules.five,
        FACES: rules.straight,
        FACES[:5]: rules.low_straight,
        FACES[1:]: rules.high_straight,
    }
    for count in range(3, 7):
        for face, points in zip(FACES, set_points(rules, count), strict=True):
            found[(face,) * count] = points
    shapes = {
        (2, 2, 2): rules.three_pairs,
        (4, 2): rules.four_and_pair,
        (3, 3): rules.two_triplets,
        (3, 2): rules.full_house,
    }
    for counts, points in shapes.items():
        for faces in itertools.permutations(FACES, len(counts)):
            dice = [face for face, count in zip(faces, counts, strict=True) for _ in range(count)]
            found[tuple(sorted(dice))] = points
    return {dice: points for dice, points in found.items() if points}


def _best_splits(rules: Rules) -> dict[Faces, int]:
    """The points of every set of dice that splits wholly into combinations."""
    parts = combinations(rules)
    best = dict(parts)
    for size in range(1, 6):
        for dice in [dice for dice in best if len(dice) == size]:
            for part, points in parts.items():
                if size + len(part) <= 6:
                    both = tuple(sorted(dice + part))
                    best[both] = max(best.get(both, 0), best[dice] + points)
    return best


def _subsets(dice: Faces) -> set[Faces]:
    return {part for size in range(len(dice)) for part in itertools.combinations(dice, size + 1)}


def _keeps(roll: Faces, splits: dict[Faces, int], rules: Rules) -> tuple[Keep, ...]:
    kept = _subsets(roll) & splits.keys()
    if not kept and len(roll) == 6 and rules.nothing:
        return (Keep(roll, rules.nothing, 0),)
    if rules.keep == "all":
        kept -= {part for dice in kept for part in _subsets(dice) - {dice}}
    order = sorted(kept, key=lambda dice: (-splits[dice], len(dice) % len(roll), dice))
    return tuple(Keep(dice, splits[dice], len(roll) - len(dice)) for dice in order)


@functools.cache
def _distinct_rolls(dice: int) -> tuple[list[Faces], Ints]:
    """The rolls of n dice when order is ignored, and which of them each of the 6ⁿ is."""
    rolls = np.sort(every_roll(dice), axis=1)
    _, first, which = np.unique(roll_numbers(rolls), return_index=True, return_inverse=True)
    return [tuple(roll) for roll in rolls[first].tolist()], which


@functools.lru_cache(maxsize=64)
def score_table(rules: Rules) -> ScoreTable:
    splits = _best_splits(rules)
    classes: dict[tuple[int, tuple[Keep, ...]], int] = {}
    roll_class = np.zeros(2 * 6**6, np.uint16)
    for dice in FACES:
        rolls, which = _distinct_rolls(dice)
        keys = [(dice, _keeps(roll, splits, rules)) for roll in rolls]
        numbers = np.array([classes.setdefault(key, len(classes)) for key in keys])
        roll_class[6**dice : 2 * 6**dice] = numbers[which]

    keeps = tuple(offered for _, offered in classes)
    every_keep = [keep for offered in keeps for keep in offered]
    step = math.gcd(*(keep.points for keep in every_keep))
    class_dice = np.array([dice for dice, _ in classes])
    every_class = np.concatenate([roll_class[6**dice : 2 * 6**dice] for dice in FACES])
    class_rolls = np.bincount(every_class)
    class_chance = class_rolls / 6.0**class_dice
    sizes = np.array([len(offered) for offered in keeps])
    return ScoreTable(
        step=step,
        keeps=keeps,
        roll_class=roll_class,
        class_start=np.searchsorted(class_dice, range(8)),
        class_dice=class_dice,
        class_rolls=class_rolls,
        class_chance=class_chance,
        keep_start=np.concatenate([[0], np.cumsum(sizes)]),
        keep_class=np.repeat(np.arange(len(keeps)), sizes),
        keep_gain=np.array([keep.points // step for keep in every_keep]),
        keep_left=np.array([keep.dice_left for keep in every_keep]),
        scoring=np.flatnonzero(sizes),
        farkle_chance=np.bincount(class_dice, class_chance * (sizes == 0)).astype(np.float64),
    )


def roll(count: Count, dice: Count = 6, seed: Count | None = None) -> Ints:
    """`count` rolls of `dice` dice, as an array with a roll in each row."""
    from simfarkle.core.run.rolling import roll_dice

    return roll_dice(count, parse_count(dice, "dice", 1, 6), seed)


def score_many(rolls: ArrayLike, rules: RulesLike = None) -> Ints:
    """The points of the best keep in each row of `rolls`; 0 for a farkle."""
    checked = check_rolls(rolls, 1, 6)
    table = score_table(Rules.load(rules))
    best = np.array([keeps[0].points if keeps else 0 for keeps in table.keeps], np.int64)
    outcomes = 6 ** checked.shape[1]
    by_roll: Ints = best[table.roll_class[outcomes : 2 * outcomes]]
    return by_roll.take(roll_numbers(checked))
