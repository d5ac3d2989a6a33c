"""Tables for the charts that draw more numbers than anybody would read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.report.phrases import rounded_chance
from simfarkle.core.report.results import Result
from simfarkle.farkle.value.two.values import fresh_chances
from simfarkle.farkle.wording import dice_count
from simfarkle.yahtzee.wording import box_heading

_SCORES_SHOWN = 5
_SHARES = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)


class Grid(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def farkle_seats(result: Result) -> Grid:
    rows = [(str(seat), f"{win:.1%}") for seat, win in enumerate(result.wins, 1)]
    return Grid("Two perfect players", ("Seat", "Wins"), rows)


def farkle_chances(result: Result) -> Grid:
    scores, chances = fresh_chances(result.rules)
    opened = np.flatnonzero(scores >= 0)
    shown = opened[:: -(-len(opened) // _SCORES_SHOWN)]
    rows = [(f"{scores[own]:,}", *map(rounded_chance, chances[own, shown])) for own in shown]
    header = "Your score", *(f"Against {score:,}" for score in scores[shown])
    return Grid("Your chance of winning, just before your turn", header, rows)


def farkle_leads(result: Result) -> Grid:
    by_lead: dict[int, list[str]] = {}
    for row in result.rows:
        total = f"{row.bank_switches[0]:,}" if row.bank_switches else "never"
        by_lead.setdefault(row.lead, []).append(total)
    rows = [(f"{lead:+,}".replace("-", "−"), *totals) for lead, totals in by_lead.items()]
    header = "Your lead", *(dice_count(dice) for dice in range(1, len(rows[0])))
    return Grid("The lowest turn total to bank, by the dice to roll", header, rows)


def yahtzee_scores(result: Result) -> Grid:
    reached = np.cumsum(result.distribution[::-1])[::-1]
    scores = sorted({int(np.flatnonzero(reached >= share)[-1]) for share in _SHARES})
    rows = [(f"{score:,}", rounded_chance(reached[score])) for score in scores]
    return Grid("How often perfect play makes a score", ("At least", "Games"), rows)


def yahtzee_zeros(result: Result) -> Grid:
    rows = [
        (box_heading(box), *(f"{part.sum():.1%}" for part in np.array_split(chances, 3)))
        for box, chances in result.zeros_by_round.items()
    ]
    return Grid(
        "Games with a zero in each box, by thirds of the game",
        ("Box", "Early", "Middle", "Late"),
        rows,
    )


def trash_chances(result: Result) -> Grid:
    by_starter: dict[int, list[str]] = {}
    for row in result.rows:
        by_starter.setdefault(row.mover, []).append(f"{row.win:.1%}")
    header = "Starter's slots", *(f"Against {slots}" for slots in by_starter)
    rows = [(str(slots), *wins) for slots, wins in by_starter.items()]
    return Grid("The starter's chance of winning the hand", header, rows)
