"""The most points to be expected from every scorecard, and a policy's exact results."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.progress import progress
from simfarkle.core.report.table import rules_label
from simfarkle.core.run.cache import cached
from simfarkle.yahtzee.model.dice import ROLL_COUNT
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


def solve_values(game: Game) -> Floats:
    """By row: the points still to come at the start of a turn, under best play."""
    from simfarkle.yahtzee.value.cards import solve_points
    from simfarkle.yahtzee.value.turn import new_scratch

    values, scratch = np.zeros(game.first_row[-1]), new_scratch(game)
    rounds = cards_by_round(game)[:-1]
    with progress("Solving", sum(map(len, rounds))) as advance:
        for cards in reversed(rounds):
            solve_points(game, cards, values, scratch)
            advance(len(cards))
    return values


@functools.lru_cache(maxsize=8)
def best_values(rules: Rules) -> Floats:
    def build() -> dict[str, Any]:
        return {"values": solve_values(game_tables(rules))}

    return cached("yahtzee-points", cache_key(rules), rules_label(rules), build)["values"]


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
    """`[roll, position]`: the worth of the best legal fill."""
    fills, legal = legal_fills(game, cards, np.arange(ROLL_COUNT)[:, None])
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

    @property
    def mean(self) -> float:
        return float(self.moments[0])

    @property
    def sd(self) -> float:
        return math.sqrt(max(self.moments[1] - self.moments[0] ** 2, 0))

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
