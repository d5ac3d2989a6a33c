"""The turn graph of a table whose players have dice of their own: theirs, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.graph import TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.rules import Rules

MOST_CLASSES = 350_000
"""Eight loadouts of six unlike dice have under 200,000."""


class OwnDice(NamedTuple):
    graph: TurnGraph
    first_column: int = 0
    """Where its phases start in each stage of the table's graph, and then its classes."""
    first_class: int = 0


def table_graph(
    rules: Rules, pools: Sequence[Pool], opened: bool = False
) -> tuple[TurnGraph, dict[Pool, OwnDice]]:
    """With weighted dice, it is for its arrays alone. Unlike dice are never pressed."""
    if not pools:
        return turn_graph(rules, opened), {FAIR: OwnDice(turn_graph(rules, opened))}
    own, width, classes = dict[Pool, OwnDice](), 0, 0
    for pool in dict.fromkeys(pools):
        own[pool] = OwnDice(graph := turn_graph(rules, opened, pool), width, classes)
        width, classes = width + graph.edges.stage_phases, classes + graph.edges.stage_classes
        if classes > MOST_CLASSES:
            raise SimfarkleError(
                f"These loadouts have over {MOST_CLASSES:,} kinds of roll between them, which is "
                "the limit. Play fewer at a time."
            )
    phases, by_class, by_keep = [], [], []
    for stage in range(len(graph.phases) // graph.edges.stage_phases):
        for graph, first_column, first_class in own.values():
            edges = graph.edges
            part = edges.phases[edges.phases["stage"] == stage]
            rolled = slice(part["first_class"][0], part["stop_class"][-1])
            kept = slice(edges.keep_start[rolled.start], edges.keep_start[rolled.stop])
            part["twin"] += first_column
            for field in ("first_class", "stop_class"):
                part[field] += stage * classes + first_class - rolled.start
            stages, twins = np.divmod(edges.keep_phase[kept], edges.stage_phases)
            phases.append(part)
            by_class.append(
                [each[rolled] for each in (edges.class_chance, edges.class_wins, graph.keep_counts)]
            )
            by_keep.append([edges.keep_gain[kept], stages * width + first_column + twins])
    joined = np.concatenate(phases, dtype=edges.phases.dtype)
    joined["first_roll"] = joined["first_class"]
    joined["rolls"] = joined["stop_class"] - joined["first_class"]
    chances, wins, counts = map(np.concatenate, zip(*by_class, strict=True))
    gains, keep_phases = map(np.concatenate, zip(*by_keep, strict=True))
    edges = edges._replace(
        phases=joined,
        sampler=edges.sampler[:0],
        class_chance=chances,
        class_wins=wins,
        keep_start=np.append(0, np.cumsum(counts)),
        keep_gain=gains,
        keep_phase=keep_phases,
        stage_phases=width,
        stage_classes=classes,
        unopened=width * bool(edges.unopened),
    )
    return TurnGraph(rules, graph.step, graph.gate, (), edges), own
