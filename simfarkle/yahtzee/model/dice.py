"""Every set of up to five or six dice, one turn's arithmetic on them, and what each roll scores.

Keeps are numbered by size, so the last are the rolls: roll r is keep `partial + r`. Five dice have
210 partial keeps and 252 rolls, and six have 462 of each.

A *hand* is a roll as it is scored. Where a box pays more on the first roll, the dice of a player
who stands on it are a hand of their own, *served*, and these are numbered after the rolls.
"""

import functools
import itertools
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.notation import every_roll
from simfarkle.core.inputs.patterns import Faces, showing
from simfarkle.yahtzee.boxes import Box, face_of
from simfarkle.yahtzee.keys import MOST_DICE, boxes_of
from simfarkle.yahtzee.rules import Rules

FACES = range(1, 7)

# Counts read as digits: the code of two sets together is the sum of their codes.
_FACE_CODES = (MOST_DICE + 1) ** np.arange(6)


class Steps(NamedTuple):
    """The sets as kernels take them."""

    partial: int
    rolls: int
    one_more: Ints
    """`[keep, face - 1]`: the keep with that die added."""
    one_fewer: Ints
    """`[keep]`: the keep less a die of each of its `distinct` faces, repeated to fill a row."""
    distinct: Ints
    run_start: Ints
    """Where each run of keeps with the same size and number of faces begins."""
    chance: Floats
    """By roll, on a throw of all the dice."""


class DiceSets:
    def __init__(self, dice: int) -> None:
        by_size = [itertools.combinations_with_replacement(FACES, n) for n in range(dice + 1)]
        self.dice = dice
        self.keeps: list[Faces] = sorted(
            itertools.chain(*by_size), key=lambda keep: (len(keep), len(set(keep)))
        )
        self.counts: Ints = np.array([[keep.count(face) for face in FACES] for keep in self.keeps])
        """`[keep, face - 1]`: how many of that face it holds."""
        self.sizes: Ints = self.counts.sum(axis=1)
        self.partial = int((self.sizes < dice).sum())
        self.stand = self.partial
        """In place of a keep's number: all the dice."""
        self.rolls, self.held = self.keeps[self.partial :], self.counts[self.partial :]
        self.keep_number = {keep: number for number, keep in enumerate(self.keeps)}
        self.roll_number = {roll: number for number, roll in enumerate(self.rolls)}
        self._codes = self.counts @ _FACE_CODES
        self._by_code = np.zeros(_FACE_CODES[-1] * (MOST_DICE + 1), np.uint16)
        self._by_code[self._codes] = range(len(self.keeps))
        self.thrown = self.landings(0)
        """The roll that each of the 6ⁿ throws of all the dice is."""
        self.chance: Floats = np.bincount(self.thrown) / 6**dice
        self.steps = self._steps()

    def _steps(self) -> Steps:
        distinct = (self.counts > 0).sum(axis=1)
        faces = np.argsort(self.counts == 0, axis=1, kind="stable")
        faces = np.take_along_axis(faces, np.arange(6) % np.maximum(distinct, 1)[:, None], axis=1)
        runs = np.unique(7 * self.sizes + distinct, return_index=True)[1]
        return Steps(
            partial=self.partial,
            rolls=len(self.rolls),
            one_more=self._by_code[self._codes[: self.partial, None] + _FACE_CODES],
            one_fewer=self._by_code[np.maximum(self._codes[:, None] - _FACE_CODES[faces], 0)],
            distinct=distinct,
            run_start=np.append(runs, len(self.keeps)),
            chance=self.chance,
        )

    @functools.cached_property
    def within(self) -> Bools:
        """`[roll, keep]`: whether the roll offers that partial keep."""
        return np.asarray((self.held[:, None] >= self.counts[: self.partial]).all(axis=2))

    def numbers(self, counts: Ints) -> Ints:
        """The keeps that hold `counts[..., face - 1]`."""
        return np.asarray(self._by_code[counts @ _FACE_CODES])

    def landings(self, keep: int) -> Ints:
        """The roll that results from each of the 6ⁿ throws of the dice not kept."""
        thrown = self.dice - self.sizes[keep]
        codes = _FACE_CODES[every_roll(thrown) - 1].sum(axis=1) if thrown else np.zeros(1, int)
        return np.asarray(self._by_code[self._codes[keep] + codes] - self.partial, np.uint16)

    def faces(self, hand: int) -> Faces:
        return self.rolls[hand % len(self.rolls)]

    def keep_values(self, roll_values: Floats) -> Floats:
        """`[keep, ...]`: the mean of `roll_values[roll, ...]` after rolling the other dice."""
        values = np.empty((len(self.keeps), *roll_values.shape[1:]), roll_values.dtype)
        values[self.partial :] = roll_values
        for size in reversed(range(self.dice)):
            keeps = np.flatnonzero(size == self.sizes)
            values[keeps] = values[self.steps.one_more[keeps]].sum(axis=1) / 6
        return values

    def best_keeps(self, values: Floats) -> Floats:
        """`[roll, ...]`: the value of its best keep, all the dice included."""
        best = values.copy()
        for size in range(self.dice):
            keeps = np.flatnonzero(size == self.sizes)
            for larger in self.steps.one_more[keeps].T:
                best[larger] = np.maximum(best[larger], best[keeps])
        return best[self.partial :]

    def turn_values(self, hand_values: Floats, rolls: int) -> Floats:
        """`[rolls left - 1, keep, ...]`: each keep's value under best play."""
        count = len(self.rolls)
        values = np.empty((rolls - 1, len(self.keeps), *hand_values.shape[1:]), hand_values.dtype)
        for stage in range(rolls - 1):
            later = self.best_keeps(values[stage - 1]) if stage else hand_values[:count]
            values[stage] = self.keep_values(later)
        if len(hand_values) > count:
            values[-1, self.partial :] = hand_values[count:]
        return values

    def whole_turn(self, hand_values: Floats, rolls: int) -> Floats:
        """Its value before the first roll."""
        values = self.turn_values(hand_values, rolls)
        return self.keep_values(self.best_keeps(values[-1]) if rolls > 1 else hand_values)[0]  # type: ignore[no-any-return]


