"""The most points to be expected from every scorecard, and a policy's exact results."""

import functools
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import cached
from simfarkle.core.run.jobs import resolve_workers
from simfarkle.yahtzee.model.tables import (
    Game,
    bits_of,
    bonus_for,
    card_after,
    cards_by_round,
    empty_card,
    game_tables,
    legal_fills,
    points_for,
    row_of,
)
from simfarkle.yahtzee.rules import Rules, cache_key

_PIECE = 40_000
_NUDGE = 2.0**-20
"""So little more for the bonus changes no move that matters, and so shows how often it is won."""


def solve_by_rounds(
    game: Game, label: str, sizes: Ints, piece: int, solve: Callable[[Ints], None]
) -> None:
    """From the last round back. Threads take cards whose `sizes` add up to about a `piece`."""

    def solved(cards: Ints) -> int:
        solve(cards)
        return int(sizes[cards].sum())

    with (
        progress(label, int(sizes.sum())) as advance,
        ThreadPoolExecutor(resolve_workers(None)) as pool,
    ):
        for cards in cards_by_round(game)[-2::-1]:
            cards = cards[sizes[cards] > 0]
            pieces = np.split(cards, np.flatnonzero(np.diff(np.cumsum(sizes[cards]) // piece)) + 1)
            for size in (pool.map if len(pieces) > 1 else map)(solved, pieces):
                advance(size)


def solve_values(game: Game, nudge: float = 0.0) -> Floats:
    """By row: the points still to come at the start of a turn, under best play.

    `nudge` is added to the upper bonus.
    """
    from simfarkle.yahtzee.value.cards import solve_points
    from simfarkle.yahtzee.value.turn import LANES, new_scratch

    values, sizes = np.zeros(game.first_row[-1] + LANES), np.diff(game.first_row)

    def solve(cards: Ints) -> None:
        solve_points(game, cards, nudge, values, new_scratch(game))

    solve_by_rounds(game, "Solving", sizes, _PIECE, solve)
    return values[:-LANES]


@functools.lru_cache(maxsize=3)
def best_values(rules: Rules) -> Floats:
    def build() -> dict[str, Any]:
        return {"values": solve_values(game_tables(rules))}

    return cached("yahtzee-points", cache_key(rules), rules_label(rules), build)["values"]


@functools.lru_cache(maxsize=3)
def bonus_chances(rules: Rules) -> Floats:
    """By row: that best play has still to earn the upper bonus, and will."""

    def build() -> dict[str, Any]:
        nudged = solve_values(game_tables(rules), _NUDGE)
        return {"chances": ((nudged - best_values(rules)) / _NUDGE).astype(np.float32)}

    return cached("yahtzee-bonus", cache_key(rules), rules_label(rules), build)["chances"]


def optimum(rules: Rules) -> float:
    game = game_tables(rules)
    return float(best_values(rules)[row_of(game, empty_card(game), 0)])


def fill_outcomes(game: Game, cards: Ints, uppers: Ints) -> tuple[Ints, Ints]:
    """`[fill, position]`: the points, bonuses included, and the next row (0 if the box is full)."""
    fills = np.arange(len(game.fill_box))[:, None]
    is_open = bits_of(cards, game.boxes).T[game.fill_box]
    gains = game.fill_upper[fills]
    rows = row_of(game, card_after(game, cards, fills) * is_open, uppers + gains)
    return points_for(game, cards, fills) + bonus_for(game, uppers, gains), rows


def fill_worths(rules: Rules, cards: Ints, uppers: Ints) -> Floats:
    """`[fill, position]`: its points and those to be expected after it."""
    points, rows = fill_outcomes(game_tables(rules), cards, uppers)
    return points + best_values(rules)[rows]


def best_fills(game: Game, cards: Ints, worths: Floats) -> Floats:
    """`[hand, position]`: the worth of the best legal fill."""
    fills, legal = legal_fills(game, cards, np.arange(game.hands)[:, None])
    options = worths[fills, np.arange(len(cards))[:, None]]
    best: Floats = options.max(axis=2, where=legal, initial=0.0)
    return best


@dataclass(frozen=True)
class Outcome:
    moments: Floats
    """The mean of the final score, and of its square."""
    fills: Floats
    """`[round, fill]`: its chance, its chance with the upper bonus, and with a Yahtzee bonus."""
    distribution: Floats
    """The chance of each final score; empty if not asked for, or too large to hold."""
    games: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    """One item: how many games all this was simulated from, or 0 where it is exact."""

    @property
    def mean(self) -> float:
        return float(self.moments[0])

    @property
    def sd(self) -> float:
        return math.sqrt(max(self.moments[1] - self.moments[0] ** 2, 0))

    @property
    def se(self) -> float:
        """Of the mean."""
        return self.sd / math.sqrt(self.games[0]) if self.games[0] else 0.0

    @property
    def median(self) -> int | None:
        if not self.distribution.size:
            return None
        return int(np.searchsorted(np.cumsum(self.distribution), 0.5 - 1e-12))


def stored_outcome(
    name: str, rules: Rules, distribution: bool, follow: Callable[[], Outcome]
) -> Outcome:
    key = cache_key(rules, policy=name, distribution=distribution)
    return Outcome(
        **cached("yahtzee-outcome", key, f"{name}, {rules_label(rules)}", lambda: vars(follow()))
    )
