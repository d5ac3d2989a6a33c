"""The network of `strong`: one layer of rectified units, which values several endings at a time.

The loops over units vectorise only if their bounds are fixed and their output is an argument.
"""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.jit.parts import part
from simfarkle.golf.model.table import BY_RANK, Index

MOST_DOWN = 4
UNITS = 48
MOST_ENDINGS = BY_RANK

# The inputs. A name with a gap after it starts a run of them.
OWN_DOWN, BLIND_COLUMNS, PAIRS, TOTAL, BEST_HOPE, WORST_CARD, GIFT, GIFT_TURNS = 0, *range(5, 12)
HALF_SEEN, UNPAIRED = 12, 17
COUNT, SCORE, HOPE, PAIR_CHANCE, LOW_CARD = range(5)
OWN_INPUTS = 22
NEXT, PREVIOUS, NEAREST_OUT = 22, 28, 34
THEIR_SCORE, THEIR_HOPE = MOST_DOWN, MOST_DOWN + 1
MEAN_SCORE, MEAN_HOPE, MEAN_DOWN, SHARE, MEAN_CARD, TWOS, FINAL_TURN = range(40, 47)
MAY_FLIP, MUST_FLIP, CONSTANT = range(47, 50)
# These are zero unless the rules have a shorter opening, a flip as a turn or a penalty.
MORE_DOWN, RISK, RISK_NOW, FLIP_AS_TURN, PENALTY, THEIR_MORE_DOWN, INPUTS = range(50, 57)

NETWORK = np.dtype(
    [
        ("input_weights", np.float32, (INPUTS, UNITS)),
        ("output_weights", np.float32, UNITS),
        # Each input is shared by all endings or is each one's own, and is zero in the other place.
        ("shared_inputs", np.float32, INPUTS),
        ("own_inputs", np.float32, (MOST_ENDINGS, INPUTS)),
        # These come last: an output that lay among a loop's inputs would pass for an overlap.
        ("shared_units", np.float32, UNITS),
        ("own_units", np.float32, (MOST_ENDINGS, UNITS)),
    ],
    align=True,
)

_LANES = UNITS // 3
_Three = tuple[float, float, float]


@part
def feed_shared(network: Record, units: Record) -> None:
    for unit in range(UNITS):
        signal = np.float32(0)
        for index in range(OWN_INPUTS, INPUTS):
            signal += network.shared_inputs[index] * network.input_weights[index, unit]
        units[unit] = signal


@part
def _fed(network: Record, lane: int, signals: _Three, index: Index, signal: Any) -> _Three:
    """A lane's three units after one more input. Side by side, their sums overlap in time."""
    weights = network.input_weights[index]
    return (
        signals[0] + signal * weights[lane],
        signals[1] + signal * weights[lane + _LANES],
        signals[2] + signal * weights[lane + 2 * _LANES],
    )


@part
def feed_own(network: Record, inputs: Record, down: int, units: Record) -> None:
    """Each unit's part in the output, for an ending with these inputs and face-down cards."""
    shared, lit = network.shared_units, np.uint8(OWN_DOWN + min(down, MOST_DOWN))
    for lane in range(_LANES):
        signals = shared[lane], shared[lane + _LANES], shared[lane + 2 * _LANES]
        signals = _fed(network, lane, signals, lit, np.float32(1))
        # In runs short enough to be unrolled.
        for index in range(BLIND_COLUMNS, HALF_SEEN):
            signals = _fed(network, lane, signals, index, inputs[index])
        for index in range(HALF_SEEN, OWN_INPUTS):
            signals = _fed(network, lane, signals, index, inputs[index])
        for index in range(MORE_DOWN, FLIP_AS_TURN):
            signals = _fed(network, lane, signals, index, inputs[index])
        for third in range(3):
            unit = lane + third * _LANES
            units[unit] = max(signals[third], np.float32(0)) * network.output_weights[unit]


@part
def output(units: Record) -> np.float32:
    total = np.float32(0)
    for unit in range(0, UNITS, 4):
        total += (units[unit] + units[unit + 1]) + (units[unit + 2] + units[unit + 3])
    return total
