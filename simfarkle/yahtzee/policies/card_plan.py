"""What a card says, and its moves: some lines for the dice to keep, and a par for each box."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.yahtzee.boxes import face_of
from simfarkle.yahtzee.keys import upper_faces
from simfarkle.yahtzee.model.tables import (
    bits_of,
    cards_of,
    empty_card,
    game_tables,
    legal_fills,
    row_of,
)
from simfarkle.yahtzee.policies.card_lines import (
    KeepLine,
    first_that_fits,
)
from simfarkle.yahtzee.policies.players import CardReader
from simfarkle.yahtzee.rules import Rules

FILLS = 2048
ILLEGAL = np.int32(-(2**30))


class Options(NamedTuple):
    """`[box, position]`: what a reader knows of each box."""

    fills: Ints
    points: Ints
    legal: Bools
    chased: Bools
    """It is an upper box, and the bonus is neither won nor out of reach."""
    loses_pace: Bools


class Pars(NamedTuple):
    by_box: Ints
    weight: int
    """How many times a chased box's result counts."""
    penalty: int
    """For losing the pace."""

    @property
    def minds_the_bonus(self) -> bool:
        return self.weight > 1 or self.penalty > 0

    def ranks(self, options: Options) -> Ints:
        """`[box, position]`: its result and its fill, in one number that sorts as they do."""
        results = options.points - self.by_box.astype(np.int32)[:, None]
        results += (self.weight - 1) * results * options.chased
        results -= np.int32(self.penalty) * options.loses_pace
        # Fills are in the order of their boxes, so a tie goes to the earlier box.
        ranks: Ints = np.where(options.legal, FILLS * results - options.fills, ILLEGAL)
        return ranks


def fills_of(ranks: Ints) -> Ints:
    return -ranks % FILLS


def pace_dice(rules: Rules) -> int:
    """How many of each face earn the bonus."""
    return math.ceil(rules.upper_threshold / max(sum(upper_faces(rules)), 1))


def lead_on_pace(rules: Rules, cards: Any, uppers: Any) -> Ints:
    """How far past the threshold `pace_dice` of each open face would go."""
    faces = np.array(upper_faces(rules), int)
    by_card = pace_dice(rules) * (bits_of(np.arange(1 << len(faces)), len(faces)) @ faces)
    lead: Ints = uppers + by_card[cards % len(by_card)] - rules.upper_threshold
    return lead


def options_of(rules: Rules, cards: Any, uppers: Any, rolls: Any) -> Options:
    game, faces = game_tables(rules), np.array([face_of(box) for box in rules.boxes])[:, None]
    cards, uppers, rolls = (each.ravel() for each in np.broadcast_arrays(cards, uppers, rolls))
    fills, legal = legal_fills(game, cards, rolls)
    fills, legal = fills.T.astype(np.int32, order="C"), legal.T.copy()
    points = game.fill_points.astype(np.int32)[fills]
    chased = (faces > 0) & (row_of(game, cards, uppers) > game.first_row[cards])
    lead = lead_on_pace(rules, cards, uppers)
    loses_pace = chased & (lead >= 0) & (lead + points < pace_dice(rules) * faces)
    return Options(fills, points, legal, chased, loses_pace)


class Plan(NamedTuple):
    lines: list[KeepLine]
    pars: Pars


class PlanPlayer(CardReader):
    def __init__(self, rules: Rules, plan: Plan) -> None:
        self._plan = plan
        super().__init__(rules)

    def keeps(self, cards: Any, rolls_left: Any, hands: Any) -> Ints:
        return first_that_fits(self._plan.lines, self.rules, cards, rolls_left, hands)

    def fills(self, rows: Any, hands: Any) -> Ints:
        game = self.game
        return fills_of(self._ranks(cards_of(game, rows), game.row_upper[rows], hands))

    def _ranks(self, cards: Ints, uppers: Ints, hands: Ints) -> Ints:
        options = options_of(self.rules, cards, uppers, hands)
        best: Ints = self._plan.pars.ranks(options).max(axis=0)
        return best.reshape(np.broadcast(cards, hands).shape)

    @functools.cached_property
    def _section_ranks(self) -> tuple[Ints, Ints]:
        """`[upper row, hand]` and `[lower boxes, hand]`."""
        game, hands = self.game, np.arange(self.game.hands)
        rows = np.arange(game.first_row[game.upper_bits + 1])[:, None]
        lower = np.arange(0, game.yahtzee_bit, game.upper_bits + 1)[:, None]
        upper = self._ranks(cards_of(game, rows), game.row_upper[rows], hands)
        return upper, self._ranks(lower, 0 * lower, hands)

    def alike(self, rows: Ints) -> Ints:
        # A card's first row has the bonus settled. The others differ only in the pace to lose.
        cards = cards_of(self.game, rows)
        chasing = np.minimum(rows, self.game.first_row[cards] + 1)
        if not self._plan.pars.penalty:
            return chasing
        on_pace = lead_on_pace(self.rules, cards, self.game.row_upper[rows]) >= 0
        return np.where(on_pace, rows, chasing)

    def _every_fill(self, rows: Ints) -> Ints:
        """But for jokers, each section's best box depends on that section alone."""
        game, cards = self.game, cards_of(self.game, rows)
        if game.is_large:
            return super()._every_fill(rows)
        upper, lower = self._section_ranks
        lower_boxes = (cards & empty_card(game)) // (game.upper_bits + 1)
        fills = fills_of(np.maximum(upper[rows % len(upper)], lower[lower_boxes]))
        fills[:, game.yahtzees] = self.fills(rows[:, None], game.yahtzees)
        return fills
