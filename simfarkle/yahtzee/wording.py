"""Yahtzee's rules and moves in plain words."""

from collections.abc import Sequence

from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.report.phrases import capital, counted, listed, number_word, pattern_in_words
from simfarkle.yahtzee.boxes import ANY_FACE, UPPER, Box, box_label
from simfarkle.yahtzee.keys import Keys, boxes_of, most_upper

TIMES = ("", "once", "twice", "three times", "four times")

_JOKERS = {
    "none": "None: a further Yahtzee scores like any other dice",
    "free": "With the Yahtzee box filled, a Yahtzee may go in any open box; once its own upper "
    "box is filled too, lower boxes pay in full",
    "forced": "With the Yahtzee box filled, a Yahtzee must go in its own upper box, else in a "
    "lower box at full value, else as a zero in an upper box",
}
_RUNS = {
    ("1234", "2345", "3456"): "four in a row",
    ("12345", "23456"): "five in a row",
}


def keep_in_words(keep: Sequence[int], dice: int) -> str:
    return f"keep {dice_text(keep)}" if keep else f"roll all {number_word(dice)} again"


def fill_in_words(box: str, points: int) -> str:
    return f"take {points} in {box_label(box)}" if points else f"give up {box_label(box)}"


def box_heading(box: str) -> str:
    return capital(box_label(box))


def rules_in_words(rules: Keys) -> dict[str, str]:
    rounds, dice = counted(len(rules.boxes), "round"), number_word(rules.dice)
    rerolls = f"reroll any of them {'up to ' * (rules.rolls > 2)}{TIMES[rules.rolls - 1]}"
    rerolls = rerolls if rules.rolls > 1 else "with no reroll"
    words = {"A turn": f"Roll {dice} dice, {rerolls}, and fill a box; {rounds}"}
    upper = [box for box in rules.boxes if box in UPPER]
    if upper:
        heading = "Ones to sixes" if len(upper) == 6 else listed(upper).capitalize()
        words[heading] = "The sum of that face"
        words["Upper bonus"] = _upper_bonus(rules)
    further = {}
    if "yahtzee" in rules.boxes and rules.dice == 5:
        bonus = f"{rules.yahtzee_bonus:,} each, if the Yahtzee box holds {held_yahtzee(rules)}"
        further["Further Yahtzees"] = bonus if rules.yahtzee_bonus else "No bonus"
        further["Joker"] = _JOKERS[rules.joker]
    for name, box in boxes_of(rules).items():
        if name not in UPPER:
            heading = box_heading(name)
            taken = heading in words or heading in further
            words[f"{heading} (a box)" if taken else heading] = _box_in_words(box, rules.dice)
    return words | further


def held_yahtzee(rules: Keys) -> str:
    """What its box then holds."""
    return "a Yahtzee" if "yahtzee" in dict(rules.own_boxes) else f"{rules.yahtzee:,}"


def _upper_bonus(rules: Keys) -> str:
    if not rules.upper_bonus or most_upper(rules) < rules.upper_threshold:
        return "None"
    return f"{rules.upper_bonus:,} for a subtotal of {rules.upper_threshold:,} or more"


def _box_in_words(box: Box, dice: int) -> str:
    needs = [_RUNS.get(box.dice) or listed(map(pattern_in_words, box.dice), "or")]
    if box.only != ANY_FACE:
        needs.append(f"only {listed(f'{face}s' for face in box.only)}")
    pays = f"{box.points:,}" if isinstance(box.points, int) else "their sum"
    if box.points == "sum":
        pays = f"the sum of all {number_word(dice)}"
    if box.plus:
        pays += f", plus {box.plus:,}"
    if box.first_roll:
        pays += f"; {box.first_roll:,} more with no reroll"
    return capital(f"{', with '.join(filter(None, needs)) or 'any dice'}: {pays}")
