"""The searches for a card's pars, and for its list of lines."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.yahtzee.boxes import UPPER
from simfarkle.yahtzee.model.tables import (
    game_tables,
)
from simfarkle.yahtzee.policies.card_plan import (
    FILLS,
    ILLEGAL,
    Options,
    Pars,
    fills_of,
    lead_on_pace,
    options_of,
)
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.points import fill_worths, optimum

_FIRST_ZEROS = 2
_WEIGHTS = (1, 2, 3)
_PAR_PASSES, _LONGEST_STEP = 6, 100
_LIST_PASSES, _SPARE_LINES = 3, 3
_NOISE = 1e-6
TRUST_WORTH = 0.004
"""The share of a game's points that a card pays to agree with advice on what everybody asks."""
_PACE_WORTH = 0.002
"""The share of a game's points that a word on the pace must save, to be worth remembering."""


def _zero_fills(rules: Rules) -> Ints:
    """For each box but chance, the fill that scores nothing in it."""
    game = game_tables(rules)
    return np.flatnonzero(
        (game.fill_points == 0) & (np.array(rules.boxes)[game.fill_box] != "chance")
    )


def _zeroed_cards(rules: Rules) -> tuple[Ints, Ints]:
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


def _blank_options(rules: Rules) -> tuple[Options, Ints]:
    """The game's first zeros, one after another, and the box that best play gives up for each."""
    zeroed, given_up = _zeroed_cards(rules)
    blank = options_of(rules, zeroed, 0, 0)
    on_pace = lead_on_pace(rules, zeroed, 0) >= 0
    return blank._replace(points=0 * blank.points, loses_pace=blank.chased & on_pace), given_up


def zeros_in_order(rules: Rules, pars: Pars) -> list[str]:
    """The boxes that the pars give up first, for as long as best play agrees."""
    blank, best = _blank_options(rules)
    agrees = np.logical_and.accumulate(pars.ranks(blank).argmax(axis=0) == best)
    return [rules.boxes[box] for box in best[agrees]]


class ParSearch:
    """For the whole numbers that lose least on some last rolls, and give up the right box first."""

    def __init__(self, rules: Rules, options: Options, fill_worths: Floats) -> None:
        self._rules, game = rules, game_tables(rules)
        worths = np.take_along_axis(fill_worths, options.fills, axis=0)
        points = np.where(options.legal, options.points, -np.inf).T
        prices = _first_pars(points, worths.T)
        self._start = prices - prices.min()
        # Few games take a zero early, yet that is what a reader looks up first. So a few more
        # positions score in no box, and best play's choice in each has a worth of its own.
        blank, given_up = _blank_options(rules)
        self._options = Options._make(map(np.hstack, zip(options, blank, strict=True)))
        right = (np.arange(game.boxes)[:, None] == given_up) * TRUST_WORTH * optimum(rules)
        self._worths = np.hstack([worths * game.boxes / worths.shape[1], right])
        self._upper, self._fill_box = np.isin(rules.boxes, UPPER), game.fill_box

    def afresh(self) -> Pars:
        """Of every form that the word on the bonus can take, the best."""
        if not game_tables(self._rules).threshold:
            return self.climb(Pars(self._start, 1, 0))
        plain = [self.climb(Pars(self._start, weight, 0)) for weight in _WEIGHTS]
        guess, price = self._rules.upper_bonus // 4 + 1, _PACE_WORTH * optimum(self._rules)
        paced = [self.climb(pars._replace(penalty=guess)) for pars in plain]
        return max(plain + paced, key=lambda pars: self._mean(pars) - price * (pars.penalty > 0))

    def climb(self, pars: Pars) -> Pars:
        """Moves a par, a section's pars, all of them or the penalty, for as long as that helps."""
        groups = [*np.eye(len(self._upper), dtype=bool), self._upper, ~self._upper]
        for _ in range(_PAR_PASSES):
            before = pars
            for group in filter(np.any, groups):
                chased = self._options.chased[group.argmax()]
                scale = 1 + (pars.weight - 1) * chased
                step = self._best_step(pars, group[:, None], scale, pars.by_box[group].min())
                pars = pars._replace(by_box=pars.by_box + step * group)
            if pars.penalty:
                step = self._best_step(pars, self._options.loses_pace, 1, pars.penalty)
                pars = pars._replace(penalty=pars.penalty + step)
            # This shift changes no choice while the bonus is chased, so no single step finds it.
            shift = np.where(self._upper, 1, pars.weight)
            shifted = [pars._replace(by_box=pars.by_box + step * shift) for step in (0, 1, -1)]
            pars = max((each for each in shifted if each.by_box.min() >= 0), key=self._mean)
            if pars.penalty == before.penalty and (pars.by_box == before.by_box).all():
                break
        return pars

    def _mean(self, pars: Pars) -> float:
        return round(float(self._worth(pars.ranks(self._options).max(axis=0)).sum()), 6)

    def _worth(self, ranks: Ints) -> Floats:
        boxes = self._fill_box.take(fills_of(ranks), mode="clip")
        return self._worths[boxes, np.arange(len(ranks))]

    def _best_step(self, pars: Pars, moved: Bools, scale: Any, room: int) -> int:
        """What to add to a number, now `room`, that lowers the `moved` results by `scale` each."""
        ranks = pars.ranks(self._options)
        own, rival = (np.where(side, ranks, ILLEGAL).max(axis=0) for side in (moved, ~moved))
        gains = (self._worth(own) - self._worth(rival)) * (np.minimum(own, rival) > ILLEGAL)
        return _best_of_steps((own - rival) // (FILLS * scale), gains, -room)


def _first_pars(points: Floats, worths: Floats) -> Ints:
    """What filling each box takes, on average, from the rest of the game."""
    legal = np.isfinite(points)
    later = np.where(legal, worths - points, 0)
    taken = (later.sum(axis=1) / legal.sum(axis=1))[:, None] - later
    return np.asarray(((taken * legal).sum(axis=0) / (legal.sum(axis=0) + 1)).round(), np.int64)


def _best_of_steps(highest: Ints, gains: Floats, least: int) -> int:
    """What to add to a par, where each position has its gain at any step up to its `highest`.

    Yahtzee's losses are too jagged to climb, but every step can be weighed at once.
    """
    places = np.clip(highest, least - 1, _LONGEST_STEP) - least + 1
    by_step = np.bincount(places, gains, _LONGEST_STEP - least + 2)[::-1].cumsum()[::-1][1:]
    good = least + np.flatnonzero(by_step >= by_step.max() - _NOISE)
    return int(good[np.abs(good).argmin()])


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
        line, back = np.argwhere(from_end >= from_end.max() - 1e-9)[0].tolist()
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
    for _ in range(_LIST_PASSES):
        for _ in range(most + _SPARE_LINES - len(lines)):
            lines = search.with_best_line(lines, worth)
        while len(lines) > most:
            lines = search.without_worst_line(lines)
        for line in list(lines):
            lines = search.with_best_line([other for other in lines if other != line], worth)
    if start and len(start) <= most and search.loss(list(start)) <= search.loss(lines):
        lines = list(start)
    return np.array(lines, np.int64)
