"""What the long card says, its moves, and the searches for its lines and prices."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.yahtzee.keys import upper_faces
from simfarkle.yahtzee.model.tables import (
    Game,
    cards_of,
    count_open,
    empty_card,
    game_tables,
    legal_fills,
    row_of,
)
from simfarkle.yahtzee.policies.card_lines import KeepLine, first_that_fits
from simfarkle.yahtzee.policies.players import CardReader
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.points import fill_worths

_WEIGHTS = (1, 2, 3)
_EARLY_SHARES = (0.4, 0.55, 0.7, 0.8)
"""Of the boxes, open."""
_FIRST_ZEROS, _EARLY_COPIES = 3, 2
_SPARE_LINES = 3
_PASSES = 3
_NOISE = 1e-9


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


@dataclass(frozen=True)
class Plan:
    opening: list[KeepLine]
    later: list[KeepLine]
    prices: Prices

    def identity(self) -> str:
        return repr([*(line.text() for line in [*self.opening, *self.later]), self.prices])


class PlanPlayer(CardReader):
    def __init__(self, rules: Rules, plan: Plan) -> None:
        super().__init__(rules)
        self._plan = plan

    def alike(self, rows: Ints) -> Ints:
        # The card asks only whether the bonus is in play, which it is in all rows but the first.
        return np.minimum(rows, self.game.first_row[cards_of(self.game, rows)] + 1)

    def keeps(self, cards: Any, rolls_left: Any, hands: Any) -> Ints:
        game, plan = self.game, self._plan
        later = first_that_fits(plan.later, self.rules, cards, rolls_left, hands)
        opening = first_that_fits(plan.opening, self.rules, empty_card(game), game.rolls - 1, hands)
        is_opening = (cards == empty_card(game)) & (rolls_left == game.rolls - 1)
        return np.where(is_opening, opening, later)

    def fills(self, rows: Any, hands: Any) -> Ints:
        game, prices, cards = self.game, self._plan.prices, cards_of(self.game, rows)
        fills, legal = legal_fills(game, cards, hands)
        in_play = (rows > game.first_row[cards]).astype(int)
        early = (count_open(game, cards) >= prices.early).astype(int)
        margins = prices.margins(game).astype(np.int16)[early[..., None], in_play[..., None], fills]
        boxes = np.where(legal, margins, np.iinfo(np.int16).min).argmax(axis=-1)
        return np.take_along_axis(fills, boxes[..., None], axis=-1)[..., 0]


class _ListSearch:
    def __init__(self, costs: Sequence[tuple[Ints, Floats]], fallback: Floats) -> None:
        self._costs, self._fallback = costs, fallback
        self._starts = np.cumsum([0, *(len(fitting) for fitting, _ in costs)])
        self._fitting, self._losses = map(np.concatenate, zip(*costs, strict=True))

    def _apply(self, lines: list[int]) -> tuple[Ints, Floats]:
        """By position: the place of the first line that fits, and its loss."""
        places, losses = np.full(len(self._fallback), len(lines), np.uint8), self._fallback.copy()
        for place in reversed(range(len(lines))):
            fitting, own = self._costs[lines[place]]
            places[fitting], losses[fitting] = place, own
        return places, losses

    def loss(self, lines: list[int]) -> float:
        return float(self._apply(lines)[1].sum())

    def with_best_line(self, lines: list[int], worth: float) -> list[int]:
        """The list with the line and place that save most, if they save more than `worth`."""
        savings = np.zeros((len(self._costs), len(lines) + 1))
        _add_savings(self._starts, self._fitting, self._losses, *self._apply(lines), savings)
        # A line takes over from every later one. Of equals: the plainest line, in the last place.
        from_end = savings[:, ::-1].cumsum(axis=1)
        line, back = np.argwhere(from_end >= from_end.max() - _NOISE)[0].tolist()
        place = len(lines) - back
        return [*lines[:place], line, *lines[place:]] if from_end.max() > worth else lines

    def without_worst_line(self, lines: list[int]) -> list[int]:
        shorter = [lines[:place] + lines[place + 1 :] for place in range(len(lines))]
        return min(shorter, key=self.loss)


@kernel
def _add_savings(
    starts: Ints, fitting: Ints, losses: Floats, places: Ints, current: Floats, savings: Floats
) -> None:
    for line in range(len(savings)):
        for entry in range(starts[line], starts[line + 1]):
            position = np.uint32(fitting[entry])
            savings[line, places[position]] += current[position] - losses[entry]


def fit_list(
    costs: Sequence[tuple[Ints, Floats]],
    fallback: Floats,
    most: int,
    worth: float,
    start: Sequence[int] = (),
) -> Ints:
    """The numbers of up to `most` lines, in order. `fallback` is the loss where none fits."""
    search = _ListSearch(costs, fallback)
    lines = list(start)
    for _ in range(_PASSES):
        for _ in range(most + _SPARE_LINES - len(lines)):
            lines = search.with_best_line(lines, worth)
        while len(lines) > most:
            lines = search.without_worst_line(lines)
        for line in list(lines):
            lines = search.with_best_line([other for other in lines if other != line], worth)
    if start and len(start) <= most and search.loss(list(start)) <= search.loss(lines):
        lines = list(start)
    return np.array(lines, np.int64)


def fit_prices(rules: Rules, cards: Ints, uppers: Ints, rolls: Ints) -> Prices:
    """The whole-number prices that lose least on these last hands, among those that give up the
    right boxes first."""
    game = game_tables(rules)
    # Few games take a zero early, yet that is what a reader looks up first: add every such roll.
    starts = np.repeat(zeroed_cards(rules)[0], _EARLY_COPIES * game.steps.rolls)
    cards, uppers = np.append(cards, starts), np.append(uppers, 0 * starts)
    rolls = np.append(rolls, np.arange(len(starts)) % game.steps.rolls)
    fills, legal = legal_fills(game, cards, rolls)
    worths = fill_worths(rules, cards, uppers)[fills, np.arange(len(cards))[:, None]]
    in_play = (row_of(game, cards, uppers) > game.first_row[cards])[:, None]
    upper = np.arange(game.boxes) < len(upper_faces(rules))
    chased, found = in_play & upper, []
    stages = sorted({math.ceil(share * game.boxes) for share in _EARLY_SHARES})
    for weight, early in itertools.product(_WEIGHTS if game.threshold else _WEIGHTS[:1], stages):
        is_special = np.where(upper, in_play, count_open(game, cards)[:, None] >= early)
        # Which price each option pays: the usual ones come first, then the special ones.
        paid = np.arange(game.boxes) + game.boxes * is_special
        points = np.where(legal, game.fill_points[fills] * np.where(chased, weight, 1), -np.inf)
        prices = first_prices(points, worths, paid, 2 * game.boxes)
        for _ in range(_PASSES):
            for number in np.unique(paid):
                prices[number] = _best_price(points, worths, paid, prices, number)
        chosen = (points - prices[paid]).argmax(axis=1)
        worth = worths[np.arange(len(cards)), chosen].mean().round(9)
        usual, special = (prices - prices[np.unique(paid)].min()).reshape(2, -1)
        special = np.where(is_special.any(axis=0), special, usual)
        usual = np.where(is_special.all(axis=0) & ~upper, special, usual)
        fitted = Prices(usual, special, weight, early)
        found.append((len(first_zeros(rules, fitted)), worth, fitted))
    return max(found, key=lambda candidate: candidate[:2])[2]


def _zero_fills(rules: Rules) -> Ints:
    """For each box but chance, the fill that scores nothing in it."""
    game = game_tables(rules)
    return np.flatnonzero(
        (game.fill_points == 0) & (np.array(rules.boxes)[game.fill_box] != "chance")
    )


def zeroed_cards(rules: Rules) -> tuple[Ints, Ints]:
    """With chance filled, the cards that best play leaves as it takes one zero after another,
    and the box that it gives up on each."""
    game, fills = game_tables(rules), _zero_fills(rules)
    card = sum(1 << int(box) for box in set(game.fill_box[fills]))
    steps: list[tuple[int, int]] = []
    while len(steps) < _FIRST_ZEROS and card.bit_count() > 1:
        fills = fills[card >> game.fill_box[fills] & 1 == 1]
        worths = fill_worths(rules, np.array([card]), np.array([0]))[fills, 0]
        steps.append((card, box := int(game.fill_box[fills[worths.argmax()]])))
        card ^= 1 << box
    cards, boxes = np.array(steps, np.int64).reshape(-1, 2).T
    return cards, boxes


def first_zeros(rules: Rules, prices: Prices) -> list[str]:
    """The boxes that the prices give up one after another, for as long as best play agrees."""
    game, fills, (cards, best) = game_tables(rules), _zero_fills(rules), zeroed_cards(rules)
    if not len(cards):
        return []
    early = 1 * (count_open(game, cards) >= prices.early)
    in_play = 1 * (row_of(game, cards, 0 * cards) > game.first_row[cards])
    is_open = cards[:, None] >> game.fill_box[fills] & 1
    margins = np.where(is_open, prices.margins(game)[early, in_play][:, fills], -np.inf)
    agrees = np.logical_and.accumulate(game.fill_box[fills[margins.argmax(axis=1)]] == best)
    return [rules.boxes[box] for box in best[agrees]]


def first_prices(points: Floats, worths: Floats, paid: Ints, count: int) -> Ints:
    """What filling each box takes, on average, from the rest of the game."""
    legal = np.isfinite(points)
    later = np.where(legal, worths - points, 0)
    taken = (later.sum(axis=1) / legal.sum(axis=1))[:, None] - later
    means = np.bincount(paid[legal], taken[legal], count) / (
        np.bincount(paid[legal], None, count) + 1
    )
    return means.round().astype(np.int64)


def _best_price(points: Floats, worths: Floats, paid: Ints, prices: Ints, number: int) -> int:
    """The best value of one price, with the others as they are."""
    box = number % points.shape[1]
    turns = np.flatnonzero((paid[:, box] == number) & np.isfinite(points[:, box]))
    margins = points[turns] - prices[paid[turns]]
    margins[:, box] = -np.inf
    rivals = margins.argmax(axis=1)
    # The box is chosen at any price up to this one; a tie goes to the earlier box.
    highest = points[turns, box] - margins.max(axis=1) - (rivals < box)
    contested = np.isfinite(highest)
    if not contested.any():
        return int(prices[number])
    gains = (worths[turns, box] - worths[turns, rivals])[contested]
    steps = highest[contested].astype(np.int64) - prices[number]
    return int(prices[number]) + best_step(
        steps, gains, min(steps.min(), 0), max(steps.max() + 1, 0)
    )


def best_step(highest: Ints, gains: Floats, least: int, most: int, noise: float = _NOISE) -> int:
    """What to add to a price, where each position has its gain at any step up to its `highest`.

    Yahtzee's losses are too jagged to climb, but every step can be weighed at once.
    """
    places = np.clip(highest, least - 1, most) - least + 1
    by_step = np.bincount(places, gains, most - least + 2)[::-1].cumsum()[::-1][1:]
    good = least + np.flatnonzero(by_step >= by_step.max() - noise)
    return int(good[np.abs(good).argmin()])
