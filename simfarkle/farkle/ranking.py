"""Every legal move of a position, best first, with what it is worth. No words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from simfarkle.core.report.estimates import Paired
from simfarkle.core.report.results import best_first
from simfarkle.farkle.model.graph import OPENED, WIN
from simfarkle.farkle.model.position import Move, Position, legal_moves
from simfarkle.farkle.turn.backward import TurnValues
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.wins.values import best_turn, best_values

if TYPE_CHECKING:
    from simfarkle.core.run.runner import Run

ROLLOUTS = 100_000


class Ranking(NamedTuple):
    moves: list[Move]
    values: list[float]
    """Expected points; or, where the position has a standing, chances of winning."""
    farkle: float = 0.0
    """What a farkle is worth, where the values are exact."""
    run: Run | None = None
    """Where they are estimates: the rollouts, and the moves' shares of the wins in them."""
    shares: Paired | None = None


def rank(position: Position, rollouts: int | None = None, **how: Any) -> Ranking:
    """Exact for points and for two players. For more, `how` says how to run the rollouts."""
    rules, total, standing = position.rules, position.total, position.standing
    moves = legal_moves(position)
    if moves and moves[0].action == WIN:
        return Ranking(moves, [1.0])
    turns: list[TurnValues]
    if standing is None:
        turns = [solve_turn(rules, position.stage == OPENED, position.farkle_cost, total)] * len(
            moves
        )
        farkle = -position.farkle_cost
    elif len(standing.scores) == 2:
        best_values(rules, how.get("workers"))
        turn = best_turn(rules, standing, total, total)
        turns, farkle = [turn] * len(moves), float(turn.farkle)
        if position.roll is None:  # a tie goes to the fresh start, as with `max-wins`
            moves, turns = moves[::-1], [best_turn(rules, standing), turn]
    else:
        return _by_rollouts(position, moves, rollouts or ROLLOUTS, how)
    values = [turn.edge(*move[1:]) for turn, move in zip(turns, moves, strict=True)]
    if standing:
        values = [min(max(value, 0.0), 1.0) for value in values]
    order = best_first(values)
    return Ranking([moves[n] for n in order], [values[n] for n in order], farkle)


def _by_rollouts(
    position: Position, moves: list[Move], trials: int, how: dict[str, Any]
) -> Ranking:
    from simfarkle.farkle.play.arena import FirstSeat
    from simfarkle.farkle.play.rollouts import play_out

    if not moves:
        return Ranking([], [])
    run = play_out(position, moves, trials, **how)
    order = FirstSeat.shares(run).ranking()
    shares = FirstSeat.shares(run).among(order)
    values = [shares.estimate(place).mean for place in range(len(moves))]
    return Ranking([moves[n] for n in order], values, run=run, shares=shares)
