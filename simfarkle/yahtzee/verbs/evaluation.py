"""Whole games, exactly: the optimum, and any policy that a scorecard fixes."""

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import parse_choice
from simfarkle.core.policies.base import policy_name
from simfarkle.core.report.results import Column, Result
from simfarkle.yahtzee.model.tables import game_tables
from simfarkle.yahtzee.play.exact import NotExactError, Outcome, built_in_outcome, follow
from simfarkle.yahtzee.policies.built_in import own_methods
from simfarkle.yahtzee.policies.text import PolicyLike, one_policy
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.solver.points import optimum
from simfarkle.yahtzee.verbs import charts

_CHARTS = {
    "distribution": charts.draw_distribution,
    "boxes": charts.draw_boxes,
    "zeros": charts.draw_zeros,
}


def solve(rules: RulesLike = None, *, chart: str = "distribution") -> Result:
    """Best play's exact results. `chart` picks what is drawn: distribution, boxes or zeros."""
    rules, chart = Rules.load(rules), parse_choice(chart, "chart", list(_CHARTS))
    expected = optimum(rules)
    outcome = built_in_outcome("optimal", rules, distribution=True)
    return _result(rules, "Best play", expected, outcome, chart)


def evaluate(policy: PolicyLike, rules: RulesLike = None, *, chart: str = "distribution") -> Result:
    """What `solve` gives, for another policy."""
    rules, chart = Rules.load(rules), parse_choice(chart, "chart", list(_CHARTS))
    policy = one_policy(policy)
    try:
        if policy._kind.startswith("target") and len(own_methods(policy)) < 2:
            raise NotExactError("depends on the score so far")
        if own_methods(policy):
            from simfarkle.yahtzee.policies.seating import seat_players

            outcome = follow(seat_players([policy], rules)[0], distribution=True)
        else:
            outcome = built_in_outcome(policy._kind, rules, distribution=True)
    except NotExactError as reason:
        raise SimfarkleError(
            f"{policy_name(policy)} has no exact results: it {reason}. Simulate it with compare."
        ) from None
    return _result(rules, policy_name(policy), outcome.mean, outcome, chart)


def _result(rules: Rules, name: str, expected: float, outcome: Outcome, chart: str) -> Result:
    game, chances = game_tables(rules), outcome.fills[:, :, 0]
    in_box = game.fill_box[:, None] == np.arange(game.boxes)
    means = (chances.sum(axis=0) * game.fill_points) @ in_box
    zeros = (chances * (game.fill_points == 0)) @ in_box
    bonus_rate, further_yahtzees = outcome.fills[:, :, 1:].sum(axis=(0, 1)).tolist()
    notes = []
    if game.threshold:
        notes.append(
            f"The upper bonus comes in {bonus_rate:.2%} of games, "
            f"and adds {bonus_rate * rules.upper_bonus:,.2f}."
        )
    if further_yahtzees:
        notes.append(f"Yahtzee bonuses add {further_yahtzees * rules.yahtzee_bonus:,.2f}.")
    spread = f"The standard deviation is {outcome.sd:,.2f}"
    if outcome.median is None:
        notes.append(f"{spread}. With points this large, the distribution does not fit in memory.")
    else:
        notes.append(f"{spread}, and the median {outcome.median:,}.")
    return Result(
        rules=rules,
        title=f"{name}, box by box, exactly",
        rows=[
            {"box": box, "mean": float(mean), "zero_rate": float(rate)}
            for box, mean, rate in zip(rules.boxes, means, zeros.sum(axis=0), strict=True)
        ],
        columns=[Column("box"), Column("mean", format=",.2f"), Column("zero_rate", "Zeros", ".2%")],
        headline={
            "objective": "points",
            "expected": expected,
            "sd": outcome.sd,
            "median": outcome.median,
            "bonus_rate": bonus_rate,
            "yahtzee_bonuses": further_yahtzees,
            "distribution": outcome.distribution.tolist() or None,
            "zeros_by_round": dict(zip(rules.boxes, zeros.T.tolist(), strict=True)),
        },
        notes=notes,
        verdict=f"{name} averages {expected:,.2f} points a game.",
        chart=_CHARTS[chart],
    )
