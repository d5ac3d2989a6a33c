"""Every legal move of a position, best first, with what it is worth. No words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.estimates import Paired
from simfarkle.core.report.results import best_first
from simfarkle.farkle.model.graph import OPENED, WIN
from simfarkle.farkle.model.loadouts import first_pool, pools_of
from simfarkle.farkle.model.position import Move, Position, banks_enough, legal_moves
from simfarkle.farkle.model.state import state_of
from simfarkle.farkle.turn.points import solve_needing
from simfarkle.farkle.value.alone import Alone
from simfarkle.farkle.value.methods import AUTO, value_function_at
from simfarkle.farkle.value.value_function import Accuracy

if TYPE_CHECKING:
    from simfarkle.core.run.runner import Run
    from simfarkle.farkle.policies.base import Policy

ROLLOUTS = 100_000


class Ranking(NamedTuple):
    moves: list[Move]
    values: list[float]
    """Expected points; or, where the position has a standing, chances of winning.

    Alone, they are the turns to play, or under `rounds` the points to come.
    """
    farkle: float = 0.0
    """What a farkle is worth, where the values are solved."""
    accuracy: Accuracy = Accuracy()
    run: Run | None = None
    """Where they are simulated: the rollouts, and the moves' shares of the wins in them."""
    shares: Paired | None = None


def rank(position: Position, method: str = AUTO, workers: Count | None = None) -> Ranking:
    """With the turn solved: for points, or against everybody's chances after it."""
    rules, total, standing = position.rules, position.total, position.standing
    moves, accuracy = legal_moves(position), Accuracy()
    if moves and moves[0].action == WIN:
        return Ranking(moves, [1.0])  # alone, the one turn that it takes
    if standing is None:
        opened, pool = position.stage == OPENED, first_pool(position.loadouts)
        points = solve_needing(rules, opened, position.farkle_cost, total, pool, position.cap)
        values, farkle = [points.edge(*move[1:]) for move in moves], -position.farkle_cost
    else:
        state, pools = state_of(rules, standing), pools_of(position.loadouts)
        chances = value_function_at(rules, state, total, method, workers, pools, everybody=False)
        turn, accuracy = chances.turn(state, total, total), chances.accuracy
        turns, farkle = [turn] * len(moves), float(turn.farkle)
        if position.roll is None:  # a tie goes to the fresh start, as with `max-wins`
            moves, turns = moves[::-1], [chances.turn(state), turn]
        values = [turn.edge(*move[1:]) for turn, move in zip(turns, moves, strict=True)]
        if isinstance(chances, Alone):
            order = best_first(values)
            figures = [chances.figure(values[n], state) for n in order]
            return Ranking([moves[n] for n in order], figures, chances.figure(farkle, state))
        values = [min(max(value, 0.0), 1.0) for value in values]
    # A roll that cannot farkle may tie with a bank that wins.
    order = sorted(best_first(values), key=lambda n: not banks_enough(position, moves[n]))
    return Ranking([moves[n] for n in order], [values[n] for n in order], farkle, accuracy)


def rank_by_rollouts(
    position: Position, rivals: Sequence[Policy], trials: int, **how: Any
) -> Ranking:
    from simfarkle.farkle.engine.arena import FirstSeat
    from simfarkle.farkle.engine.rollouts import play_out

    moves = legal_moves(position)
    if not moves or moves[0].action == WIN:
        return Ranking(moves, [1.0] * len(moves))
    run = play_out(position, moves, rivals, trials, **how)
    order = FirstSeat.shares(run).ranking()
    shares = FirstSeat.shares(run).among(order)
    values = [shares.estimate(place).mean for place in range(len(moves))]
    return Ranking([moves[n] for n in order], values, run=run, shares=shares)
