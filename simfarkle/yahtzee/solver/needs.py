"""The best chance of scoring at least so many more points, from every scorecard."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import Arrays, cached
from simfarkle.yahtzee.model.tables import (
    Game,
    bits_of,
    box_bit,
    cards_by_round,
    empty_card,
    game_tables,
    most_points,
    row_cards,
    rows_from,
)
from simfarkle.yahtzee.rules import Rules, cache_key

_ON_THE_SPOT = 1_000_000
"""Tables with fewer chances than this take under a second, and are not worth keeping."""
_PIECE = 200_000
_NEED_STEP = 400
"""Kept tables reach a multiple of this, so that one serves a whole game."""
_WORTH_THE_WHOLE = 1 / 8
"""A question that takes this share of the whole game's table gets all of it, for later ones."""


class _NotKeptError(Exception):
    pass


@dataclass(frozen=True)
class NeedTable:
    starts: Ints
    chances: Floats
    """`[starts[row] + need - 1]`, up to `starts[row + 1]`."""

    def chance(self, rows: Any, needs: Any) -> Floats:
        places = self.starts[rows] + needs - 1
        within = (needs > 0) & (places < self.starts[rows + 1])
        return np.asarray(np.where(within, self.chances[places * within], needs <= 0))


def need_table(rules: Rules, card: int, need: int, tie: float = 0) -> NeedTable:
    """Chances for this card and those that follow it, for every need up to this one.

    Ending one point short counts for `tie`: the share of a win that a tie with rivals earns.
    """
    game = game_tables(rules)
    starts = _starts(rules, card, need, tie)
    if starts[-1] <= _ON_THE_SPOT:
        return NeedTable(starts, _solve(game, starts, tie))
    round_need = -(-need // _NEED_STEP) * _NEED_STEP
    choices = [(empty_card(game), round_need), (card, round_need), (card, need)]
    whole = _starts(rules, *choices[0], tie)
    with contextlib.suppress(_NotKeptError):
        return _kept(rules, empty_card(game), whole, tie, solve=False)
    if starts[-1] < _WORTH_THE_WHOLE * whole[-1]:
        del choices[0]
    for root, reach in choices:
        starts = _starts(rules, root, reach, tie)
        if 8 * starts[-1] <= limits.TABLE_BYTES:
            return _kept(rules, root, starts, tie)
    raise SimfarkleError(
        f"Playing for {need:,} points with so many boxes open needs a table of "
        f"{8 * starts[-1] / 2**30:.1f} GB, over the limit of {limits.TABLE_BYTES / 2**30:g} GB. "
        "Ask for fewer points, or later in the game."
    )


def every_need(rules: Rules, wanted: Bools) -> NeedTable:
    """Chances for these rows, which include all that follow them."""
    starts = np.concatenate([[0], np.cumsum(most_to_come(rules) * wanted)])
    return NeedTable(starts, _solve(game_tables(rules), starts, 0))


def most_to_come(rules: Rules) -> Ints:
    """By row: a bound on the points still to come."""
    game = game_tables(rules)
    cards = np.arange(len(game.first_row) - 1)
    turns = bits_of(cards, game.boxes).sum(axis=1)
    yahtzee_open = cards & box_bit(rules, "yahtzee") > 0
    bonus_turns = np.where(yahtzee_open, turns - 1, turns * (cards >= game.yahtzee_bit))
    by_row: Ints = most_points(game, cards, bonus_turns)[row_cards(game)]
    return by_row + game.upper_bonus * (game.row_upper < game.threshold)


def _starts(rules: Rules, root: int, reach: int, tie: float) -> Ints:
    widths = np.minimum(most_to_come(rules) + (tie > 0), reach) * rows_from(rules, root)
    return np.concatenate([[0], np.cumsum(widths)])


def _kept(rules: Rules, root: int, starts: Ints, tie: float, solve: bool = True) -> NeedTable:
    def build() -> Arrays:
        if not solve:
            raise _NotKeptError
        return {"chances": _solve(game_tables(rules), starts, tie)}

    key = cache_key(
        rules, root=root, reach=int(np.diff(starts).max()), **{"tie": tie} if tie else {}
    )
    return NeedTable(starts, cached("yahtzee-needs", key, rules_label(rules), build)["chances"])


def _solve(game: Game, starts: Ints, tie: float) -> Floats:
    from simfarkle.yahtzee.solver.cards import solve_needs
    from simfarkle.yahtzee.solver.turn import new_scratch

    chances, scratch = np.zeros(starts[-1] + 1), new_scratch(game)
    full = np.flatnonzero((row_cards(game) & empty_card(game) == 0) & (np.diff(starts) > 0))
    chances[starts[full]] = tie
    cards = np.concatenate(cards_by_round(game)[-2::-1])
    sizes = np.diff(starts[game.first_row])
    cards = cards[sizes[cards] > 0]
    pieces = np.cumsum(sizes[cards]) // _PIECE
    with progress("Solving for the points needed", int(starts[-1])) as advance:
        for piece in np.split(cards, np.flatnonzero(np.diff(pieces)) + 1):
            solve_needs(game, piece, starts, chances, scratch)
            advance(sizes[piece].sum())
    chances.flags.writeable = False
    return chances
