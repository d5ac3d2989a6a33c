"""Single rolls and turns: what they score, the chance of each box, and the best first moves."""

import numpy as np
from numpy.typing import ArrayLike

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import Dice, check_rolls, dice_text, parse_dice, roll_numbers
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.inputs.patterns import Faces
from simfarkle.core.report.phrases import chance_digits, counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.api import charts
from simfarkle.yahtzee.boxes import Box, box_label, face_of, parse_box
from simfarkle.yahtzee.keys import MOST_DICE, boxes_of
from simfarkle.yahtzee.model.dice import dice_sets, fitting, points_table
from simfarkle.yahtzee.model.state import parse_rolls_left
from simfarkle.yahtzee.model.tables import empty_card, game_tables, hand_of
from simfarkle.yahtzee.ranking import Positions, move_names, rank
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.wording import fill_in_words, keep_in_words


def score(dice: Dice, rules: RulesLike = None) -> Result:
    """What a roll scores in each box, jokers and bonuses apart."""
    rules = Rules.load(rules)
    faces, sets = parse_dice(dice, rules.dice, rules.dice), dice_sets(rules.dice)
    points, *served = points_table(rules)[0, sets.roll_number[faces] :: len(sets.rolls)].tolist()
    more = [
        f"With no reroll, {box_label(box)} scores {first}."
        for box, later, first in zip(rules.boxes, points, *served or [points], strict=True)
        if first != later
    ]
    best = box_label(rules.boxes[points.index(max(points))])
    verdict = f"The most is {max(points)}, in {best}; advise says which box is best to fill."
    return Result(
        rules=rules,
        title=f"What {dice_text(faces)} scores",
        rows=[{"box": box, "points": n} for box, n in zip(rules.boxes, points, strict=True)],
        columns=[Column("box"), Column("points")],
        notes=more,
        verdict=verdict if max(points) else "These dice score in no box.",
    )


def roll(count: Count, dice: Count = 5, seed: Count | None = None) -> Ints:
    """`count` rolls of `dice` dice, as an array with a roll in each row."""
    from simfarkle.core.run.streams import roll_dice

    return roll_dice(count, parse_count(dice, "dice", 1, MOST_DICE), seed)


def score_many(rolls: ArrayLike, rules: RulesLike = None, *, box: str | None = None) -> Ints:
    """The points of each row of `rolls`: a column for each of `rules.boxes`, or just one `box`."""
    rules = Rules.load(rules)
    checked = check_rolls(rolls, rules.dice, rules.dice)
    by_throw: Ints = points_table(rules)[0].astype(np.int32)[dice_sets(rules.dice).thrown]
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
    faces = None if dice is None else parse_dice(dice, rules.dice, rules.dice)
    left = parse_rolls_left(rules, rules.rolls - 1 if rolls_left is None else rolls_left)
    made = np.transpose([_made(rules.dice, *each) for each in boxes_of(rules).items()])
    chances, keeps = _best(rules, made.astype(float), faces, left)
    means, mean_keeps = _best(rules, points_table(rules)[0].astype(float), faces, left)
    rows = []
    for index, box in enumerate(rules.boxes):
        # Where the chance is beyond changing, the keep is the one for the most points.
        keep = mean_keeps[index] if made[:, index].all() or not chances[index] else keeps[index]
        row = Row(box=box, probability=min(float(chances[index]), 1.0))
        kept, for_mean = (
            None if each is None else list(each) for each in (keep, mean_keeps[index])
        )
        rows.append(Row(row, mean_points=float(means[index]), keep=kept, mean_keep=for_mean))
    columns = [
        Column("box"),
        Column("probability", "Chance", ".2%"),
        Column("mean_points", format=".2f"),
    ]
    if faces and left:
        columns.insert(2, Column("keep", "Keep for that", missing="none"))
        columns.append(Column("mean_keep", "Keep for those", missing="none"))
    notes = ["Each figure is for a player who goes for that box alone: its chance, or its points."]
    if any(map(face_of, rules.boxes)):
        notes.append("An upper box counts as made with three or more of its face.")
    return Result(
        rules=rules,
        title="The chance of each box "
        + (f"from {dice_text(faces)}, with {counted(left, 'roll')} left" if faces else "in a turn"),
        rows=rows,
        columns=columns,
        notes=notes,
        verdict=_verdict(rows),
        chart=charts.draw_odds,
    )


def _made(dice: int, name: str, box: Box) -> Bools:
    """By roll."""
    return fitting(dice, Box((str(face_of(name)) * 3,)) if face_of(name) else box)


def _best(
    rules: Rules, final: Floats, dice: Faces | None, left: int
) -> tuple[Floats, list[Faces | None]]:
    """By box: the best mean of `final[hand, box]`, and the keep that gives it."""
    sets = dice_sets(rules.dice)
    no_keeps: list[Faces | None] = [None] * final.shape[1]
    if dice is None:
        return sets.whole_turn(final, rules.rolls), no_keeps
    roll = sets.roll_number[dice]
    if not left:
        return final[roll], no_keeps
    offered = np.array([sets.partial + roll, *np.flatnonzero(sets.within[roll])[::-1]])
    values = sets.turn_values(final, rules.rolls)[left - 1, offered]
    return values.max(axis=0), [sets.keeps[k] for k in offered[values.round(12).argmax(axis=0)]]


def _verdict(rows: list[Row]) -> str:
    open_question = [row for row in rows if 0 < row.probability < 1 - 1e-5]
    if not open_question:
        return f"These dice make {sum(row.probability > 0 for row in rows)} of the boxes."
    best = max(open_question, key=lambda row: round(row.probability, 12))
    chance = f"{best.probability:{chance_digits('.1%', best.probability)}}"
    return f"Sure boxes aside, the likeliest is {box_label(best.box)}, at {chance}."


def openings(rules: RulesLike = None) -> Result:
    """For each first roll: the move for the most points, and the mean game after it."""
    rules = Rules.load(rules)
    game, faces = game_tables(rules), dice_sets(rules.dice).rolls
    rolls = np.array(sorted(range(len(faces)), key=faces.__getitem__))
    none, card = np.zeros_like(rolls), empty_card(game)
    best = rank(rules, Positions(none + card, none, rolls, none + rules.rolls - 1, none), True)
    names, points, rows = move_names(rules), points_table(rules)[0], []
    for roll, move, value in zip(rolls, best.move, best.value.tolist(), strict=True):
        action, keep, box = names[move]
        row = Row(dice=list(faces[roll]), action=action, keep=None if keep is None else list(keep))
        scored = None if box is None else int(points[hand_of(game, roll, rules.rolls - 1), move])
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
    if row.action == "keep":
        return keep_in_words(row.keep, len(row.dice))
    return fill_in_words(row.box, row.points)
