"""What the card says, and the moves that follow from it."""

from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.yahtzee.model.keeps import ROLL_COUNT
from simfarkle.yahtzee.model.tables import Game, bits_of, empty_card, legal_fills
from simfarkle.yahtzee.policies.card.patterns import KeepLine, first_that_fits
from simfarkle.yahtzee.policies.players import BookPlayer
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.solver.pages import blank_pages


@dataclass(frozen=True)
class Prices:
    """Fill the box whose points beat its price by the most."""

    usual: Ints
    """By box."""
    special: Ints
    """By box: an upper one's while the bonus is in play, and a lower one's early in the game."""
    weight: int
    """How many times upper points count while the bonus is in play."""
    early: int
    """It is early while at least this many boxes are open."""

    def margins(self, game: Game) -> Floats:
        """`[early, bonus in play, fill]`"""
        weighted = game.fill_points + (self.weight - 1) * game.fill_upper
        special = weighted - self.special[game.fill_box]
        early, in_play = np.indices((2, 2, 1))[:2]
        applies = np.where(game.upper_bits >> game.fill_box & 1, in_play, early)
        return np.where(applies, special, game.fill_points - self.usual[game.fill_box]) * 1.0


def count_open(game: Game, cards: Ints) -> Ints:
    counts: Ints = bits_of(cards, game.boxes).sum(axis=1)
    return counts


@dataclass(frozen=True)
class Plan:
    opening: list[KeepLine]
    later: list[KeepLine]
    prices: Prices

    def identity(self) -> str:
        return repr([*(line.text() for line in [*self.opening, *self.later]), self.prices])


class PlanPlayer(BookPlayer):
    def __init__(self, rules: Rules, plan: Plan) -> None:
        super().__init__(rules)
        self._plan = plan

    def alike(self, rows: Ints) -> Ints:
        # The card asks only whether the bonus is in play, which it is in all rows but the first.
        return np.minimum(rows, self.game.first_row[self.row_card[rows]] + 1)

    def pages(self, rows: Ints) -> Ints:
        game, plan, rolls = self.game, self._plan, np.arange(ROLL_COUNT)
        cards = self.row_card[rows]
        pages, rerolls, empty = blank_pages(game, len(rows)), game.rolls - 1, empty_card(game)
        position = cards[:, None, None], np.arange(1, game.rolls)[:, None], rolls
        pages[:, 1:] = first_that_fits(plan.later, self.rules, *position)
        if rerolls:
            opening = first_that_fits(plan.opening, self.rules, empty, rerolls, rolls)
            pages[cards == empty, rerolls] = opening

        fills, legal = legal_fills(game, cards[:, None], rolls)
        in_play = (rows > game.first_row[cards]).astype(int)
        early = (count_open(game, cards) >= plan.prices.early).astype(int)
        by_fill = plan.prices.margins(game).astype(np.int16)
        margins = by_fill[early[:, None, None], in_play[:, None, None], fills]
        boxes = np.where(legal, margins, np.iinfo(np.int16).min).argmax(axis=2)
        pages[:, 0] = np.take_along_axis(fills, boxes[:, :, None], axis=2)[:, :, 0]
        return pages
