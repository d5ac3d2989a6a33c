"""The chance of winning at any table: one exact turn against what each card has still to come.

Near the end a player knows what they need, so a card's last boxes are played for each number in
turn. Earlier ones are played for points:

    P(row scores over x) = sum over fills of P(fill) * P(next row scores over x - points)

Chances are whole numbers out of `SURE`, which keeps the table small and makes sums of them the same
on every machine.

A final score of t wins, against rivals who end below it or level with it, a share of

    G(t) = integral from 0 to 1 of the product over rivals of (P(below t) + u * P(level)) du

since the integral of u^k is the 1 / (k + 1) of a tie with k others. A fill is worth the mean of G.
"""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints, as_int
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.kernels import inline
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, remembered
from simfarkle.yahtzee.model.endgames import too_large
from simfarkle.yahtzee.model.state import Standing
from simfarkle.yahtzee.model.tables import (
    Game,
    bonus_for,
    card_after,
    count_open,
    game_tables,
    points_for,
    row_cards,
    row_of,
    rows_from,
)
from simfarkle.yahtzee.rules import Rules, cache_key
from simfarkle.yahtzee.value.needs import every_need, most_to_come
from simfarkle.yahtzee.value.pages import (
    CLOSED,
    POINTS_FOR_CERTAINTY,
    best_pages,
    blank_pages,
    endings,
    write_pages,
)
from simfarkle.yahtzee.value.points import best_values, fill_outcomes
from simfarkle.yahtzee.value.turn import LANES, Scratch, is_open, lean_kernel, new_scratch

SURE = 65_520
"""It fits 16 bits, and divides evenly among up to eight tied players."""
_AIMED_BOXES = 3
"""Against none, this takes a third off the estimate's error. More take longer, and gain little."""
_ON_THE_SPOT = 2_000
"""So many rows take a fraction of a second, and are not worth keeping."""
_PIECE = 4096


class Prospects(NamedTuple):
    spans: Ints
    """`[row]`: the points that it is sure of, where its chances start, and how many there are."""
    above: Ints
    """`[start + i]`: the chance of more than `low + i` points."""


def prospects_of(rules: Rules, cards: Iterable[int]) -> Prospects:
    """For these cards and those that follow them, at least."""
    wanted = np.any([rows_from(rules, card) for card in cards], axis=0)
    if wanted.sum() > _ON_THE_SPOT:
        return whole_prospects(rules)
    return Prospects(**solve_prospects(rules, wanted))


def whole_prospects(rules: Rules) -> Prospects:
    if game_tables(rules).is_large:
        raise too_large(rules, "to-win", " among all the players, in advise")

    def build() -> Arrays:
        _check_size(2 * _chances_to_hold(rules))
        return solve_prospects(rules, np.True_)

    return Prospects(**remembered("yahtzee-prospects", cache_key(rules), rules_label(rules), build))


def _chances_to_hold(rules: Rules) -> int:
    """A bound; or if that is too many, about how many, from one row of each card."""
    game, most = game_tables(rules), int(most_to_come(rules).sum())
    if 2 * most <= limits.TABLE_BYTES:
        return most
    settled = np.zeros(game.first_row[-1], bool)
    settled[game.first_row[:-1][np.diff(game.first_row) > 0]] = True
    widths = solve_prospects(rules, settled)["spans"][settled, 2]
    rows = np.diff(game.first_row)[np.diff(game.first_row) > 0]
    return int(rows @ widths + game.upper_bonus * (rows - 1).sum())


def solve_prospects(
    rules: Rules, wanted: Bools | np.bool_, aimed_boxes: int = _AIMED_BOXES
) -> Arrays:
    game, values, cards = game_tables(rules), best_values(rules), row_cards(game_tables(rules))
    left = count_open(game, cards) * wanted
    late, most = (left > 0) & (left <= aimed_boxes), most_to_come(rules)
    _check_size(8 * int(most[late].sum()))
    aimed, longest = every_need(rules, late), int(most.max()) + 1
    spans, used = np.zeros((len(cards), 3), np.int32), int(aimed.starts[-1])
    spans[:, 1], spans[:, 2] = aimed.starts[:-1], np.diff(aimed.starts)
    # Memory is not taken until it is written.
    room = min(limits.TABLE_BYTES // 2 + longest * _PIECE, longest * int((left > 0).sum()))
    above, work = np.empty(room, np.uint16), np.empty((2, longest + 1))
    above[:used] = np.rint(SURE * aimed.chances[:used])
    with progress("Solving what cards have to come", int((left > aimed_boxes).sum())) as advance:
        for count in range(aimed_boxes + 1, left.max() + 1):
            rows = np.flatnonzero(left == count)
            for piece in np.array_split(rows, len(rows) // _PIECE + 1):
                ends = endings(game, best_pages(game, cards[piece], piece, values))
                used = _mix(game, piece, cards[piece], ends, spans, above, used, work)
                _check_size(2 * used)
                advance(len(piece))
    spans.flags.writeable = above.flags.writeable = False
    return {"spans": spans, "above": above[:used]}


def _check_size(size: int) -> None:
    if size > limits.TABLE_BYTES:
        raise SimfarkleError(
            "With points this large, playing to win with so many boxes open needs a table of "
            f"over {limits.TABLE_BYTES / 2**30:g} GB. Ask later in the game, or lower the bonuses."
        )


@inline
def span_of(spans: Ints, row: int) -> tuple[int, int, int]:
    return as_int(spans[row, 0]), as_int(spans[row, 1]), as_int(spans[row, 2])


@lean_kernel
def _mix(
    game: Game,
    rows: Ints,
    cards: Ints,
    ends: Floats,
    spans: Ints,
    above: Ints,
    used: int,
    work: Floats,
) -> int:
    """Write these rows' chances from `above[used]` on, and return where they end."""
    sums, sure_of = work[0], work[1]
    for index in range(len(rows)):
        card, upper = cards[index], game.row_upper[rows[index]]
        for points in range(len(sums)):
            sums[points] = sure_of[points] = 0.0
        high = 0
        for fill in range(ends.shape[1]):
            chance = ends[index, fill]
            if chance:
                gain = game.fill_upper[fill]
                after = row_of(game, card_after(game, card, fill), upper + gain)
                least, start, width = span_of(spans, after)
                least += points_for(game, card, fill) + bonus_for(game, upper, gain)
                sure_of[least] += chance * SURE
                for step in range(width):
                    sums[np.uint64(least + step)] += chance * above[np.uint64(start + step)]
                high = max(high, least + width)
        low, sure = high, 0.0
        while low:
            sure += sure_of[low]
            sums[low - 1] += sure
            if sums[low - 1] >= SURE - 0.5:
                break
            low -= 1
        while high > low and sums[high - 1] < 0.5:
            high -= 1
        span = spans[rows[index]]
        span[0], span[1], span[2] = low, used, high - low
        for points in range(low, high):
            above[used] = int(sums[points] + 0.5)
            used += 1
    return used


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
            scratch.worth[fill, lane] = CLOSED
            if is_open(game, card, fill):
                gain = game.fill_upper[fill]
                points = points_for(game, card, fill) + bonus_for(game, upper, gain)
                row = row_of(game, card_after(game, card, fill), upper + gain)
                share = _mean_share(
                    prospects, row, scores[index, 0] + points - losing, field, length
                )
                scratch.worth[fill, lane] = POINTS_FOR_CERTAINTY * share + points + values[row]
        lane += 1
        if lane == LANES or index + 1 == len(cards):
            first = index + 1 - lane
            write_pages(game, cards[first : index + 1], scratch, pages[first : index + 1])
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
