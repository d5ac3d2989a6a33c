"""Moves valued by playing on from each, on the same dice, with `max-points` in the mover's seat."""

from collections.abc import Sequence
from typing import Any

from simfarkle.core.policies.base import job_arguments, unnamed
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.runner import Run, simulate
from simfarkle.farkle.model.graph import QUALIFIED
from simfarkle.farkle.model.loadouts import pools_of
from simfarkle.farkle.model.pools import dice_argument
from simfarkle.farkle.model.position import Move, Position
from simfarkle.farkle.play.arena import Arena, FirstSeat
from simfarkle.farkle.play.games import games_from
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.built_in import MaxPoints


def play_out(
    position: Position, moves: Sequence[Move], rivals: Sequence[Policy], trials: int, **how: Any
) -> Run:
    rules, total, dice, roll, stage, standing, *_ = position
    assert standing is not None
    starts = games_from(rules, len(moves), standing)
    starts.resumed[:] = [(move.action, move.level, move.phase) for move in moves]
    verb, asked = "press", dict[str, object](dice=dice, total=total)
    if roll is not None:
        verb, asked = (
            "advise",
            {"dice": list(roll), "total": total, "qualified": stage == QUALIFIED},
        )
    if standing.place:
        asked["seat"] = standing.place + 1
    field, scores, farkles = (
        list[Policy]([MaxPoints()]),
        list(standing.scores),
        list(standing.farkles),
    )
    if pools := pools_of(position.loadouts):
        asked |= {"dice": list(position.shown), **dice_argument(pools)}
        asked["loadout"] = str(position.loadouts[0])
    if pools or any(
        type(rival) is not MaxPoints or unnamed(rival) != "max-points" for rival in rivals
    ):
        field += rivals
        starts.policies[:] = range(len(scores))
    arena = Arena(rules, field, len(scores), pools=pools)
    play = FirstSeat(arena, starts, rotates=False)
    arguments = job_arguments(verb, rules, field, scores=scores, farkles=farkles, **asked)
    return simulate(
        Job(play, trials, "rollouts", arguments, -(-arena.least_chunk // len(moves))), **how
    )
