"""The 462 sets of up to five dice, one turn's arithmetic on them, and what each roll scores.

Keeps are numbered by size, so the last 252 are the rolls: roll r is keep `PARTIAL + r`.
"""

import functools
import itertools

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.notation import every_roll
from simfarkle.yahtzee.keys import STRAIGHTS, box_pays, face_of
from simfarkle.yahtzee.rules import Rules

Faces = tuple[int, ...]

FACES = range(1, 7)
KEEPS: list[Faces] = sorted(
    (keep for size in range(6) for keep in itertools.combinations_with_replacement(FACES, size)),
    key=lambda keep: (len(keep), len(set(keep))),
)
PARTIAL, ROLL_COUNT = 210, 252
STAND = PARTIAL
"""In place of a keep's number, so that it fits a byte: all five dice."""
ROLLS = KEEPS[PARTIAL:]
KEEP_NUMBER = {keep: number for number, keep in enumerate(KEEPS)}
ROLL_NUMBER = {roll: number for number, roll in enumerate(ROLLS)}

COUNTS = np.array([[keep.count(face) for face in FACES] for keep in KEEPS])
"""`[keep, face - 1]`: how many of that face it holds."""
SIZES, DISTINCT = COUNTS.sum(axis=1), (COUNTS > 0).sum(axis=1)
WITHIN = np.asarray((COUNTS[PARTIAL:, None] >= COUNTS[:PARTIAL]).all(axis=2))
"""`[roll, keep]`: whether the roll offers that keep of up to four dice."""

# Counts read as digits in base six: the code of two sets together is the sum of their codes.
_FACE_CODES = 6 ** np.arange(6)
_CODES = COUNTS @ _FACE_CODES
_BY_CODE = np.zeros(6**6, np.uint16)
_BY_CODE[_CODES] = range(len(KEEPS))

ONE_MORE = _BY_CODE[_CODES[:PARTIAL, None] + _FACE_CODES]
"""`[keep, face - 1]`: the keep with that die added."""
ONE_FEWER = np.array(
    [np.resize(_BY_CODE[_CODES[k] - _FACE_CODES[COUNTS[k] > 0]], 5) for k in range(len(KEEPS))]
)
"""`[keep]`: the keep less a die of each of its `DISTINCT` faces, repeated to fill five places."""
RUN_START = np.append(np.unique(6 * SIZES + DISTINCT, return_index=True)[1], len(KEEPS))
"""Where each run of keeps with the same size and number of faces begins."""

_SET_SIZES = {"one-pair": 2, "three-of-a-kind": 3, "four-of-a-kind": 4, "yahtzee": 5}
_RUNS = {
    "small-straight": ({1, 2, 3, 4}, {2, 3, 4, 5}, {3, 4, 5, 6}),
    "large-straight": ({1, 2, 3, 4, 5}, {2, 3, 4, 5, 6}),
}


def keep_numbers(counts: Ints) -> Ints:
    """The keeps that hold `counts[..., face - 1]`."""
    return np.asarray(_BY_CODE[counts @ _FACE_CODES])


def landings(keep: int) -> Ints:
    """The roll that results from each of the 6ⁿ throws of the dice not kept."""
    thrown = 5 - SIZES[keep]
    codes = _FACE_CODES[every_roll(thrown) - 1].sum(axis=1) if thrown else np.zeros(1, int)
    return np.asarray(_BY_CODE[_CODES[keep] + codes] - PARTIAL, np.uint8)


THROWN = landings(0)
"""The roll that each of the 7,776 throws of five dice is."""
ROLL_CHANCE = np.bincount(THROWN) / 6**5


def keep_values(roll_values: Floats) -> Floats:
    """`[keep, ...]`: the mean of `roll_values[roll, ...]` after keeping it and rolling the rest."""
    values = np.empty((len(KEEPS), *roll_values.shape[1:]))
    values[PARTIAL:] = roll_values
    for size in reversed(range(5)):
        keeps = np.flatnonzero(size == SIZES)
        values[keeps] = values[ONE_MORE[keeps]].sum(axis=1) / 6
    return values


def best_keeps(values: Floats) -> Floats:
    """`[roll, ...]`: the value of its best keep, all five dice included."""
    best = values.copy()
    for size in range(5):
        keeps = np.flatnonzero(size == SIZES)
        for larger in ONE_MORE[keeps].T:
            best[larger] = np.maximum(best[larger], best[keeps])
    return best[PARTIAL:]


def turn_values(roll_values: Floats, rerolls: int) -> Floats:
    """`[rolls left - 1, keep, ...]`: each keep's value under best play, from the last roll's."""
    values = np.empty((rerolls, len(KEEPS), *roll_values.shape[1:]))
    for stage in range(rerolls):
        values[stage] = keep_values(best_keeps(values[stage - 1]) if stage else roll_values)
    return values


def _repeated(dice: Faces, times: int) -> list[int]:
    return sorted(face for face in set(dice) if dice.count(face) >= times)


def fits(rules: Rules, box: str, dice: Faces) -> bool:
    """Whether the dice make what the box asks for."""
    if box in _SET_SIZES:
        return bool(_repeated(dice, _SET_SIZES[box]))
    if box in STRAIGHTS:
        runs = _RUNS[box]
        if rules.straights == "fixed":
            runs = (_RUNS["large-straight"][STRAIGHTS.index(box)],)
        return any(run <= set(dice) for run in runs)
    if box == "full-house" and len(set(dice)) == 1:
        return rules.five_alike_full_house
    if box in ("two-pairs", "full-house"):
        return len(_repeated(dice, 2)) == 2 and (box == "two-pairs" or len(set(dice)) == 2)
    return box == "chance" or face_of(box) in dice


def full_points(rules: Rules, box: str, dice: Faces) -> int:
    """What the box pays for dice that fit it, or for a joker."""
    if face := face_of(box):
        return face * dice.count(face)
    if box == "two-pairs":
        pairs = _repeated(dice, 2)
        return 2 * (pairs[0] + pairs[-1])
    pays = box_pays(rules, box)
    if pays == "matching":
        return _SET_SIZES[box] * _repeated(dice, _SET_SIZES[box])[-1]
    return sum(dice) if pays == "sum" else int(pays)


@functools.lru_cache(maxsize=64)
def points_table(rules: Rules) -> Ints:
    """`[joker, roll, box]`: the points. As a joker, five of a kind fit every box."""
    plain = [
        [full_points(rules, box, dice) if fits(rules, box, dice) else 0 for box in rules.boxes]
        for dice in ROLLS
    ]
    table = np.array([plain, plain], np.int64)
    for number, dice in enumerate(ROLLS):
        if len(set(dice)) == 1:
            table[1, number] = [full_points(rules, box, dice) for box in rules.boxes]
    return table
