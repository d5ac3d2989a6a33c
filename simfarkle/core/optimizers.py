"""A local search for the cards' whole numbers."""

import itertools
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from simfarkle.core.arrays import Ints

Direction = TypeVar("Direction")
_NOISE = 1e-9


def climb(
    takes: Callable[[Direction, int], bool], directions: Sequence[Direction], stride: int
) -> None:
    """Go down or up each direction while that gains; once none does, halve the stride.

    `takes(direction, change)` makes that move if it gains, and says whether it did.
    """
    while stride and directions:
        settled = 0
        for direction in itertools.cycle(directions):
            settled += 1
            for change in (-stride, stride):
                if takes(direction, change):
                    while takes(direction, change):
                        pass
                    settled = 1
                    break
            if settled == len(directions):
                break
        stride //= 2


def best_numbers(
    start: Ints, loss: Callable[[Ints], float], directions: Sequence[Ints], stride: int
) -> Ints:
    """Those that `climb` reaches. A direction says how far each number moves in one step."""
    numbers, least = np.asarray(start), loss(start)

    def takes(direction: Ints, change: int) -> bool:
        nonlocal numbers, least
        moved = numbers + change * direction
        if gains := (value := loss(moved)) < least - _NOISE:
            numbers, least = moved, value
        return gains

    climb(takes, directions, stride)
    return numbers
