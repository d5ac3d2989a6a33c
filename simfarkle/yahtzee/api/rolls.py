"""Single rolls and turns: what they score, the chance of each box, and the best first moves."""

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import Dice, check_rolls, dice_text, parse_dice, roll_numbers
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.api import charts
from simfarkle.yahtzee.keys import box_label, face_of, parse_box
from simfarkle.yahtzee.model.dice import (
    KEEPS,
    PARTIAL,
    ROLL_COUNT,
    ROLL_NUMBER,
    ROLLS,
    THROWN,
    WITHIN,
    Faces,
    fits,
    points_table,
    turn_values,
)
from simfarkle.yahtzee.model.state import parse_rolls_left
from simfarkle.yahtzee.model.tables import empty_card, game_tables
from simfarkle.yahtzee.ranking import Positions, move_names, rank
from simfarkle.yahtzee.rules import Rules, RulesLike, fill_in_words, keep_in_words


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
    from simfarkle.core.run.streams import roll_dice

    return roll_dice(count, parse_count(dice, "dice", 1, 5), seed)


def score_many(rolls: ArrayLike, rules: RulesLike = None, *, box: str | None = None) -> Ints:
    """The points of each row of `rolls`: a column for each of `rules.boxes`, or just one `box`."""
    rules, checked = Rules.load(rules), check_rolls(rolls, 5, 5)
    by_throw: Ints = points_table(rules)[0].astype(np.int32)[THROWN]
    if box is not None:
        by_throw = by_throw[:, rules.boxes.index(parse_box(box, rules.boxes))]
    return by_throw.take(roll_numbers(checked), axis=0)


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


def openings(rules: RulesLike = None) -> Result:
    """For each of the 252 first rolls: the move for the most points, and the mean game after it."""
    rules = Rules.load(rules)
    rolls = np.array(sorted(range(ROLL_COUNT), key=ROLLS.__getitem__))
    none, card = np.zeros_like(rolls), empty_card(game_tables(rules))
    best = rank(rules, Positions(none + card, none, rolls, none + rules.rolls - 1, none), True)
    names, points, rows = move_names(rules), points_table(rules)[0], []
    for roll, move, value in zip(rolls, best.move, best.value.tolist(), strict=True):
        action, keep, box = names[move]
        row = Row(dice=list(ROLLS[roll]), action=action, keep=None if keep is None else list(keep))
        scored = None if box is None else int(points[roll, move])
        rows.append(Row(row, box=box, points=scored, value=value))
    most, least = (pick(rows, key=lambda row: round(row.value, 9)) for pick in (max, min))
    return Result(
        rules=rules,
        title="The best first move for each roll, exactly",
        rows=rows,
        columns=[
            Column("dice", "Roll"),
            Column("action", "Move", opening_in_words),
            Column("value", "Mean game", ",.2f"),
        ],
        headline={"objective": "points"},
        verdict=f"After the first roll, a game averages from {least.value:,.2f} points "
        f"({dice_text(least.dice)}) to {most.value:,.2f} ({dice_text(most.dice)}).",
    )


def opening_in_words(row: Row) -> str:
    return keep_in_words(row.keep) if row.action == "keep" else fill_in_words(row.box, row.points)
