"""The keep rules of built-in policies, in bulk: `[level before the keep, class]`, as places."""

import functools

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.farkle.model.graph import BANK, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import TIE, solve_turn

_KEEPS_AT_ONCE = 2**20


@functools.lru_cache(maxsize=8)
def best_keeps(rules: Rules, opened: bool, levels: int, pool: Pool = FAIR) -> Ints:
    """The first of those that are worth the most points."""
    solution = solve_turn(rules, opened, total=levels * turn_graph(rules).step, pool=pool)
    graph, keep_start = solution.graph, solution.graph.edges.keep_start
    places = np.arange(len(graph.keep_class)) - keep_start[graph.keep_class]
    starts, keeps = keep_start[graph.scoring], np.zeros((levels, len(graph.keeps)), np.uint8)
    rolled, at_once = (
        np.searchsorted(graph.scoring, graph.keep_class),
        -(-_KEEPS_AT_ONCE // len(places)),
    )
    for first in range(0, levels, at_once):
        block = np.arange(first, min(first + at_once, levels))[:, None]
        values = solution.after.take(block * len(graph.phases) + graph.lands)
        best = np.maximum.reduceat(values, starts, axis=1)
        good = values >= best[:, rolled] - TIE
        keeps[block, graph.scoring] = np.minimum.reduceat(
            np.where(good, places, len(places)), starts, axis=1
        )
    keeps.flags.writeable = False
    return keeps


@functools.lru_cache(maxsize=8)
def _fewest_dice(graph: TurnGraph) -> Ints:
    """By class: the best of the keeps with the fewest dice, unless the most is hot dice."""
    left = graph.phases["dice"][graph.edges.keep_phase] % graph.dice
    starts, places = graph.edges.keep_start[graph.scoring], np.zeros(len(graph.keeps), np.uint8)
    fewest = np.lexsort((-left, graph.keep_class))[starts]
    places[graph.scoring] = (fewest - starts) * (left[starts] > 0)
    return places


def most_lands(graph: TurnGraph, levels: int) -> Ints:
    """`[level, class]`: where the keep with the most points leads, as in `graph.lands`."""
    most = graph.lands.take(graph.edges.keep_start[:-1], mode="clip")  # a farkle's is never used
    return np.arange(levels)[:, None] * len(graph.phases) + most


def simple_keeps(graph: TurnGraph, actions: Ints) -> Ints:
    """The most points if a player with these `[level, phase]` would bank them; else few dice."""
    lands, which = np.unique(most_lands(graph, 1)[0], return_inverse=True)
    levels = np.arange(len(actions) - graph.longest)[:, None] * len(graph.phases)
    return np.asarray(
        _fewest_dice(graph) * (actions.take(levels + lands) != BANK).take(which, axis=1)
    )


def first_legal_keeps(graph: TurnGraph, spare: Ints) -> tuple[Ints, Bools]:
    """`[..., class]`, with so many levels to spare: the place of the first keep that fits, or of
    the last if none does; and whether that keep lands."""
    gains, starts = graph.edges.keep_gain, graph.edges.keep_start[:-1]
    room = np.arange(graph.longest + 2)[:, None]
    places = np.zeros((len(room), len(starts)), np.int64)
    places[:, graph.scoring] = np.add.reduceat(gains > room, starts[graph.scoring], 1, np.int64)
    places = np.minimum(places, np.maximum(graph.keep_counts - 1, 0))
    lands, rows = gains.take(starts + places, mode="clip") == room, np.clip(spare, 0, len(room) - 1)
    return places.astype(np.uint8)[rows], lands[rows]
