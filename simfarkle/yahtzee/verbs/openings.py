"""The best first move of a game, for every roll."""

import numpy as np

from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.yahtzee.model.keeps import ROLL_COUNT, ROLLS
from simfarkle.yahtzee.model.scoring import points_table
from simfarkle.yahtzee.model.tables import empty_card, game_tables
from simfarkle.yahtzee.ranking import Positions, move_names, rank
from simfarkle.yahtzee.rules import Rules, RulesLike
from simfarkle.yahtzee.wording import fill_in_words, keep_in_words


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
