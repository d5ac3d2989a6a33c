"""The best chance of scoring at least so many more points, from every scorecard."""

import functools
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, Slot, cached
from simfarkle.yahtzee.model.tables import (
    NeedTable,
    box_bit,
    count_open,
    empty_card,
    first_alike,
    game_tables,
    most_points,
    row_cards,
    rows_from,
)
from simfarkle.yahtzee.rules import Rules, cache_key
from simfarkle.yahtzee.value.points import solve_by_rounds

_ON_THE_SPOT = 1_000_000
"""Tables with fewer chances than this take under a second, and are not worth keeping."""
_PIECE = 200_000
_KIND = "yahtzee-needs"
_USUAL_NEED = 400
"""One kept table serves every need up to this."""
_GOAL_STEP = 100
"""Past that, a table serves only games whose goal lies within so many points."""
_WORTH_THE_WHOLE = 1 / 8
"""A question that takes this share of the whole game's table gets all of it, for later ones."""


class _Scope(NamedTuple):
    """All that can follow from a card and a need above `floor`, up to `reach`."""

    root: int
    floor: int
    reach: int


def need_table(
    rules: Rules, rows: Ints, needs: Ints, tie: float = 0, on_the_spot: int = _ON_THE_SPOT
) -> NeedTable:
    """Chances for each of these rows with its need, and for all that can follow.

    Ending one point short counts for `tie`: the share of a win that a tie with rivals earns.
    """

    def size(scope: _Scope) -> int:
        return int(_layout(rules, scope, tie)[0][-1])

    game = game_tables(rules)
    root = int(np.bitwise_or.reduce(row_cards(game)[rows]))
    if root & box_bit(rules, "yahtzee"):
        root &= ~game.yahtzee_bit
    asked = _Scope(root, int(needs.min()) - 1, int(needs.max()))
    starts, skipped = _layout(rules, asked, tie)
    if starts[-1] <= on_the_spot:
        return _solve(rules, starts, skipped, tie)
    rounded = _rounded(asked)
    whole = rounded._replace(root=empty_card(game))
    for scope in (whole, *_earlier_goals(rules, rows, needs)):
        if Slot(_KIND, _key(rules, scope, tie)).is_filled():
            return _kept(rules, scope, tie)
    choices = [rounded, asked]
    if starts[-1] >= _WORTH_THE_WHOLE * size(whole):
        choices.insert(0, whole)
    for scope in choices:
        if 8 * size(scope) <= limits.TABLE_BYTES:
            return _kept(rules, scope, tie)
    raise SimfarkleError(
        f"Playing for {asked.reach:,} points with so many boxes open needs a table of "
        f"{8 * starts[-1] / 2**30:.1f} GB, over the limit of {limits.TABLE_BYTES / 2**30:g} GB. "
        "Ask for fewer points, or later in the game."
    )


def every_need(rules: Rules, wanted: Bools, piece: int = _PIECE) -> NeedTable:
    """Chances for these rows, which include all that follow them."""
    starts = np.concatenate([[0], np.cumsum(most_to_come(rules) * wanted)])
    return _solve(rules, starts, np.zeros(len(wanted), np.int64), 0, piece)


@functools.lru_cache(maxsize=4)
def most_to_come(rules: Rules) -> Ints:
    """By row: a bound on the points still to come."""
    game = game_tables(rules)
    cards = np.arange(len(game.first_row) - 1)
    turns = count_open(game, cards)
    yahtzee_open = cards & box_bit(rules, "yahtzee") > 0
    bonus_turns = np.where(yahtzee_open, turns - 1, turns * (cards >= game.yahtzee_bit))
    by_row: Ints = most_points(game, cards, bonus_turns)[row_cards(game)]
    by_row += game.upper_bonus * (game.row_upper < game.threshold)
    by_row.flags.writeable = False
    return by_row


def _most_since(rules: Rules, root: int) -> Ints:
    """By row: a bound on the points made on the way from that card."""
    game = game_tables(rules)
    cards = np.arange(len(game.first_row) - 1)
    filled = root & ~cards
    turns = count_open(game, filled & ~box_bit(rules, "yahtzee"))
    by_row: Ints = most_points(game, filled, turns * (cards >= game.yahtzee_bit))[row_cards(game)]
    return by_row + game.upper_bonus * (game.row_upper >= game.threshold)


def _rounded(scope: _Scope) -> _Scope:
    if scope.reach <= _USUAL_NEED:
        return _Scope(scope.root, 0, _USUAL_NEED)
    floor, reach = scope.floor - scope.floor % _GOAL_STEP, scope.reach + -scope.reach % _GOAL_STEP
    return _Scope(scope.root, floor, reach)


def _earlier_goals(rules: Rules, rows: Ints, needs: Ints) -> list[_Scope]:
    """The scopes for an empty card that hold all these positions."""
    empty = empty_card(game_tables(rules))
    floors = range(_USUAL_NEED, int((needs + _most_since(rules, empty)[rows]).min()), _GOAL_STEP)
    goals = [_Scope(empty, floor, floor + _GOAL_STEP) for floor in floors]
    return [goal for goal in goals if goal.reach >= needs.max()]


def _layout(rules: Rules, scope: _Scope, tie: float) -> tuple[Ints, Ints]:
    """A table's `starts` and `skipped`."""
    tops = np.minimum(most_to_come(rules) + (tie > 0), scope.reach) * rows_from(rules, scope.root)
    skipped = np.clip(scope.floor - _most_since(rules, scope.root), 0, tops)
    return np.concatenate([[0], np.cumsum(tops - skipped)]), skipped


def _key(rules: Rules, scope: _Scope, tie: float) -> dict[str, Any]:
    more = {name: value for name, value in (("floor", scope.floor), ("tie", tie)) if value}
    return cache_key(rules, root=scope.root, reach=scope.reach, **more)


def _kept(rules: Rules, scope: _Scope, tie: float) -> NeedTable:
    starts, skipped = _layout(rules, scope, tie)

    def build() -> Arrays:
        return {"chances": _solve(rules, starts, skipped, tie).chances}

    kept = cached(_KIND, _key(rules, scope, tie), rules_label(rules), build)
    return NeedTable(starts, skipped, kept["chances"])


@functools.lru_cache(maxsize=4)
def _shared_needs(rules: Rules) -> Ints:
    """By row: up to what need its chances are those of the row before it, on the same card.

    Where the need is no more than the subtotal lacks, whoever earns the bonus has no use for it.
    """
    game = game_tables(rules)
    rows = np.arange(game.first_row[-1])
    is_first = first_alike(rules, rows) == rows
    lacking = game.threshold - game.row_upper.astype(np.int64)
    return np.where(is_first, lacking, limits.POINTS)


def _solve(rules: Rules, starts: Ints, skipped: Ints, tie: float, piece: int = _PIECE) -> NeedTable:
    """Threads take about `piece` chances at a time."""
    from simfarkle.yahtzee.value.cards import solve_needs
    from simfarkle.yahtzee.value.turn import new_scratch

    game, shared, chances = game_tables(rules), _shared_needs(rules), np.zeros(starts[-1] + 1)
    full = np.flatnonzero((row_cards(game) & empty_card(game) == 0) & (np.diff(starts) > 0))
    chances[starts[full]] = tie
    table, sizes = NeedTable(starts, skipped, chances), np.diff(starts[game.first_row])

    def solve(cards: Ints) -> None:
        solve_needs(game, cards, table, shared, new_scratch(game))

    solve_by_rounds(game, "Solving for the points needed", sizes, piece, solve)
    chances.flags.writeable = False
    return table
