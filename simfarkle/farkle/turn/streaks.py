"""What a farkle costs in the long run, when a streak of them loses points.

Let E(c) be the best expected turn when a farkle costs c, and g the best mean over many turns.
The streak's last farkle costs the penalty. Any earlier one costs what it takes from the next turn:

    c[s] = g − E(c[s + 1]),    and    g = E(c[0]).
"""

import functools

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.model.graph import NEVER
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn

_TOLERANCE = 1e-8
_MAX_ROUNDS = 60


@functools.lru_cache(maxsize=16)
def long_run(rules: Rules, pool: Pool = FAIR) -> tuple[float, tuple[float, ...]] | None:
    """The best mean a turn, and a farkle's cost by streak. None unless streaks cost points."""
    house = house_of(rules, 1)
    if not house.streak or house.penalty == NEVER:
        return None
    penalty = float(house.penalty * house.unit)

    def expected(cost: float) -> float:
        return solve_turn(rules, farkle_cost=cost, pool=pool).expected

    def surplus(mean: float) -> tuple[float, tuple[float, ...]]:
        costs = [penalty]
        for _ in range(house.streak - 1):
            costs.insert(0, mean - expected(costs[0]))
        return expected(costs[0]) - mean, tuple(costs)

    # The surplus is convex, piecewise linear and falls with a slope of at least one, so secants
    # reach its root in a few rounds.
    mean, slope = expected(0.0), -1.0
    gap, costs = surplus(mean)
    for _ in range(_MAX_ROUNDS):
        if abs(gap) < _TOLERANCE * max(1.0, abs(mean) / 1000):
            return mean, costs
        move = -gap / slope
        mean, before = mean + move, gap
        gap, costs = surplus(mean)
        slope = min((gap - before) / move, -1.0)
    raise SimfarkleError("The long-run mean did not converge. Try a smaller streak_penalty.")


def farkle_cost(rules: Rules, streak: int | None, pool: Pool = FAIR) -> float:
    """What the next farkle costs in points. With no streak given, penalties are ignored."""
    if streak is None or not house_of(rules, 1).streak:
        return 0.0
    solved = long_run(rules, pool)
    if solved is None:
        raise SimfarkleError(
            'With streak_penalty="all", the cost of a farkle depends on the score. '
            "Use advise or press with --scores, or leave out --farkles."
        )
    return solved[1][streak]
