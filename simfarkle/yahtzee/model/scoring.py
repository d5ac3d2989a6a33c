"""What five dice score in each box."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.dice import Dice, check_rolls, dice_text, parse_dice, roll_numbers
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.results import Column, Result
from simfarkle.yahtzee.boxes import STRAIGHTS, box_label, face_of, parse_box
from simfarkle.yahtzee.model.keeps import ROLL_NUMBER, ROLLS, THROWN, Faces
from simfarkle.yahtzee.rules import Rules, RulesLike, is_scandinavian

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
        if is_scandinavian(rules):
            runs = (_RUNS["large-straight"][STRAIGHTS.index(box)],)
        return any(run <= set(dice) for run in runs)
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
    if box in ("full-house", *STRAIGHTS, "yahtzee"):
        points = getattr(rules, box.replace("-", "_"))
        return sum(dice) if points == "sum" else int(points)
    if box in _SET_SIZES and is_scandinavian(rules):
        return _SET_SIZES[box] * _repeated(dice, _SET_SIZES[box])[-1]
    return sum(dice)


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


def score(dice: Dice, rules: RulesLike = None) -> Result:
    """What a roll scores in each box, jokers and bonuses apart."""
    rules, faces = Rules.load(rules), parse_dice(dice, 5, 5)
    points = points_table(rules)[0, ROLL_NUMBER[faces]].tolist()
    best = box_label(rules.boxes[points.index(max(points))])
    verdict = f"The most is {max(points)}, in {best}; advise says which box is best to fill."
    return Result(
        rules=rules,
        title=f"What {dice_text(faces)} scores",
        rows=[{"box": box, "points": n} for box, n in zip(rules.boxes, points, strict=True)],
        columns=[Column("box"), Column("points")],
        verdict=verdict if max(points) else "These dice score in no box.",
    )


def roll(count: Count, dice: Count = 5, seed: Count | None = None) -> Ints:
    """`count` rolls of `dice` dice, as an array with a roll in each row."""
    from simfarkle.core.run.rolling import roll_dice

    return roll_dice(count, parse_count(dice, "dice", 1, 5), seed)


def score_many(rolls: ArrayLike, rules: RulesLike = None, *, box: str | None = None) -> Ints:
    """The points of each row of `rolls`: a column for each of `rules.boxes`, or just one `box`."""
    rules, checked = Rules.load(rules), check_rolls(rolls, 5, 5)
    by_throw: Ints = points_table(rules)[0].astype(np.int32)[THROWN]
    if box is not None:
        by_throw = by_throw[:, rules.boxes.index(parse_box(box, rules.boxes))]
    return by_throw.take(roll_numbers(checked), axis=0)
