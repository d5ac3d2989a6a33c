"""Two optimisers: a local search for the cards' whole numbers, and Adam for the networks."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints

Direction = TypeVar("Direction")
_NOISE = 1e-9

_MEAN_STEPS, _SQUARE_STEPS = 10, 300
"""How far back the running means of each gradient, and of its square, reach."""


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


class Adam:
    """Changes the arrays in place."""

    def __init__(self, arrays: Sequence[NDArray[Any]]) -> None:
        self._arrays = arrays
        self._steps = 0
        self._ends = np.cumsum([array.size for array in arrays])
        self._mean, self._square = np.zeros((2, self._ends[-1]))

    def step(self, gradients: Sequence[NDArray[Any]], rate: float) -> None:
        gradient = np.concatenate(gradients, axis=None)
        self._steps += 1
        self._mean += (gradient - self._mean) / min(self._steps, _MEAN_STEPS)
        self._square += (gradient * gradient - self._square) / min(self._steps, _SQUARE_STEPS)
        move = rate * self._mean / (np.sqrt(self._square) + 1e-8)
        for array, end in zip(self._arrays, self._ends, strict=True):
            array -= move[end - array.size : end].reshape(array.shape)
