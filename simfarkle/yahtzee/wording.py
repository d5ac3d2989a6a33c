"""Yahtzee's rules and moves in plain words."""

from collections.abc import Sequence

from simfarkle.core.inputs.dice import dice_text
from simfarkle.core.report.phrases import counted, listed
from simfarkle.yahtzee.boxes import UPPER, box_label
from simfarkle.yahtzee.keys import Keys, most_upper

NUMBERS = ("", "one", "two", "three", "four", "five")
TIMES = ("", "once", "twice", "three times", "four times")

_JOKERS = {
    "none": "None: a further Yahtzee scores like any other dice",
    "free": "With the Yahtzee box filled, a Yahtzee may go in any open box; once its own upper "
    "box is filled too, lower boxes pay in full",
    "forced": "With the Yahtzee box filled, a Yahtzee must go in its own upper box, else in a "
    "lower box at full value, else as a zero in an upper box",
}


def keep_in_words(keep: Sequence[int]) -> str:
    return f"keep {dice_text(keep)}" if keep else "roll all five again"


def fill_in_words(box: str, points: int) -> str:
    return f"take {points} in {box_label(box)}" if points else f"give up {box_label(box)}"


def rules_in_words(rules: Keys) -> dict[str, str]:
    rounds = counted(len(rules.boxes), "round")
    rerolls = f"reroll any of them {'up to ' * (rules.rolls > 2)}{TIMES[rules.rolls - 1]}"
    rerolls = rerolls if rules.rolls > 1 else "with no reroll"
    words = {"A turn": f"Roll five dice, {rerolls}, and fill a box; {rounds}"}
    upper = [box for box in rules.boxes if box in UPPER]
    if upper:
        heading = "Ones to sixes" if len(upper) == 6 else listed(upper).capitalize()
        words[heading] = "The sum of that face"
        words["Upper bonus"] = _upper_bonus(rules)
    scores = _lower_scores(rules)
    words |= {box_label(box).capitalize(): scores[box] for box in rules.boxes if box in scores}
    if "yahtzee" in rules.boxes:
        bonus = f"{rules.yahtzee_bonus:,} each, if the Yahtzee box holds {rules.yahtzee:,}"
        words["Further Yahtzees"] = bonus if rules.yahtzee_bonus else "No bonus"
        words["Joker"] = _JOKERS[rules.joker]
    return words


def _upper_bonus(rules: Keys) -> str:
    if not rules.upper_bonus or most_upper(rules) < rules.upper_threshold:
        return "None"
    return f"{rules.upper_bonus:,} for a subtotal of {rules.upper_threshold:,} or more"


def _set_score(pays: int | str, size: str) -> str:
    if isinstance(pays, int):
        return f"{size.capitalize()} or more alike: {pays:,}"
    return "The sum of all five" if pays == "sum" else f"The sum of those {size}"


def _lower_scores(rules: Keys) -> dict[str, str]:
    fixed, or_five = rules.straights == "fixed", ", or five alike" * rules.five_alike_full_house
    house = "the sum of all five" if rules.full_house == "sum" else f"{rules.full_house:,}"
    return {
        "one-pair": "The sum of the pair",
        "two-pairs": "The sum of two different pairs",
        "three-of-a-kind": _set_score(rules.three_of_a_kind, "three"),
        "four-of-a-kind": _set_score(rules.four_of_a_kind, "four"),
        "full-house": f"Three of one face and two of another{or_five}: {house}",
        "small-straight": f"{'1-5' if fixed else 'Four in a row'}: {rules.small_straight:,}",
        "large-straight": f"{'2-6' if fixed else 'Five in a row'}: {rules.large_straight:,}",
        "yahtzee": f"Five of a kind: {rules.yahtzee:,}",
        "chance": "The sum of any five",
    }
