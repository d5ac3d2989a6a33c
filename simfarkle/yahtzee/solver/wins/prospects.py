"""What each card has still to come: its chance of passing each number of points.

Near the end a player knows what they need, so a card's last boxes are played for each number in
turn. Earlier ones are played for points:

    P(row scores over x) = sum over fills of P(fill) * P(next row scores over x - points)

Chances are whole numbers out of `SURE`, which keeps the table small and makes sums of them the same
on every machine.
"""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints, as_int
from simfarkle.core.compiled.jit import inline
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, remembered
from simfarkle.yahtzee.model.tables import (
    Game,
    bits_of,
    bonus_for,
    card_after,
    game_tables,
    points_for,
    row_cards,
    row_of,
    rows_from,
)
from simfarkle.yahtzee.rules import Rules, cache_key
from simfarkle.yahtzee.solver.needs import every_need, most_to_come
from simfarkle.yahtzee.solver.pages import best_pages, endings
from simfarkle.yahtzee.solver.points import best_values
from simfarkle.yahtzee.solver.turn import lean_kernel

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
    return Prospects(**_solve(rules, wanted))


def whole_prospects(rules: Rules) -> Prospects:
    build = functools.partial(_solve, rules, np.True_)
    return Prospects(**remembered("yahtzee-prospects", cache_key(rules), rules_label(rules), build))


def _solve(rules: Rules, wanted: Bools | np.bool_) -> Arrays:
    game, values, cards = game_tables(rules), best_values(rules), row_cards(game_tables(rules))
    left = bits_of(np.arange(cards[-1] + 1), game.boxes).sum(axis=1)[cards] * wanted
    late, most = (left > 0) & (left <= _AIMED_BOXES), most_to_come(rules)
    _check_size(8 * int(most[late].sum()))
    aimed, longest = every_need(rules, late), int(most.max()) + 1
    spans, used = np.zeros((len(cards), 3), np.int32), int(aimed.starts[-1])
    spans[:, 1], spans[:, 2] = aimed.starts[:-1], np.diff(aimed.starts)
    # Memory is not taken until it is written.
    room = min(limits.TABLE_BYTES // 2 + longest * _PIECE, longest * int((left > 0).sum()))
    above, work = np.empty(room, np.uint16), np.empty((2, longest + 1))
    above[:used] = np.rint(SURE * aimed.chances[:used])
    with progress("Solving what cards have to come", int((left > _AIMED_BOXES).sum())) as advance:
        for count in range(_AIMED_BOXES + 1, left.max() + 1):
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
