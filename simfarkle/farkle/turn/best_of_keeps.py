"""The best keep of every class at one level, in NumPy, for graphs of many thousands of classes."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.farkle.model.graph import TurnGraph

Weigh = Callable[[Floats], Floats]


class Merged(NamedTuple):
    """Classes of rolls that are alike in the keeps that are weighed."""

    phase: Ints
    chance: Floats
    lands: list[Ints]
    """`[keep, class]`, made up with repeats, for each run of classes with about as many keeps."""
    of_class: Ints
    """By the graph's class; -1 if none of its keeps is weighed."""


def merged_classes(graph: TurnGraph, kept: Bools, lands: Ints) -> Merged:
    """Both arrays are by keep: whether it is weighed, and where it is taken to lead."""
    rolled, lands = graph.keep_class[kept], lands[kept]
    starts = np.flatnonzero(np.diff(rolled, prepend=-1))
    rolled, counts = rolled[starts], np.diff(starts, append=len(lands))
    phase, widths = graph.class_phase[rolled], np.ceil(np.log2(counts)).astype(np.uint64)
    marks = np.add.reduceat(_scrambled(lands), starts) + _scrambled(~phase)
    marks = widths << np.uint64(60) | marks >> np.uint64(4)
    _, first, which = np.unique(marks, return_index=True, return_inverse=True)
    runs = np.split(first, np.flatnonzero(np.diff(widths[first])) + 1)
    blocks = [
        lands[starts[run] + np.minimum(np.arange(counts[run].max())[:, None], counts[run] - 1)]
        for run in runs
    ]
    of_class = np.full(len(graph.keeps), -1)
    of_class[rolled] = which
    chance = np.asarray(np.bincount(which, graph.edges.class_chance[rolled]), float)
    return Merged(phase[first], chance, blocks, of_class)


def _scrambled(numbers: Ints) -> Ints:
    """64 bits for each, whose sums tell sets of numbers apart."""
    bits = (numbers.astype(np.uint64) + np.uint64(2**32)) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        bits = (bits ^ bits >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(bits ^ bits >> np.uint64(32))


@functools.lru_cache(maxsize=16)
def _thinned(graph: TurnGraph, in_a_game: bool, fewest: int) -> Merged:
    kept, lands = ~(graph.edges.class_wins & in_a_game)[graph.keep_class], graph.lands
    if fewest > 1:
        banked = graph.phases["dice"][graph.edges.keep_phase] < fewest
        kept &= ~banked | (np.diff(graph.keep_class, prepend=-1) > 0)
        lands = np.where(banked, graph.edges.keep_gain * len(graph.phases) + 1, lands)
    return merged_classes(graph, kept, lands)


def weigher(
    graph: TurnGraph, in_a_game: bool = False, fewest: int = 1, stuck: float | None = None
) -> Weigh:
    """From the flattened `[gain, phase]` of what keeps lead to, it gives the sum by phase of each
    class's chance times its best. Where that is -∞, `stuck` takes its place.

    Hands of under `fewest` dice are taken to be banked, so that only the most points can be best.
    """
    phase, chance, blocks, _ = _thinned(graph, in_a_game, fewest)
    lands, best = np.concatenate(blocks, axis=None), np.empty(len(chance))
    values, phases = np.empty(len(lands)), len(graph.phases)
    bests = np.split(best, np.cumsum([block.shape[1] for block in blocks]))
    parts = np.split(values, np.cumsum([block.size for block in blocks]))
    groups = [
        (part.reshape(b.shape), out) for b, part, out in zip(blocks, parts, bests, strict=False)
    ]

    def weigh(after: Floats) -> Floats:
        after.take(lands, out=values, mode="clip")  # "raise" would buffer
        for group, out in groups:
            np.maximum.reduce(group, axis=0, out=out)
        if stuck is not None:
            best[best == -np.inf] = stuck
        return np.bincount(phase, np.multiply(best, chance, out=best), phases)  # type: ignore[return-value]

    return weigh
