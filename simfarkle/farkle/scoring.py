"""What a roll offers: its keeps, and their points."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from simfarkle.farkle.keys import FACES, JOKER, Faces, Keys, points_by_face, set_points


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
    return {dice: points for dice, points in (((1,), rules.one), ((5,), rules.five)) if points}


def combinations(rules: Keys) -> dict[Faces, int]:
    """Everything that scores and that the game has dice enough for, with its points."""
    found = {FACES: rules.straight, FACES[:5]: rules.low_straight, FACES[1:]: rules.high_straight}
    for count in range(3, 7):
        for face, points in zip(FACES, set_points(rules, count), strict=True):
            found[(face,) * count] = points
    shapes = {
        (2, 2, 2): rules.three_pairs,
        (4, 2): rules.four_and_pair,
        (3, 3): rules.two_triplets,
        (3, 2): rules.full_house,
    }
    for counts, value in shapes.items():
        by_face = points_by_face(rules, value)
        for faces in itertools.permutations(FACES, len(counts)):
            dice = [face for face, count in zip(faces, counts, strict=True) for _ in range(count)]
            found[tuple(sorted(dice))] = by_face[faces[0] - 1]
    return singles(rules) | {dice: n for dice, n in found.items() if n and len(dice) <= rules.dice}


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
