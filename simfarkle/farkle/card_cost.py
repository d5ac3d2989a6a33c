"""What following the Farkle card costs, exactly: in points a turn, and in wins where it can."""

import contextlib
from typing import NamedTuple

import numpy as np

from simfarkle.core.cache import Arrays
from simfarkle.core.errors import SimfarkleError
from simfarkle.farkle.card_plan import card_plan, card_table, solvable_game
from simfarkle.farkle.plans import make_plan
from simfarkle.farkle.rules import Rules, has_streak_penalty
from simfarkle.farkle.turn import solve_turn


class Cost(NamedTuple):
    mean: float
    best_mean: float
    win_share: float | None
    """Against `max-wins`, each starting half the games. None where that cannot be solved."""
    solved_target: int | None
    """The target of the game that `win_share` is for: lower where a shorter game stands in."""


def card_cost(rules: Rules) -> Cost:
    table, game = card_plan(rules).table, solvable_game(rules)

    def measure() -> Arrays:
        from simfarkle.farkle.duel_exact import exact_wins
        from simfarkle.farkle.max_wins import MaxWins

        wins: tuple[float, ...] = ()
        if game is not None:
            with contextlib.suppress(SimfarkleError):
                wins = exact_wins(table, MaxWins(), game).wins
        return {"mean": np.array([make_plan(table, rules).mean]), "wins": np.array(wins)}

    stored = card_table("farkle-card-cost", rules, measure, table.name)
    means = float(stored["mean"][0]), solve_turn(rules).expected
    if game is None or not len(stored["wins"]):
        return Cost(*means, None, None)
    return Cost(*means, float(stored["wins"].mean()), game.target)


def cost_in_words(rules: Rules, cost: Cost) -> str:
    before = ", before penalties" * has_streak_penalty(rules)
    points = f"averages {cost.mean:,.0f} points{before}; the most possible is {cost.best_mean:,.0f}"
    if cost.win_share is None:
        return (
            f"A turn by this card {points}. Both are exact. These rules are too large to solve "
            "for two players, so the cost in wins is not known."
        )
    game = "Against one perfect opponent"
    if cost.solved_target != rules.target:
        game = (
            f"A game to {rules.target:,} is too large to solve, so this card rests on one to "
            f"{cost.solved_target:,}. There, against one perfect opponent"
        )
    return (
        f"{game}, this card wins {cost.win_share:.1%} of games, where perfect play would win half. "
        f"A fresh turn {points}. All are exact."
    )
