"""Yahtzee's rules as users hold them: the keys, with presets and checks, and in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import dice_text
from simfarkle.core.report.phrases import counted, listed
from simfarkle.yahtzee.keys import SETS, STRAIGHTS, UPPER, Keys, box_label, most_upper

NUMBERS = ("", "one", "two", "three", "four", "five")
TIMES = ("", "once", "twice", "three times", "four times")

_JOKERS = {
    "none": "None: a further Yahtzee scores like any other dice",
    "free": "With the Yahtzee box filled, a Yahtzee may go in any open box; once its own upper "
    "box is filled too, lower boxes pay in full",
    "forced": "With the Yahtzee box filled, a Yahtzee must go in its own upper box, else in a "
    "lower box at full value, else as a zero in an upper box",
}

_STRAIGHT_KEYS = ("small_straight", "large_straight")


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


class Rules(Keys):
    """House rules for Yahtzee. `Rules.load("official", upper_bonus=50)` makes some."""

    GAME: ClassVar[str] = "yahtzee"
    PRESETS: ClassVar[tuple[str, ...]] = ("basic", "official", "free-joker", "yatzy", "yacht")
    _SIGNED: ClassVar[tuple[str, ...]] = ("upper_bonus", "yahtzee_bonus")

    def _idle_keys(self) -> Mapping[str, str]:
        idle = {
            box.replace("-", "_"): f"the {box} box among the boxes"
            for box in (*SETS, "full-house", *STRAIGHTS, "yahtzee")
            if box not in self.boxes
        }
        if "full_house" in idle or not self.full_house:
            idle["five_alike_full_house"] = "a full-house box that scores"
        if all(key in idle or not getattr(self, key) for key in _STRAIGHT_KEYS):
            idle["straights"] = "a straight's box that scores"
        if "yahtzee" in idle or len(self.boxes) == 1:
            idle["joker"] = idle["yahtzee_bonus"] = "the yahtzee box and another among the boxes"
        if (most := most_upper(self)) < self.upper_threshold:
            idle["upper_bonus"] = f"an upper_threshold within the {most} that these boxes can reach"
        if not (most and self.upper_bonus):
            idle["upper_threshold"] = "an upper box and an upper_bonus"
        return idle

    def _senseless_values(self) -> Mapping[str, str]:
        if self.upper_threshold <= (most := most_upper(self)):
            return {}
        fix = "Lower it, or for no bonus set upper_bonus=0."
        return {"upper_threshold": f"is out of reach: the upper boxes hold {most} at most. {fix}"}

    def _in_words(self) -> Mapping[str, str]:
        return rules_in_words(self)

    def _usual_keys(self) -> dict[str, Any]:
        # Checkpoints from before these keys name the preset alone, and so do today's.
        preset = self.load(self.extends).to_dict()
        later = "three_of_a_kind", "four_of_a_kind", "straights"
        return super()._usual_keys() | {key: preset[key] for key in later}


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `basic`."""


def cache_key(rules: Rules, **more: object) -> dict[str, Any]:
    """All that a solved table depends on. Raise the version when a table's meaning changes."""
    return {**rules.to_dict(), "name": None, "extends": None, "version": 1, **more}
