"""A decision that a player faces, and its legal moves."""

from typing import NamedTuple

from simfarkle.farkle.keys import Faces
from simfarkle.farkle.model.game import house_of, room_at
from simfarkle.farkle.model.graph import BANK, FREE, NEVER, ROLL, WIN, action_within, turn_graph
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, keeps_of, wins_at_once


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


def room_of(position: Position) -> int:
    """The highest level that a keep may reach. With no scores, the target is taken as far off."""
    if position.standing is None:
        return NEVER
    house = house_of(position.rules, len(position.standing.scores))
    return int(room_at(house, position.standing.scores[0] // house.unit))


def legal_moves(position: Position) -> list[Move]:
    """More points first, and banking before rolling; a press before a fresh start."""
    graph, stage = turn_graph(position.rules), position.stage
    if position.roll is None:
        offered = Move(None, ROLL, position.total // graph.step, graph.phase(position.dice, stage))
        return [offered, Move(None, ROLL, 0, graph.phase(graph.dice, stage))]
    if position.standing and wins_at_once(position.rules, position.roll):
        return [Move(Keep(position.roll, 0, 0), WIN, position.total // graph.step, 0)]
    moves, room = [], room_of(position)
    for keep in keeps_of(position.rules, position.roll):
        level, phase = (position.total + keep.points) // graph.step, graph.phase_after(stage, keep)
        if level > room:
            continue
        forced = int(action_within(graph.phases[phase], level, room))
        actions = (BANK, ROLL) if forced == FREE else (forced,)
        moves += [Move(keep, action, level, phase) for action in actions]
    return moves
