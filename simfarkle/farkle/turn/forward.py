"""How an opened player's fresh turn ends, exactly, by carrying each position's chance upwards."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.farkle.model.decisions import ANY_KEEP
from simfarkle.farkle.model.graph import FREE, TurnGraph
from simfarkle.farkle.turn.backward import Choices

_BANKS, _ROLLS = np.array([0.5, 0, 1, 0]), np.array([0.5, 1, 0, 0])
"""By action. Where a choice is left `FREE`, a coin makes it."""

Fill = Callable[[int, int], None]
"""Writes the choices for a level and a phase, once a turn is known to get there."""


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
