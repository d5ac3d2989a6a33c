"""A roll to picture beside each line of a card."""

from collections.abc import Sequence

import numpy as np

from simfarkle.core.report.printing.page import Dice, Steps
from simfarkle.yahtzee.model.keeps import (
    COUNTS,
    ROLL_CHANCE,
    ROLL_COUNT,
    ROLLS,
    STAND,
)
from simfarkle.yahtzee.model.tables import empty_card, game_tables
from simfarkle.yahtzee.policies.card.patterns import HELD, NO_FIT, KeepLine
from simfarkle.yahtzee.rules import Rules


def with_examples(rules: Rules, lines: Sequence[KeepLine]) -> Steps:
    """Each line with a likely roll that few earlier lines take, and no straight that it spoils.
    Where a line must choose between two faces, the roll shows that choice."""
    card, rolls = empty_card(game_tables(rules)), np.arange(ROLL_COUNT)
    has_run = [any(set(range(low, low + 4)) <= set(dice) for low in (1, 2, 3)) for dice in ROLLS]
    earlier, shown = np.zeros(ROLL_COUNT, int), []
    for line in lines:
        keeps = line.keeps(rules, card, line.rolls_left or 2, rolls)
        fitting = keeps != NO_FIT
        kept = np.where(keeps[:, None] == STAND, HELD, COUNTS[keeps * fitting])
        sizes = kept.sum(axis=1)
        spoils, chooses = has_run & (sizes < 4), (HELD - kept).max(axis=1) > 1
        order = ROLL_CHANCE, chooses, -np.maximum(sizes, 2), ~spoils, earlier == 0, fitting
        roll = np.lexsort(order)[-1]
        dice = ROLLS[roll]
        dark = [
            dice[: place + 1].count(die) <= kept[roll, die - 1] for place, die in enumerate(dice)
        ]
        shown.append((line.text(), Dice(dice, tuple(map(bool, dark)))))
        earlier += fitting
    return Steps(tuple(shown))
