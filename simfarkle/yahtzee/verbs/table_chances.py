"""Everybody's chance of winning, between turns."""

import functools
from collections.abc import Sequence

from simfarkle.core.report.digits import chance_digits, enough_digits
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.model.scorecard import Scorecard, open_boxes
from simfarkle.yahtzee.model.standings import Standing
from simfarkle.yahtzee.model.tables import game_tables, row_of
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.solver.points import best_values
from simfarkle.yahtzee.solver.wins.chances import standard_error, table_chances
from simfarkle.yahtzee.verbs import charts
from simfarkle.yahtzee.verbs.positions import (
    chance_in_words,
    is_certain,
    method_note,
    position_in_words,
    zero_notes,
)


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
