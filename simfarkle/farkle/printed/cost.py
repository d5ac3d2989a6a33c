"""What following the Farkle card costs, exactly: in points a turn, and in wins where it can."""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.digits import enough_digits
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.policies.card import (
    CARD_VERSION,
    card_plan,
    game_to_solve,
    solving_work,
)
from simfarkle.farkle.policies.plans import make_plan
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.wins.values import solved_table


class Cost(NamedTuple):
    mean: float
    best_mean: float
    win_share: float | None
    """Against `max-wins`, each starting half the games. None where that is not solved."""
    stand_in: dict[str, int]
    """The keys changed in the simpler game that `win_share` is for, where it is for one."""


def card_cost(rules: Rules) -> Cost:
    table, game = card_plan(rules).table, game_to_solve(rules)

    def measure() -> Arrays:
        from simfarkle.farkle.play.exact.match import exact_wins
        from simfarkle.farkle.policies.max_wins import MaxWins

        wins: tuple[float, ...] = ()
        if game is not None:
            with contextlib.suppress(SimfarkleError):
                wins = exact_wins(table, MaxWins(), game).wins
        return {"mean": np.array([make_plan(table, rules).outcome.mean]), "wins": np.array(wins)}

    stored = solved_table("farkle-card-cost", rules, measure, card=CARD_VERSION, policy=table.name)
    means = float(stored["mean"][0]), solve_turn(rules).expected
    if game is None or not len(stored["wins"]):
        return Cost(*means, None, {})
    changed = {key: value for key, value in game if value != getattr(rules, key)}
    return Cost(*means, float(stored["wins"].mean()), changed)


def cost_in_words(rules: Rules, cost: Cost) -> str:
    before = ", before penalties" * has_streak_penalty(rules)
    spec = enough_digits(",.0f", (cost.mean, cost.best_mean))
    best = f"the most possible is {cost.best_mean:{spec}}"
    points = f"averages {cost.mean:{spec}} points{before}; {best}"
    if cost.win_share is None:
        unknown = "These rules are too large to solve, so the cost in wins is not known."
        if game_to_solve(rules) is None and solving_work(rules) < math.inf:
            unknown = "The cost in wins takes long to solve for these rules, so it is left out."
        return f"A turn by this card {points}. Both are exact. {unknown}"
    against, share = "Against", format(cost.win_share, enough_digits(".1%", (cost.win_share, 0.5)))
    if cost.stand_in:
        shorter = f" to {cost.stand_in['target']:,}" if "target" in cost.stand_in else ""
        kinder = " with no penalty for farkles" * has_streak_penalty(rules)
        against = (
            f"These rules take too long to solve, so the advice rests on a game{shorter}{kinder}. "
            "There, against"
        )
    return (
        f"{against} one perfect opponent, this card wins {share} of games, where "
        f"perfect play would win half. A fresh turn {points}. All are exact."
    )
