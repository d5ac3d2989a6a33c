"""The best keep of every class at one level, in NumPy, for graphs of many thousands of classes."""

import functools
from collections.abc import Callable

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.farkle.model.graph import TurnGraph

Weigh = Callable[[Floats], Floats]


def merged_classes(
    graph: TurnGraph, kept: Bools, lands: Ints
) -> tuple[Ints, Ints, Floats, Ints]:
    """Only these keeps are weighed, so classes that they leave alike are one. Returns each
    merged class's phase, count of keeps and chance; and where those keeps lead."""
    rolled, lands = graph.keep_class[kept], lands[kept]
    starts = np.flatnonzero(np.diff(rolled, prepend=-1))
    rolled, counts = rolled[starts], np.diff(starts, append=len(lands))
    phase = graph.class_phase[rolled]
    marks = np.add.reduceat(scrambled(lands), starts) + scrambled(~phase)
    _, first, which = np.unique(marks, return_index=True, return_inverse=True)
    chance = np.bincount(which, graph.edges.class_chance[rolled])
    starts, counts = starts[first], counts[first]
    places = np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)
    return phase[first], counts, chance, lands[places]


def scrambled(numbers: Ints) -> Ints:
    """64 bits for each, whose sums tell sets of numbers apart."""
    bits = (numbers.astype(np.uint64) + np.uint64(2**32)) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        bits = (bits ^ bits >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(bits ^ bits >> np.uint64(32))


@functools.lru_cache(maxsize=16)
def _padded(
    graph: TurnGraph, in_a_game: bool, fewest: int
) -> tuple[Ints, Floats, list[Ints]]:
    """Classes by their count of keeps, made up to a power of two: `[keep, class]` for each."""
    kept, lands = ~(graph.edges.class_wins & in_a_game)[graph.keep_class], graph.lands
    if fewest > 1:
        banked = graph.phases["dice"][graph.edges.keep_phase] < fewest
        kept &= ~banked | (np.diff(graph.keep_class, prepend=-1) > 0)
        lands = np.where(banked, graph.edges.keep_gain * len(graph.phases) + 1, lands)
    phase, counts, chance, lands = merged_classes(graph, kept, lands)
    starts, widths = np.cumsum(counts) - counts, np.ceil(np.log2(counts)).astype(int)
    groups = [np.flatnonzero(widths == width) for width in np.unique(widths)]
    blocks = [
        lands[starts[group] + np.minimum(np.arange(counts[group].max())[:, None], counts[group] - 1)]
        for group in groups
    ]
    order = np.concatenate(groups)
    return phase[order], chance[order], blocks


def weigher(
    graph: TurnGraph, in_a_game: bool = False, fewest: int = 1, stuck: float | None = None
) -> Weigh:
    """From the flattened `[gain, phase]` of what keeps lead to, it gives the sum by phase of each
    class's chance times its best. Where that is -∞, `stuck` takes its place.

    Hands of under `fewest` dice are taken to be banked, so that only the most points can be best.
    """
    phase, chance, blocks = _padded(graph, in_a_game, fewest)
    lands, best = np.concatenate(blocks, axis=None), np.empty(len(chance))
    values, phases = np.empty(len(lands)), len(graph.phases)
    bests = np.split(best, np.cumsum([block.shape[1] for block in blocks]))
    parts = np.split(values, np.cumsum([block.size for block in blocks]))
    groups = [(part.reshape(b.shape), out) for b, part, out in zip(blocks, parts, bests, strict=False)]

    def weigh(after: Floats) -> Floats:
        after.take(lands, out=values, mode="wrap")  # "raise" would buffer
        for group, out in groups:
            np.maximum.reduce(group, axis=0, out=out)
        if stuck is not None:
            best[best == -np.inf] = stuck
        return np.bincount(phase, np.multiply(best, chance, out=best), phases)  # type: ignore[return-value]

    return weigh
