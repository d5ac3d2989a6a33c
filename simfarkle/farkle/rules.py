"""Farkle's rules as users hold them: the keys, with presets, checks and words."""

from collections.abc import Mapping
from typing import ClassVar, Self

from pydantic import model_validator

from simfarkle.core.inputs.files import PathLike
from simfarkle.farkle.keys import Keys
from simfarkle.farkle.sense import check_together, senseless_values, unmet_needs
from simfarkle.farkle.wording import rules_in_words


class Rules(Keys):
    """House rules for Farkle or 10,000. `Rules.load("miami", opening=750)` makes some."""

    GAME: ClassVar[str] = "farkle"
    PRESETS: ClassVar[tuple[str, ...]] = (
        "miami",
        "ten-thousand",
        "playmonster",
        "facebook",
        "zilch",
        "kingdom-come",
        "busche-neller",
        "greed",
    )

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        check_together(self)
        return self

    def _idle_keys(self) -> Mapping[str, str]:
        return dict(unmet_needs(self))

    def _senseless_values(self) -> Mapping[str, str]:
        return dict(senseless_values(self))

    def _in_words(self) -> Mapping[str, str]:
        return rules_in_words(self)


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `miami`."""


def without_penalty(rules: Rules) -> Rules:
    return Rules.load(rules, farkle_streak=0, streak_penalty=0, score_floor=0)