dice_sets = functools.cache(DiceSets)


def serves(rules: Rules) -> bool:
    """Whether served hands are told apart."""
    return rules.rolls > 1 and any(box.first_roll for box in boxes_of(rules).values())


def wanted_by(box: Box) -> Ints:
    """`[set, face - 1]`: the dice of each way to show one of its patterns."""
    sets = [dice for pattern in box.dice for dice in showing(pattern)] or [()]
    return np.array([[dice.count(face) for face in FACES] for dice in sets])


def _shown(dice: int, box: Box) -> Bools:
    """`[roll, set]`: whether the roll makes the box with that set of `wanted_by`."""
    held, barred = dice_sets(dice).held, [str(face) not in box.only for face in FACES]
    shown = (held[:, None] >= wanted_by(box)).all(axis=2)
    return np.asarray(shown & ~held[:, barred].any(axis=1, keepdims=True))


def fitting(dice: int, box: Box) -> Bools:
    """By roll: whether it makes what the box asks for."""
    return np.asarray(_shown(dice, box).any(axis=1))


def _points(dice: int, box: Box, is_first_roll: bool) -> Ints:
    """By roll."""
    shown, points = _shown(dice, box), box.points
    by_word: dict[object, Any] = {
        "sum": dice_sets(dice).held @ FACES,
        "matching": (shown * (wanted_by(box) @ FACES)).max(axis=1),
    }
    paid = by_word.get(points, points) + box.plus + box.first_roll * is_first_roll
    return np.asarray(shown.any(axis=1) * paid)


@functools.lru_cache(maxsize=64)
def points_table(rules: Rules) -> Ints:
    """`[joker, hand, box]`: the points. As a joker, five alike make any built-in lower box."""
    dice, own, columns = rules.dice, dict(rules.own_boxes), []
    firsts = (False, True) if serves(rules) else (rules.rolls == 1,)
    is_yahtzee = np.tile(dice_sets(dice).held.max(axis=1) == dice, len(firsts))
    for name, box in boxes_of(rules).items():
        plain = joker = np.concatenate([_points(dice, box, first) for first in firsts])
        if name not in own and not face_of(name) and box.dice:
            alike = _points(dice, box._replace(dice=("A" * len(box.dice[0]),)), False)
            joker = np.where(is_yahtzee, np.tile(alike, len(firsts)), plain)
        columns.append([plain, joker])
    return np.ascontiguousarray(np.transpose(columns, (1, 2, 0)), np.int64)
