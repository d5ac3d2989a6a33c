"""The kernel side of `estimates.Paired`."""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.jit.kernels import kernel


@kernel
def add_moments(values: Ints, count: int, sums: Ints, products: Ints) -> None:
    """Add the first `count` trials of `values[quantity, trial]` to the sums and products."""
    for index in range(len(values)):
        own = values[index]
        total = np.int64(0)
        for trial in range(count):
            total += own[trial]
        sums[index] += total
        for against in range(index + 1):
            other = values[against]
            total = np.int64(0)
            for trial in range(count):
                total += np.int64(own[trial]) * np.int64(other[trial])
            products[index, against] += total
