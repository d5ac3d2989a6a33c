"""A scorecard as a player describes it, checked against the rules."""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_count, parse_switch
from simfarkle.core.report.phrases import listed
from simfarkle.yahtzee.boxes import UPPER, Boxes, parse_boxes
from simfarkle.yahtzee.model.tables import MOST_UPPER, box_bit, game_tables, possible_subtotals
from simfarkle.yahtzee.rules import Rules


class Scorecard(NamedTuple):
    card: int
    upper: int
    """0 if it was left out, as it may be where it cannot decide the bonus."""
    upper_known: bool
    has_yahtzee: bool


def open_boxes(rules: Rules, card: int) -> tuple[str, ...]:
    return tuple(box for index, box in enumerate(rules.boxes) if card >> index & 1)


def parse_rolls_left(rules: Rules, value: Count) -> int:
    return parse_count(value, f"rolls left (with rolls={rules.rolls})", 0, rules.rolls - 1)


def parse_need(value: Count) -> int:
    return parse_count(value, "need", 1, limits.POINTS)


def parse_scorecard(
    rules: Rules,
    open: Boxes | None,
    filled: Boxes | None,
    upper: Count | None,
    has_yahtzee: object,
    may_be_full: bool = False,
) -> Scorecard:
    boxes = _parse_open(rules, open, filled)
    if not boxes and not may_be_full:
        raise SimfarkleError("The card is full, so the game is over. Leave at least one box open.")
    card, game = sum(box_bit(rules, box) for box in boxes), game_tables(rules)
    if holds := parse_switch(has_yahtzee, "has_yahtzee"):
        if "yahtzee" not in rules.boxes:
            raise SimfarkleError("These rules have no Yahtzee box. Leave out --has-yahtzee.")
        if "yahtzee" in boxes:
            raise SimfarkleError(
                f"--has-yahtzee says that the Yahtzee box holds {rules.yahtzee}, but it is open. "
                "List it as filled, or leave out --has-yahtzee."
            )
        card |= game.yahtzee_bit if rules.yahtzee_bonus else 0
    return Scorecard(card, _parse_upper(rules, card, upper), upper is not None, holds)


def _parse_open(rules: Rules, open: Boxes | None, filled: Boxes | None) -> tuple[str, ...]:
    done = () if filled is None else parse_boxes(filled, "--filled", rules.boxes)
    rest = tuple(box for box in rules.boxes if box not in done)
    boxes = rest if open is None else parse_boxes(open, "--open", rules.boxes)
    if both := [box for box in boxes if box in done]:
        raise SimfarkleError(
            f"{listed(both)} cannot be both open and filled. Give --open or --filled, not both."
        )
    if filled is not None and boxes != rest:
        missing = listed([box for box in rest if box not in boxes])
        raise SimfarkleError(
            f"Give --open or --filled, not both: {missing} would be neither open nor filled."
        )
    return boxes


def _parse_upper(rules: Rules, card: int, upper: Count | None) -> int:
    game = game_tables(rules)
    possible = np.flatnonzero(possible_subtotals(rules)[card & game.upper_bits])
    filled = [box for box in rules.boxes if box in UPPER and not card & box_bit(rules, box)]
    if upper is None:
        if filled and game.row_offset[card & game.upper_bits].any():
            raise SimfarkleError(
                "The bonus depends on the upper subtotal. "
                f"Give the points in {listed(filled)} as --upper."
            )
        return 0
    subtotal = parse_count(upper, "upper", 0, MOST_UPPER)
    if subtotal in possible:
        return subtotal
    if not filled:
        raise SimfarkleError(
            f"No upper box is filled, so the upper subtotal cannot be {subtotal}. "
            "List the filled boxes with --filled, or leave out --upper."
        )
    raise SimfarkleError(
        f"An upper subtotal of {subtotal} is impossible with only {listed(filled)} filled. "
        f"Check the sum, without the bonus: the nearest is {nearest(possible, subtotal)}."
    )


def nearest(possible: Ints, points: int) -> str:
    """The sorted values on either side of an impossible one, in words."""
    near = [*possible[possible < points][-1:], *possible[possible > points][:1]]
    return listed([f"{value:,}" for value in near], "or")
