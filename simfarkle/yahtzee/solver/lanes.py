"""Eight values are solved at once: one cache line of float64."""

from simfarkle.core.arrays import Floats
from simfarkle.core.compiled.lanes import aligned_rows, of_width

LANES = 8
load, store, spread = of_width(LANES)


def lane_rows(count: int) -> Floats:
    return aligned_rows(count, LANES)
