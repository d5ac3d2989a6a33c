"""What five dice score in each box."""

import functools

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.yahtzee.boxes import STRAIGHTS, face_of
from simfarkle.yahtzee.keys import box_pays
from simfarkle.yahtzee.model.keeps import ROLLS, Faces
from simfarkle.yahtzee.rules import Rules

_SET_SIZES = {"one-pair": 2, "three-of-a-kind": 3, "four-of-a-kind": 4, "yahtzee": 5}
_RUNS = {
    "small-straight": ({1, 2, 3, 4}, {2, 3, 4, 5}, {3, 4, 5, 6}),
    "large-straight": ({1, 2, 3, 4, 5}, {2, 3, 4, 5, 6}),
}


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
