"""What a roll offers: its keeps, and their points."""

import functools
import itertools
from dataclasses import dataclass

from simfarkle.farkle.keys import DICE, Faces, combinations
from simfarkle.farkle.rules import Rules


@dataclass(frozen=True, slots=True)
class Keep:
    """Dice that may be set aside from a roll."""

    dice: tuple[int, ...]
    points: int
    dice_left: int
    """0 on hot dice."""


@functools.lru_cache(maxsize=64)
def _best_splits(rules: Rules) -> dict[Faces, int]:
    """The points of every set of dice that splits wholly into combinations."""
    parts = combinations(rules)
    best = dict(parts)
    for size in range(1, DICE):
        for dice in [dice for dice in best if len(dice) == size]:
            for part, points in parts.items():
                if size + len(part) <= DICE:
                    both = tuple(sorted(dice + part))
                    best[both] = max(best.get(both, 0), best[dice] + points)
    return best


def _subsets(dice: Faces) -> set[Faces]:
    return {part for size in range(len(dice)) for part in itertools.combinations(dice, size + 1)}


def keeps_of(rules: Rules, roll: Faces) -> tuple[Keep, ...]:
    """The keeps of a sorted roll, by most points, then most dice to roll. A farkle has none."""
    splits = _best_splits(rules)
    kept = _subsets(roll) & splits.keys()
    if not kept and len(roll) == DICE and rules.nothing:
        return (Keep(roll, rules.nothing, 0),)
    if rules.keep == "all":
        kept -= {part for dice in kept for part in _subsets(dice) - {dice}}
    order = sorted(kept, key=lambda dice: (-splits[dice], len(dice) % len(roll), dice))
    return tuple(Keep(dice, splits[dice], len(roll) - len(dice)) for dice in order)
