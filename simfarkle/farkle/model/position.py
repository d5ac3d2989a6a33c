"""A decision that a player faces, and its legal moves."""

from typing import NamedTuple

from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.graph import BANK, FREE, ROLL, forced_action, turn_graph
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, keeps_of


class Position(NamedTuple):
    rules: Rules
    total: int
    """Before the roll; or on offer."""
    dice: int
    roll: Faces | None
    """Sorted. None where the question is whether to press."""
    stage: int
    standing: Standing | None = None
    """Without it, the aim is points."""
    farkle_cost: float = 0.0
    """In points, beyond the turn total."""


class Move(NamedTuple):
    keep: Keep | None
    """None for a press, or at level 0 for a fresh start."""
    action: int
    level: int
    phase: int
    """In which the action is taken."""


def legal_moves(position: Position) -> list[Move]:
    """More points first, and banking before rolling; a press before a fresh start."""
    graph, stage = turn_graph(position.rules), position.stage
    if position.roll is None:
        offered = Move(None, ROLL, position.total // graph.step, graph.phase(position.dice, stage))
        return [offered, Move(None, ROLL, 0, graph.phase(graph.dice, stage))]
    moves = []
    for keep in keeps_of(position.rules, position.roll):
        level, phase = (position.total + keep.points) // graph.step, graph.phase_after(stage, keep)
        forced = int(forced_action(graph.phases[phase], level))
        actions = (BANK, ROLL) if forced == FREE else (forced,)
        moves += [Move(keep, action, level, phase) for action in actions]
    return moves
