"""Best play over whole games, exactly."""

import numpy as np

from simfarkle.core.inputs.parsing import parse_choice
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column
from simfarkle.yahtzee.model.outcome import Outcome, stored_outcome
from simfarkle.yahtzee.model.tables import game_tables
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
    rules, chart = Rules.load(rules), parse_chart(chart)

    def build() -> Outcome:
        from simfarkle.yahtzee.play.exact import follow
        from simfarkle.yahtzee.policies.players import OptimalPlayer

        return follow(OptimalPlayer(rules), distribution=True)

    expected = optimum(rules)
    return outcome_result(
        rules, "Best play", expected, stored_outcome("optimal", rules, True, build), chart
    )


def parse_chart(chart: str) -> str:
    return parse_choice(chart, "chart", list(_CHARTS))


def outcome_result(
    rules: Rules, name: str, expected: float, outcome: Outcome, chart: str
) -> Result:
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
