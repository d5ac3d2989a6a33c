"""Short names for array types."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

as_int = cast(Callable[[Any], int], np.int64)
"""In a kernel: widen to a signed 64-bit integer, which is what `int` means there."""

Record = Any
"""One element of a structured array. Kernels pass it as a bare pointer, with no reference count."""


def remainders(numbers: Ints, divisor: int) -> Ints:
    """As `%`, which NumPy does several times slower than `//`."""
    return numbers - numbers // divisor * divisor
