"""A policy's choices for a whole turn at once: the keep rules, and how the turn then ends."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.farkle.model.decisions import ANY_KEEP
from simfarkle.farkle.model.graph import BANK, FREE, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Choices
from simfarkle.farkle.turn.points import TIE, solve_turn

_KEEPS_AT_ONCE = 2**20

_BANKS, _ROLLS = np.array([0.5, 0, 1, 0]), np.array([0.5, 1, 0, 0])
"""By action. Where a choice is left `FREE`, a coin makes it."""

Fill = Callable[[int, int], None]
"""Writes the choices for a level and a phase, once a turn is known to get there."""


@functools.lru_cache(maxsize=8)
def best_keeps(rules: Rules, opened: bool, levels: int, pool: Pool = FAIR) -> Ints:
    """The first of those that are worth the most points."""
    solution = solve_turn(rules, opened, total=levels * turn_graph(rules).step, pool=pool)
    graph, keep_start = solution.graph, solution.graph.edges.keep_start
    places = np.arange(len(graph.keep_class)) - keep_start[graph.keep_class]
    starts, keeps = keep_start[graph.scoring], np.zeros((levels, len(graph.keeps)), np.uint8)
    rolled = np.searchsorted(graph.scoring, graph.keep_class)
    at_once = -(-_KEEPS_AT_ONCE // len(places))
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


@dataclass(frozen=True, eq=False)
class Outcome:
    points: Floats
    chances: Floats
    """Of scoring each of `points`; a farkle scores 0."""
    farkle_chance: float

    @property
    def mean(self) -> float:
        return float(self.chances @ self.points)

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.chances @ (self.points - self.mean) ** 2))


def forward(
    graph: TurnGraph, choices: Choices, fill_keeps: Fill | None, fill_action: Fill | None
) -> Outcome:
    """A turn that outruns `choices.keeps` counts as lost."""
    (keeps, actions), edges, levels = choices, graph.edges, len(choices.keeps)
    keep_rolled, keep_chance = (
        a[graph.keep_class] for a in (graph.class_phase, edges.class_chance)
    )
    made, any_keep = np.arange(len(keep_chance)), keeps[0, 0] == ANY_KEEP
    if any_keep:
        keep_chance = keep_chance / graph.keep_counts[graph.keep_class]

    arrived = np.zeros(actions.shape)  # the chance of having kept to [level, phase]
    chances, farkle_chance = np.zeros(len(actions)), 0.0
    rolling, farkles = np.eye(len(graph.phases))[0], graph.phases["farkle"]
    for level in range(levels):
        if level:
            if not arrived[level].any():
                continue
            if fill_action:
                for phase in np.flatnonzero(arrived[level] * (actions[level] == FREE)).tolist():
                    fill_action(level, phase)
            banks, rolls = _BANKS[actions[level]], _ROLLS[actions[level]]
            chances[level], rolling = arrived[level] @ banks, arrived[level] * rolls
            chances[0] += arrived[level] @ (1 - banks - rolls)
        if not rolling.any():
            continue
        farkle_chance += rolling @ farkles
        if fill_keeps:
            for phase in np.flatnonzero(rolling).tolist():
                fill_keeps(level, phase)
        if not any_keep:
            made = (edges.keep_start[:-1] + keeps[level])[graph.scoring]
        flow = rolling[keep_rolled[made]] * keep_chance[made]
        np.add.at(arrived.reshape(-1), level * len(rolling) + graph.lands[made], flow)

    chances[0] += farkle_chance + arrived[levels:].sum()
    possible = np.flatnonzero(chances)
    return Outcome(
        possible.astype(np.float64) * graph.step, chances[possible], float(farkle_chance)
    )
