"""The vectorised roller behind each dice game's `roll`."""

import numpy as np

from simfarkle.core import limits
from simfarkle.core.arrays import Ints
from simfarkle.core.dice import every_roll
from simfarkle.core.parsing import Count, parse_count
from simfarkle.core.streams import first_outcomes, resolve_seed, seed_key


def roll_dice(count: Count, dice: int, seed: Count | None) -> Ints:
    """`count` rolls, one in each row. Row N is the first roll of trial N under the same seed."""
    numbers = np.empty(parse_count(count, "count", 0, limits.ARRAY_ROWS), np.uint16)
    first_outcomes(seed_key(resolve_seed(seed)), 6**dice, numbers)
    return every_roll(dice).take(numbers, axis=0)
