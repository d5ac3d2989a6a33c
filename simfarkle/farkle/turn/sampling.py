"""From random bits to a phase's roll."""

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.parts import part
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below_many
from simfarkle.farkle.model.graph import Phase

CHOICE_DRAWS = 1 << 23
"""A random policy's choices come from the far half of a turn's draws."""


@part
def roll_number(phase: Phase, bits: Bits) -> int:
    return below_many(bits, phase["rolls"])


@part
def roll_class(phase: Phase, sampler: Ints, bits: Bits) -> int:
    # An unsigned index spares Numba's test for a negative one.
    rolled: int = sampler[np.uint64(phase["first_roll"] + roll_number(phase, bits))]
    return rolled


def dice_of(phases: NDArray[np.void]) -> NDArray[np.void]:
    """All that `roll_class` reads of them, packed close for the fastest loops."""
    fields = ["first_roll", "rolls"]
    return phases[fields].astype([(field, phases.dtype[field]) for field in fields])
