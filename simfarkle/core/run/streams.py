"""Random numbers as a function of (seed, trial, draw).

The generator is SplitMix64 (Steele, Lea and Flood, 2014), whose k-th output needs no earlier one.
The seed picks a place in its cycle, and each trial owns the next stretch of about 2²⁴ draws. So
any worker can play any trial, and compared policies meet the same dice.
"""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.core.compiled.lanes import high_word
from simfarkle.core.run.seeds import Bits

_DRAWS_PER_TRIAL = 2**24 + 43
_FRACTION = np.uint64(2**64 - 2**16)
_DRAW_STEP = np.uint64(0x9E3779B97F4A7C15)
_TRIAL_STEP = np.uint64(int(_DRAW_STEP) * _DRAWS_PER_TRIAL % 2**64)


@inline
def trial_stream(key: Bits, trial: int) -> Bits:
    return np.uint64(key) + np.uint64(trial) * _TRIAL_STEP


@inline
def draw(stream: Bits, index: int) -> Bits:
    """64 random bits. They can also serve as a stream of their own, for a hand or a player."""
    bits = np.uint64(stream) + np.uint64(index) * _DRAW_STEP
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def below(bits: Bits, count: int) -> int:
    """One of `count` (at most 65,536) outcomes, each as likely as the next to within 2⁻⁴⁸.

    With 6ⁿ outcomes, this is a roll's number; fewer dice from the same bits are its first dice.
    """
    scaled = (np.uint64(bits) >> np.uint64(16)) * np.uint64(count)
    return np.int64(scaled >> np.uint64(48))  # type: ignore[return-value]


@inline
def below_many(bits: Bits, count: int) -> int:
    """The same outcome as `below`, for any count. Loops of it do not vectorise."""
    return np.int64(high_word(np.uint64(bits) & _FRACTION, np.uint64(count)))  # type: ignore[return-value]


@kernel
def first_outcomes(key: Bits, count: int, first: int, outcomes: Ints) -> None:
    """Fill `outcomes` with the first draw of each trial from `first` on, as one of `count`."""
    for index in range(len(outcomes)):
        outcomes[index] = below_many(draw(trial_stream(key, first + index), 0), count)
