"""Best play over a whole game or from a card between turns, and everybody's chance of winning."""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_choice, reads_switches
from simfarkle.core.report.estimates import Z95, with_margin
from simfarkle.core.report.phrases import chance_digits, enough_digits
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.api import charts
from simfarkle.yahtzee.api.positions import (
    chance_in_words,
    is_certain,
    method_note,
    position_in_words,
    zero_notes,
)
from simfarkle.yahtzee.boxes import Boxes
from simfarkle.yahtzee.model.endgames import Endgame, TooLargeError
from simfarkle.yahtzee.model.state import (
    Rivals,
    Scorecard,
    Standing,
    open_boxes,
    parse_scorecard,
    parse_table,
)
from simfarkle.yahtzee.model.tables import empty_card, game_tables, row_of
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.value.chances import standard_error, table_chances
from simfarkle.yahtzee.value.points import Outcome, best_values, stored_outcome

_CHARTS = {
    "distribution": charts.draw_distribution,
    "boxes": charts.draw_boxes,
    "zeros": charts.draw_zeros,
}


def chances_result(rules: Rules, own: Scorecard, table: Sequence[Standing]) -> Result:
    game, (method, _, wins) = game_tables(rules), table_chances(rules, table)
    rows = [
        Row(
            player=f"Rival {seat}" if seat else "You",
            score=each.score,
            open=list(open_boxes(rules, each.card)),
            expected=float(best_values(rules)[row_of(game, each.card, each.upper)]),
            win=win,
        )
        for seat, (each, win) in enumerate(zip(table, wins, strict=True))
    ]
    win, exact = wins[0], method == "exact"
    spec = chance_digits(enough_digits(".2%", wins), win) if exact else ".2%"
    verdict = f"Your chance to win is {chance_in_words(win, spec, method)}."
    if exact and (is_certain(win) or not win):
        verdict = "With best play, you are certain to win." if win else "No play can win or tie."
    return Result(
        rules=rules,
        title=f"Your turn; {position_in_words(rules, own, table)}",
        rows=rows,
        columns=[
            Column("player"),
            Column("score", format=","),
            Column("open", "Open boxes", lambda row: str(len(row.open))),
            Column("expected", "Points to come", ",.2f"),
            Column("win", "Chance to win", spec),
        ],
        headline={
            "objective": "win",
            "expected": rows[0].expected,
            "win": win,
            "wins": wins,
            "method": method,
            "se": standard_error(method, win),
        },
        notes=[
            *zero_notes(rules, own.card, table[1:]),
            "The points to come are those of play for points.",
            method_note(method, win),
        ],
        verdict=verdict,
        chart=functools.partial(charts.draw_chances, spec),
    )


@reads_switches
def solve(
    rules: RulesLike = None,
    *,
    chart: str = "distribution",
    open: Boxes | None = None,
    filled: Boxes | None = None,
    upper: Count | None = None,
    has_yahtzee: bool = False,
    score: Count | None = None,
    rivals: Rivals | None = None,
) -> Result:
    """Best play's exact results, for a whole game or for what a card has still to come.

    `chart` picks what is drawn: distribution, boxes or zeros. With your `score` and your `rivals`,
    starting with the next to move, it gives everybody's chance of winning as your turn begins.
    """
    rules, chart = Rules.load(rules), parse_chart(chart)
    own, game = parse_scorecard(rules, open, filled, upper, has_yahtzee), game_tables(rules)
    if table := parse_table(rules, own, score, rivals):
        if chart != "distribution":
            raise SimfarkleError(
                "Against rivals, the chart is of their chances. Leave out --chart."
            )
        return chances_result(rules, own, table)
    expected = float(best_values(rules)[row_of(game, own.card, own.upper)])
    build = functools.partial(_best_outcome, rules, own.card, own.upper)
    if own.card != empty_card(game):
        return outcome_result(rules, "Best play", expected, build(), chart, own)
    outcome = stored_outcome("optimal", rules, True, build)
    return outcome_result(rules, "Best play", expected, outcome, chart)


def _best_outcome(rules: Rules, card: int, upper: int) -> Outcome:
    from simfarkle.yahtzee.engine.exact import follow
    from simfarkle.yahtzee.policies.players import OptimalPlayer

    game = game_tables(rules)
    if game.is_large:
        with contextlib.suppress(TooLargeError):
            end = Endgame(rules, [card], "solve")
            outcome = _best_outcome(end.rules, int(end.cards(card)), upper)
            fills = end.widened(outcome.fills.swapaxes(0, 1)).swapaxes(0, 1)
            earlier_rounds = np.zeros((game.boxes - len(fills), *fills.shape[1:]))
            return replace(outcome, fills=np.concatenate([earlier_rounds, fills]))
    return follow(OptimalPlayer(rules), distribution=True, start=row_of(game, card, upper))


def parse_chart(chart: str) -> str:
    return parse_choice(chart, "chart", list(_CHARTS))


def outcome_result(
    rules: Rules,
    name: str,
    expected: float | None,
    outcome: Outcome,
    chart: str,
    start: Scorecard | None = None,
) -> Result:
    """Of a whole game, or of the points to come from the card `start`.

    `expected` is the exact mean, where that is known apart from the outcome.
    """
    game, chances = game_tables(rules), outcome.fills[:, :, 0]
    in_box = game.fill_box[:, None] == np.arange(game.boxes)
    means = (chances.sum(axis=0) * game.fill_points) @ in_box
    zeros = (chances * (game.fill_points == 0)) @ in_box
    squares, games = (chances.sum(axis=0) * game.fill_points**2) @ in_box, int(outcome.games[0])
    errors = np.sqrt(np.maximum(squares - means**2, 0) / games) if games else 0 * means
    mean, se = (outcome.mean, outcome.se) if expected is None else (expected, 0.0)
    bonus_rate, further_yahtzees = outcome.fills[:, :, 1:].sum(axis=(0, 1)).tolist()
    boxes = open_boxes(rules, start.card) if start else rules.boxes
    unit = "more points from here" if start else "points a game"
    notes = zero_notes(rules, start.card) if start else []
    if game.threshold and (bonus_rate or not start):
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
    if games:
        exact = "" if se else " The mean of the whole game is exact."
        notes.append(f"So large a card is simulated: {games:,} games, with 95% intervals.{exact}")
    return Result(
        rules=rules,
        title=f"{name}, box by box{'' if games else ', exactly'}"
        + (f"; {position_in_words(rules, start, [])}" if start else ""),
        rows=[
            Row(box=box, mean=own, zero_rate=rate, **({"se": error} if games else {}))
            for box, own, rate, error in zip(
                rules.boxes,
                means.tolist(),
                zeros.sum(axis=0).tolist(),
                errors.tolist(),
                strict=True,
            )
            if box in boxes
        ],
        columns=[
            Column("box"),
            Column("mean", format=with_margin("mean", "se", ",.2f") if games else ",.2f"),
            Column("zero_rate", "Zeros", ".1%" if games else ".2%"),
        ],
        headline={
            "objective": "points",
            "expected": mean,
            "sd": outcome.sd,
            "median": outcome.median,
            "bonus_rate": bonus_rate,
            "yahtzee_bonuses": further_yahtzees,
            "distribution": outcome.distribution.tolist() or None,
            "zeros_by_round": {box: zeros[:, rules.boxes.index(box)].tolist() for box in boxes},
            "method": "estimate" if se else "exact",
            "se": se,
            "games": games,
        },
        notes=notes,
        verdict=f"{name} averages {mean:,.2f}{f' ± {Z95 * se:.2f}' * bool(se)} {unit}.",
        chart=_CHARTS[chart],
    )
