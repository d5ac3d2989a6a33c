"""The chance of winning at any table: one exact turn against what each card has still to come.

A final score of t wins, against rivals who end below it or level with it, a share of

    G(t) = integral from 0 to 1 of the product over rivals of (P(below t) + u * P(level)) du

since the integral of u^k is the 1 / (k + 1) of a tie with k others. A fill is worth the mean of G.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints, as_int
from simfarkle.core.compiled.jit import inline
from simfarkle.yahtzee.model.standings import Standing
from simfarkle.yahtzee.model.tables import (
    Game,
    bonus_for,
    card_after,
    game_tables,
    points_for,
    row_of,
)
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.solver.choosing import POINTS_FOR_CERTAINTY, write_pages
from simfarkle.yahtzee.solver.lanes import LANES
from simfarkle.yahtzee.solver.needs import most_to_come
from simfarkle.yahtzee.solver.pages import blank_pages, endings
from simfarkle.yahtzee.solver.points import best_values, fill_outcomes
from simfarkle.yahtzee.solver.turn import Scratch, is_open, lean_kernel, new_scratch
from simfarkle.yahtzee.solver.wins.prospects import SURE, Prospects, prospects_of, span_of


class _Field(NamedTuple):
    """Working space for G, out of `SURE`, from a score sure to lose to one sure to win."""

    nodes: Floats
    weights: Floats
    """Of a Gauss-Legendre rule, which is exact for so few rivals."""
    shares: Ints
    steps: Ints
    """From each share to the next."""


@functools.lru_cache(maxsize=16)
def _rule(rules: Rules, rivals: int) -> tuple[Floats, Floats, int]:
    nodes, weights = np.polynomial.legendre.leggauss(rivals // 2 + 1)
    return (nodes + 1) / 2, weights / 2, int(most_to_come(rules).max()) + 3


def _new_field(rules: Rules, rivals: int) -> _Field:
    nodes, weights, longest = _rule(rules, rivals)
    return _Field(nodes, weights, np.zeros(longest, np.uint16), np.zeros(longest, np.uint16))


def estimated_worths(rules: Rules, table: Sequence[Standing]) -> tuple[Floats, Floats]:
    """`[fill, player]`: everybody's chance after the mover's fill; and each fill's chance."""
    game, prospects = game_tables(rules), prospects_of(rules, [each.card for each in table])
    cards, uppers, scores = np.array(table).T
    rows, field = row_of(game, cards, uppers).astype(np.int64), _new_field(rules, len(table) - 1)
    page = winning_pages(rules, prospects, cards[:1], np.array([rows]), np.array([scores]))
    points, after = fill_outcomes(game, cards[:1], uppers[:1])
    worths = np.zeros((len(points), len(table)))
    for fill in np.flatnonzero(cards[0] >> game.fill_box & 1):
        rows[0], scores[0] = after[fill, 0], table[0].score + points[fill, 0]
        for seat in range(len(table)):
            worths[fill, seat] = _share(
                prospects, np.roll(rows, -seat), np.roll(scores, -seat), field
            )
    return worths, endings(game, page)[0]


def winning_pages(
    rules: Rules, prospects: Prospects, cards: Ints, rows: Ints, scores: Ints
) -> Ints:
    """A page for each game, from `[game, player]` with the mover first. Sorted cards go fastest."""
    game, field = game_tables(rules), _new_field(rules, rows.shape[1] - 1)
    pages, position = blank_pages(game, len(rows)), map(np.ascontiguousarray, (cards, rows, scores))
    cards, rows, scores = position
    _choose(
        game, prospects, best_values(rules), cards, rows, scores, field, new_scratch(game), pages
    )
    return pages


@lean_kernel
def _choose(
    game: Game,
    prospects: Prospects,
    values: Floats,
    cards: Ints,
    rows: Ints,
    scores: Ints,
    field: _Field,
    scratch: Scratch,
    pages: Ints,
) -> None:
    lane = 0
    for index in range(len(cards)):
        card, upper = cards[index], game.row_upper[rows[index, 0]]
        losing, length = _size_up(prospects, rows[index, 1:], scores[index, 1:], field)
        for fill in range(len(scratch.worth)):
            if is_open(game, card, fill):
                gain = game.fill_upper[fill]
                points = points_for(game, card, fill) + bonus_for(game, upper, gain)
                row = row_of(game, card_after(game, card, fill), upper + gain)
                share = _mean_share(
                    prospects, row, scores[index, 0] + points - losing, field, length
                )
                scratch.worth[fill, lane] = POINTS_FOR_CERTAINTY * share + points + values[row]
        lane += 1
        if lane == LANES or index + 1 == len(cards) or cards[index + 1] != card:
            write_pages(game, card, scratch, pages[index + 1 - lane : index + 1])
            lane = 0


@lean_kernel
def _share(prospects: Prospects, rows: Ints, scores: Ints, field: _Field) -> float:
    """The first player's."""
    losing, length = _size_up(prospects, rows[1:], scores[1:], field)
    return _mean_share(prospects, rows[0], scores[0] - losing, field, length)


@inline
def _at_most(prospects: Prospects, row: int, points: int) -> int:
    """The chance of no more than so many points."""
    low, start, width = span_of(prospects.spans, row)
    if points < low:
        return 0
    return SURE - as_int(prospects.above[start + points - low]) if points < low + width else SURE


@inline
def _size_up(prospects: Prospects, rows: Ints, scores: Ints, field: _Field) -> tuple[int, int]:
    """Fill in the field. Returns the highest score sure to lose, and the steps to a sure win."""
    losing = winning = -1
    for rival in range(len(rows)):
        low, _, width = span_of(prospects.spans, rows[rival])
        losing = max(losing, scores[rival] + low - 1)
        winning = max(winning, scores[rival] + low + width + 1)
    for step in range(winning - losing):
        share = 0.0
        for node in range(len(field.nodes)):
            product = field.weights[node] * SURE
            for rival in range(len(rows)):
                points = losing + step + 1 - scores[rival]
                below = _at_most(prospects, rows[rival], points - 1)
                level = _at_most(prospects, rows[rival], points) - below
                product *= (below + field.nodes[node] * level) * (1 / SURE)
            share += product
        field.shares[step + 1] = max(field.shares[step], int(share + 0.5))
        field.steps[step] = field.shares[step + 1] - field.shares[step]
    return losing, winning - losing


@inline
def _mean_share(prospects: Prospects, row: int, lead: int, field: _Field, length: int) -> float:
    """For a player on this row, who leads the highest score that is sure to lose by so much."""
    low, start, width = span_of(prospects.spans, row)
    lead += low
    total = SURE * as_int(field.shares[min(max(lead, 0), length)])
    for step in range(max(0, -lead), min(width, length - lead)):
        above = prospects.above[np.uint64(start + step)]
        total += as_int(above) * as_int(field.steps[np.uint64(lead + step)])
    return total / SURE**2
