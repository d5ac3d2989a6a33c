"""The chance of each box within one turn, for a player who goes for nothing else."""

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.dice import Dice, dice_text, parse_dice
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.boxes import box_label, face_of
from simfarkle.yahtzee.model.keeps import (
    KEEPS,
    PARTIAL,
    ROLL_NUMBER,
    ROLLS,
    WITHIN,
    Faces,
    turn_values,
)
from simfarkle.yahtzee.model.scorecard import parse_rolls_left
from simfarkle.yahtzee.model.scoring import fits, points_table
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.verbs import charts


def odds(
    dice: Dice | None = None, rules: RulesLike = None, *, rolls_left: Count | None = None
) -> Result:
    """The best chance of each box this turn: from `dice` (by default a first roll), or afresh."""
    rules = Rules.load(rules)
    if dice is None and rolls_left is not None:
        raise SimfarkleError("--rolls-left needs dice. Give the roll, or leave it out.")
    faces = None if dice is None else parse_dice(dice, 5, 5)
    left = parse_rolls_left(rules, rules.rolls - 1 if rolls_left is None else rolls_left)
    made = np.array([[_made(rules, box, roll) for box in rules.boxes] for roll in ROLLS], float)
    chances, keeps = _best(made, faces, left)
    means, mean_keeps = _best(points_table(rules)[0].astype(float), faces, left)
    rows = []
    for index, box in enumerate(rules.boxes):
        # Where the chance is beyond changing, the keep is the one for the most points.
        keep = mean_keeps[index] if box == "chance" or not chances[index] else keeps[index]
        row = Row(box=box, probability=min(float(chances[index]), 1.0))
        kept = None if keep is None else list(keep)
        rows.append(Row(row, mean_points=float(means[index]), keep=kept))
    columns = [
        Column("box"),
        Column("probability", "Chance", ".2%"),
        Column("mean_points", format=".2f"),
    ]
    notes = ["Each figure is for a player who goes for that box alone: its chance, or its points."]
    if any(map(face_of, rules.boxes)):
        notes.append("An upper box counts as made with three or more of its face.")
    return Result(
        rules=rules,
        title="The chance of each box "
        + (f"from {dice_text(faces)}, with {counted(left, 'roll')} left" if faces else "in a turn"),
        rows=rows,
        columns=[*columns, Column("keep", missing="none")] if faces and left else columns,
        notes=notes,
        verdict=_verdict(rows),
        chart=charts.draw_odds,
    )


def _made(rules: Rules, box: str, dice: Faces) -> bool:
    return dice.count(face_of(box)) >= 3 if face_of(box) else fits(rules, box, dice)


def _best(final: Floats, dice: Faces | None, left: int) -> tuple[Floats, list[Faces | None]]:
    """By box: the best mean of `final[roll, box]`, and the keep that gives it."""
    no_keeps: list[Faces | None] = [None] * final.shape[1]
    if dice is None:
        return turn_values(final, left + 1)[-1, 0], no_keeps
    roll = ROLL_NUMBER[dice]
    if not left:
        return final[roll], no_keeps
    offered = np.array([PARTIAL + roll, *np.flatnonzero(WITHIN[roll])[::-1]])
    values = turn_values(final, left)[-1, offered]
    return values.max(axis=0), [KEEPS[k] for k in offered[values.round(12).argmax(axis=0)]]


def _verdict(rows: list[Row]) -> str:
    open_question = [row for row in rows if 0 < row.probability < 1 - 1e-12]
    if not open_question:
        return f"These dice make {sum(row.probability > 0 for row in rows)} of the boxes."
    best = max(open_question, key=lambda row: round(row.probability, 12))
    return f"Sure boxes aside, the likeliest is {box_label(best.box)}, at {best.probability:.1%}."
