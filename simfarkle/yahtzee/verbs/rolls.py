"""Single rolls, and arrays of them."""

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.dice import Dice, check_rolls, dice_text, parse_dice, roll_numbers
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column
from simfarkle.yahtzee.boxes import box_label, parse_box
from simfarkle.yahtzee.model.keeps import ROLL_NUMBER, THROWN
from simfarkle.yahtzee.model.scoring import points_table
from simfarkle.yahtzee.rules import Rules, RulesLike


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
