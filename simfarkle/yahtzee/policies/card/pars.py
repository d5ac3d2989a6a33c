"""The short card's choice of a box: the one that beats its par by most. And the search for pars."""

import math
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.yahtzee.boxes import UPPER, face_of
from simfarkle.yahtzee.keys import upper_faces
from simfarkle.yahtzee.model.tables import bits_of, game_tables, legal_fills, row_of
from simfarkle.yahtzee.policies.card.search import best_step, first_prices, zeroed_cards
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.solver.points import optimum

_FILLS = 256
_ILLEGAL = np.int32(-(2**30))
_WEIGHTS = (1, 2, 3)
_PASSES, _LONGEST_STEP = 6, 100
_NOISE = 1e-6
_PACE_WORTH = 0.002
"""The share of a game's points that a word on the pace must save, to be worth remembering."""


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
        ranks: Ints = np.where(options.legal, _FILLS * results - options.fills, _ILLEGAL)
        return ranks


def fills_of(ranks: Ints) -> Ints:
    return -ranks % _FILLS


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
    fills, legal = fills.T.copy(), legal.T.copy()
    points = game.fill_points.astype(np.int32)[fills]
    chased = (faces > 0) & (row_of(game, cards, uppers) > game.first_row[cards])
    lead = lead_on_pace(rules, cards, uppers)
    loses_pace = chased & (lead >= 0) & (lead + points < pace_dice(rules) * faces)
    return Options(fills, points, legal, chased, loses_pace)


class ParSearch:
    """For the whole numbers that lose least on some last rolls, and give up the right box first."""

    def __init__(self, rules: Rules, options: Options, fill_worths: Floats) -> None:
        self._rules, game = rules, game_tables(rules)
        worths = np.take_along_axis(fill_worths, options.fills, axis=0)
        points = np.where(options.legal, options.points, -np.inf).T
        prices = first_prices(points, worths.T, np.indices(points.shape)[1], game.boxes)
        self._start = prices - prices.min()
        # Few games take a zero early, yet that is what a reader looks up first. So one more
        # position scores in no box, and best play's choice there is worth a point a game.
        zeroed, given_up = (each[:1] for each in zeroed_cards(rules))
        blank = options_of(rules, zeroed, 0, 0)
        blank = blank._replace(points=0 * blank.points, loses_pace=blank.chased)
        self._options = Options._make(map(np.hstack, zip(options, blank, strict=True)))
        right = np.arange(game.boxes)[:, None] == given_up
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
        for _ in range(_PASSES):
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
        own, rival = (np.where(side, ranks, _ILLEGAL).max(axis=0) for side in (moved, ~moved))
        gains = (self._worth(own) - self._worth(rival)) * (np.minimum(own, rival) > _ILLEGAL)
        return best_step((own - rival) // (_FILLS * scale), gains, -room, _LONGEST_STEP, _NOISE)
