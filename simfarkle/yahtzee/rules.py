"""Yahtzee's rules as users hold them: the keys, with presets, checks and words."""

from collections.abc import Mapping
from typing import Any, ClassVar

from simfarkle.core.inputs.files import PathLike
from simfarkle.yahtzee.keys import Keys
from simfarkle.yahtzee.wording import rules_in_words


class Rules(Keys):
    """House rules for Yahtzee. `Rules.load("official", upper_bonus=50)` makes some."""

    GAME: ClassVar[str] = "yahtzee"
    PRESETS: ClassVar[tuple[str, ...]] = ("basic", "official", "free-joker", "yatzy", "yacht")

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
