"""The vectorised roller behind each dice game's `roll`."""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.dice import every_roll
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.run.seeds import resolve_seed, seed_key
from simfarkle.core.run.streams import first_outcomes

_BLOCK = 2**16


def roll_dice(count: Count, dice: int, seed: Count | None) -> Ints:
    """`count` rolls, one in each row. Row N is the first roll of trial N under the same seed."""
    count = parse_count(count, "count", 0, limits.ARRAY_ROWS)
    key, every = seed_key(resolve_seed(seed)), every_roll(dice)
    try:
        rolls, numbers = np.empty((count, dice), every.dtype), np.empty(_BLOCK, np.intp)
    except MemoryError:
        raise SimfarkleError(
            f"{count:,} rolls need {count * dice / 1e9:.1f} GB, and there is not that much memory. "
            "Ask for fewer."
        ) from None
    for first in range(0, count, _BLOCK):
        block = rolls[first : first + _BLOCK]
        first_outcomes(key, 6**dice, first, numbers[: len(block)])
        every.take(numbers[: len(block)], axis=0, out=block, mode="clip")  # "raise" would buffer
    return rolls
