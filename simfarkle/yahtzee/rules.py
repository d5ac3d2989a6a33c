"""Yahtzee's rules as users hold them: the keys, with presets, checks and words."""

from collections.abc import Mapping
from typing import Any, ClassVar

from simfarkle.core.inputs.files import PathLike
from simfarkle.yahtzee.boxes import SETS, STRAIGHTS
from simfarkle.yahtzee.keys import Keys, most_upper
from simfarkle.yahtzee.wording import rules_in_words

_STRAIGHT_KEYS = ("small_straight", "large_straight")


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
