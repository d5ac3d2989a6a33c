"""From random bits to the class of a roll, for any dice, by Walker's alias method."""

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.compiled.lanes import high_word
from simfarkle.core.compiled.parts import part
from simfarkle.core.run.seeds import Bits
from simfarkle.farkle.model.graph import Phase, TurnGraph

CHOICE_DRAWS = 1 << 23
"""A random policy's choices come from the far half of a turn's draws."""
ALIAS = np.dtype([("below", np.uint32), ("classes", np.uint32, 2)])


def alias_table(graph: TurnGraph) -> NDArray[np.void]:
    """A phase's classes are drawn equally often. Each stands if 32 further bits are `below` its
    own, and otherwise gives way to the other of its `classes`."""
    sizes = graph.phases["stop_class"] - graph.phases["first_class"]
    shares = (graph.edges.class_chance * sizes[graph.class_phase]).tolist()
    others = list(range(len(shares)))
    for own in map(graph.classes, range(len(graph.phases))):
        short = [rolled for rolled in own if shares[rolled] < 1]
        over = [rolled for rolled in own if shares[rolled] >= 1]
        while short and over:
            filled = short.pop()
            others[filled] = over[-1]
            shares[over[-1]] -= 1 - shares[filled]
            if shares[over[-1]] < 1:
                short.append(over.pop())
    table = np.empty(len(shares), ALIAS)
    table["below"] = np.clip(np.round(np.multiply(shares, 2**32)), 0, 2**32 - 1)
    table["classes"] = np.column_stack([np.arange(len(shares)), others])
    return table


@part
def roll_class(phase: Phase, aliases: NDArray[np.void], bits: Bits) -> int:
    first = np.uint64(phase["first_class"])
    count = np.uint64(phase["stop_class"]) - first
    drawn = aliases[first + high_word(bits, count)]
    # An index, since a conditional would become a branch that is often mispredicted.
    rolled: int = drawn["classes"][np.uint64(bits * count >> np.uint64(32) >= drawn["below"])]
    return rolled


def packed_phases(phases: NDArray[np.void]) -> NDArray[np.void]:
    """All that `roll_class` reads of them, packed close for the fastest loops."""
    fields = ["first_class", "stop_class"]
    return phases[fields].astype([(field, np.uint32) for field in fields])
