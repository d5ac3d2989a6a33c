"""What a roll offers: its keeps, and their points."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from simfarkle.core.inputs.patterns import showing
from simfarkle.farkle.keys import FACES, JOKER, PATTERNS, Faces, Keys, points_by_face


@dataclass(frozen=True, slots=True)
class Keep:
    """Dice that may be set aside from a roll."""

    dice: tuple[int, ...]
    """A joker is a 7."""
    points: int
    dice_left: int
    """0 on hot dice."""


@dataclass(frozen=True, slots=True)
class KeepOfKinds(Keep):
    """Of weighted dice, where keeps of the same faces can leave different dice."""

    hand: int
    """The number of the hand that it leaves."""


def hand_left(keep: Keep) -> int:
    """Its number in the turn graph, which for fair dice is how many are left."""
    return keep.hand if isinstance(keep, KeepOfKinds) else keep.dice_left


def singles(rules: Keys) -> dict[Faces, int]:
    return {dice: points for dice, points in combinations(rules).items() if len(dice) == 1}


@functools.lru_cache(maxsize=64)
def combinations(rules: Keys) -> dict[Faces, int]:
    """Everything that scores and that the game has dice enough for, with its points."""
    built_in = ((pattern, getattr(rules, key)) for key, pattern in PATTERNS.items())
    found: dict[Faces, int] = {}
    for pattern, value in (*built_in, *rules.extra):
        by_face = points_by_face(rules, value)
        for dice, face in showing(pattern).items() if len(pattern) <= rules.dice else ():
            found[dice] = max(found.get(dice, 0), by_face[face - 1])
    return {dice: points for dice, points in found.items() if points}


def splits(rules: Keys, rolled: int, jokers: bool = False) -> dict[Faces, int]:
    """The points of every set of dice that scores whole, when so many were rolled."""
    return _best_splits(rules, rules.combinations == "any-roll" or rolled == rules.dice, jokers)


def _with_jokers(parts: dict[Faces, int]) -> dict[Faces, int]:
    """A joker stands for any face in a combination that still holds a real die."""
    found: dict[Faces, int] = {}
    for dice, points in parts.items():
        for real in subsets(dice):
            wild = real + (JOKER,) * (len(dice) - len(real))
            found[wild] = max(found.get(wild, 0), points)
    return found


@functools.lru_cache(maxsize=64)
def _best_splits(rules: Keys, combines: bool, jokers: bool) -> dict[Faces, int]:
    parts = combinations(rules) if combines else singles(rules)
    parts = _with_jokers(parts) if jokers else parts
    best = dict(parts)
    for size in range(1, rules.dice):
        for dice in [dice for dice in best if len(dice) == size]:
            for part, points in parts.items():
                if size + len(part) <= rules.dice:
                    both = tuple(sorted(dice + part))
                    best[both] = max(best.get(both, 0), best[dice] + points)
    return best


@functools.cache
def subsets(dice: Faces) -> set[Faces]:
    return {part for size in range(len(dice)) for part in itertools.combinations(dice, size + 1)}


def keeps_of(rules: Keys, roll: Faces) -> tuple[Keep, ...]:
    """The keeps of a sorted roll, by most points, then most dice to roll. A farkle has none."""
    worth = splits(rules, len(roll), JOKER in roll)
    kept = subsets(roll) & worth.keys()
    if not kept and len(roll) == rules.dice and rules.nothing:
        return (Keep(roll, rules.nothing, 0),)
    if rules.keep == "all":
        kept -= {part for dice in kept for part in subsets(dice) - {dice}}
    order = sorted(kept, key=lambda dice: (-worth[dice], len(dice) % len(roll), dice))
    return tuple(Keep(dice, worth[dice], len(roll) - len(dice)) for dice in order)


def holds_single(rules: Keys, keep: Keep) -> bool:
    """Whether some best split of it has a single die."""
    worth = splits(rules, len(keep.dice) + keep.dice_left, JOKER in keep.dice)
    for (face,), points in singles(rules).items():
        if face in keep.dice:
            place = keep.dice.index(face)
            rest = keep.dice[:place] + keep.dice[place + 1 :]
            if not rest or worth.get(rest) == keep.points - points:
                return True
    return False


def wins_at_once(rules: Keys, roll: Faces) -> bool:
    return len(roll) == rules.dice and len(set(roll)) == 1 and roll[0] in rules.instant_win


def full_rolls(rules: Keys) -> Iterator[Faces]:
    return itertools.combinations_with_replacement(FACES, rules.dice)
