"""Weighted dice as solvers see them: kinds and counts, with no names and no order of their own."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from simfarkle.farkle.keys import FACES, JOKER, Faces


class Die(NamedTuple):
    weights: tuple[int, ...]
    """In lowest terms, so that dice that roll alike are equal."""
    joker: bool = False
    """Whether its 1 is one."""

    @property
    def faces(self) -> Faces:
        return (JOKER, *FACES[1:]) if self.joker else FACES

    @property
    def chances(self) -> list[float]:
        return [weight / sum(self.weights) for weight in self.weights]


FAIR_DIE = Die((1,) * len(FACES))

Pool = tuple[tuple[Die, int], ...]
"""A player's kinds of dice with their counts, the best to roll first."""
FAIR: Pool = ()
"""Stands for as many fair dice as the rules have."""
Hand = tuple[int, ...]
"""The dice to roll, as a count for each kind of a pool."""


def die_of(weights: Sequence[Fraction], joker: bool) -> Die:
    scale = math.lcm(*(weight.denominator for weight in weights))
    whole = [int(weight * scale) for weight in weights]
    return Die(tuple(weight // math.gcd(*whole) for weight in whole), joker and whole[0] > 0)


def _merit(die: Die) -> tuple[Fraction, bool, Die]:
    """Roughly how good it is to roll. It only settles which die a simple policy sets aside."""
    return Fraction(die.weights[0] + die.weights[4], sum(die.weights)), die.joker, die


def pool_of(dice: Iterable[Die]) -> Pool:
    counts = Counter(dice)
    if set(counts) == {FAIR_DIE}:
        return FAIR
    return tuple((die, counts[die]) for die in sorted(counts, key=_merit, reverse=True))


@functools.lru_cache(maxsize=64)
def hands_of(counts: Hand) -> tuple[Hand, ...]:
    """All the dice, and then by size from one die up, with the better dice first."""
    full, *others, _ = itertools.product(*(range(count, -1, -1) for count in counts))
    return full, *sorted(others, key=sum)


def spelled_out(pool: Pool, dice: int) -> Pool:
    """With `FAIR` as a pool like any other."""
    return pool or ((FAIR_DIE, dice),)


def counts_of(pool: Pool, dice: int) -> Hand:
    return tuple(count for _, count in spelled_out(pool, dice))


def dice_argument(pools: Sequence[Pool]) -> dict[str, list[str]]:
    """What a stored table or checkpoint says of the players' dice: nothing, if all are fair."""
    texts = [
        ", ".join(
            f"{count} {'J' * die.joker}{':'.join(map(str, die.weights))}" for die, count in pool
        )
        for pool in pools
    ]
    return {"loadouts": [text or "fair" for text in texts]} if any(pools) else {}


def roll_count(pool: Pool) -> int:
    """How many rolls can be told apart, over all its hands."""
    return math.prod(math.comb(count + len(FACES), count) for _, count in pool)
