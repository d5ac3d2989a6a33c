"""From random bits to a phase's roll."""

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.lanes import high_word
from simfarkle.core.compiled.parts import part
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import below_many
from simfarkle.farkle.model.graph import Phase, TurnGraph

CHOICE_DRAWS = 1 << 23
"""A random policy's choices come from the far half of a turn's draws."""
ALIAS = np.dtype([("below", np.uint32), ("classes", np.uint32, 2)])
NO_ALIASES = np.zeros(0, ALIAS)


@part
def roll_number(phase: Phase, bits: Bits) -> int:
    return below_many(bits, phase["rolls"])


@part
def roll_class(phase: Phase, sampler: Ints, bits: Bits) -> int:
    # An unsigned index spares Numba's test for a negative one.
    rolled: int = sampler[np.uint64(phase["first_roll"] + roll_number(phase, bits))]
    return rolled


def alias_table(graph: TurnGraph) -> NDArray[np.void]:
    """Walker's method, for weighted dice. A phase's classes are drawn equally often; each stands if
    32 further bits are `below` its own, and otherwise gives way to the other of its `classes`."""
    shares = (graph.edges.class_chance * graph.phases["rolls"][graph.class_phase]).tolist()
    others = list(range(len(shares)))
    for own in map(graph.classes, range(len(graph.phases))):
        short, over = ([n for n in own if (shares[n] < 1) == side] for side in (True, False))
        while short and over:
            others[filled := short.pop()] = over[-1]
            shares[over[-1]] -= 1 - shares[filled]
            if shares[over[-1]] < 1:
                short.append(over.pop())
    table = np.empty(len(shares), ALIAS)
    table["below"] = np.clip(np.round(np.multiply(shares, 2**32)), 0, 2**32 - 1)
    table["classes"] = np.column_stack([np.arange(len(shares)), others])
    return table


@part
def weighted_class(phase: Phase, aliases: NDArray[np.void], bits: Bits) -> int:
    rolls = np.uint64(phase["rolls"])
    drawn = aliases[np.uint64(phase["first_roll"]) + high_word(bits, rolls)]
    # An index, since a conditional would become a branch that is often mispredicted.
    rolled: int = drawn["classes"][np.uint64(bits * rolls >> np.uint64(32) >= drawn["below"])]
    return rolled


def packed_phases(phases: NDArray[np.void]) -> NDArray[np.void]:
    """All that `roll_class` reads of them, packed close for the fastest loops."""
    fields = ["first_roll", "rolls"]
    return phases[fields].astype([(field, phases.dtype[field]) for field in fields])
