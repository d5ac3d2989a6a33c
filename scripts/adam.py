"""The optimiser with which the networks are fitted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MEAN_STEPS, _SQUARE_STEPS = 10, 300
"""How far back the running means of each gradient, and of its square, reach."""


class Adam:
    """Changes the arrays in place."""

    def __init__(self, arrays: Sequence[NDArray[Any]]) -> None:
        self._arrays = arrays
        self._steps = 0
        self._ends = np.cumsum([array.size for array in arrays])
        self._mean, self._square = np.zeros((2, self._ends[-1]), arrays[0].dtype)

    def step(self, gradients: Sequence[NDArray[Any]], rate: float) -> None:
        gradient = np.concatenate(gradients, axis=None)
        self._steps += 1
        self._mean += (gradient - self._mean) / min(self._steps, _MEAN_STEPS)
        self._square += (gradient * gradient - self._square) / min(self._steps, _SQUARE_STEPS)
        move = rate * self._mean / (np.sqrt(self._square) + 1e-8)
        for array, end in zip(self._arrays, self._ends, strict=True):
            array -= move[end - array.size : end].reshape(array.shape)
