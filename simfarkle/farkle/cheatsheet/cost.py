"""What following the Farkle card costs: in points a turn, and in wins where that can be told."""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.estimates import Z95
from simfarkle.core.report.phrases import enough_digits, number_word
from simfarkle.core.run.cache import Arrays
from simfarkle.farkle.keys import has_streak_penalty
from simfarkle.farkle.policies.card import Card
from simfarkle.farkle.policies.card_plan import (
    CardPlan,
    card_key,
    card_plan,
    game_to_solve,
    solving_work,
)
from simfarkle.farkle.policies.tabulation import card_mean
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.two.values import solved_table

GAMES, _USUAL_ROUNDS = 200_000, 50


class Cost(NamedTuple):
    mean: float
    best_mean: float
    win_share: float | None
    """With everybody starting equally often. None where that is not known."""
    stand_in: dict[str, int]
    """The keys changed in the simpler game that `win_share` is for, where it is for one."""
    win_margin: float | None = None
    """Half of its 95% interval: 0 where it is exact."""
    against: str | None = None
    """The policy in every other seat."""


def card_cost(rules: Rules, players: int) -> Cost:
    is_exact = players == 2 and not rules.rounds
    game = game_to_solve(rules) if is_exact else rules

    def measure() -> Arrays:
        wins: tuple[float, ...] = ()
        if game is not None:
            with contextlib.suppress(SimfarkleError):
                wins = _exact_share(game) if is_exact else _played_share(game, players)
        return {"mean": np.array([card_mean(rules, players)]), "wins": np.array(wins)}

    card_plan(rules, players)  # first, so that its progress is not shown as part of the match's
    stored = solved_table("farkle-card-cost", rules, measure, games=GAMES, **card_key(players))
    means = float(stored["mean"][0]), solve_turn(rules).expected
    if game is None or not len(stored["wins"]):
        return Cost(*means, None, {})
    changed = {key: value for key, value in game if value != getattr(rules, key)}
    share, margin = stored["wins"].tolist()
    return Cost(*means, share, changed, margin, "max-wins" if is_exact else "max-points")


def _exact_share(rules: Rules) -> tuple[float, float]:
    from simfarkle.farkle.exact_match.match import exact_wins
    from simfarkle.farkle.policies.to_win import MaxWins

    return float(np.mean(exact_wins(Card(), MaxWins(), rules).wins)), 0.0


def _played_share(rules: Rules, players: int) -> tuple[float, float]:
    from simfarkle.farkle.api.tournaments import tournament

    field = ["card", *["max-points"] * (players - 1)]
    own = tournament(field, rules, games=_games(rules), seed=1).rows[0]
    return own.win_share, Z95 * own.se


def _games(rules: Rules) -> int:
    """Fewer where they are very long."""
    rounds = rules.rounds or rules.target / max(solve_turn(rules).expected, 1)
    return max(GAMES // 10 ** math.ceil(math.log10(max(rounds / _USUAL_ROUNDS, 1))), 200)


def _turn_in_words(rules: Rules, plan: CardPlan, cost: Cost) -> str:
    """`cost.mean` is for a turn far from the target, in which some tables never bank."""
    spec = enough_digits(",.0f", (cost.mean, cost.best_mean))
    before = ", before penalties" * has_streak_penalty(rules)
    if all(total is None for total in plan.bank_at):
        best = f"one for points alone would average {cost.best_mean:{spec}}"
        return f"goes all out for the target; {best}{before}"
    best = f"the most possible is {cost.best_mean:{spec}}"
    return f"averages {cost.mean:{spec}} points{before}; {best}"


def cost_in_words(rules: Rules, plan: CardPlan, cost: Cost) -> str:
    players, points = plan.players, _turn_in_words(rules, plan, cost)
    if cost.win_share is None:
        unknown = "These rules are too large to solve, so the cost in wins is not known."
        if players == 2 and game_to_solve(rules) is None and solving_work(rules) < math.inf:
            unknown = "The cost in wins takes long to solve for these rules, so it is left out."
        return f"A turn by this card {points}. Both are exact. {unknown}"
    if cost.against == "max-points":
        rivals = f"{number_word(players - 1)} players who go" if players > 2 else "one who goes"
        return (
            f"Against {rivals} for the most points, this card "
            f"wins {cost.win_share:.1%} ± {cost.win_margin:.1%} of {_games(rules):,} simulated "
            f"games; a fair share is {1 / players:.1%}. A fresh turn {points}."
        )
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
