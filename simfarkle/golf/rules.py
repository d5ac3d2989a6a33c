"""Golf's rules as users hold them: the keys, with presets, checks and words."""

from collections.abc import Mapping
from typing import ClassVar, Self

from pydantic import model_validator

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.golf.keys import FEWEST_PLAYERS, MOST_PLAYERS, Keys
from simfarkle.golf.wording import rules_in_words


class Rules(Keys):
    """House rules for Golf. `Rules.load(players=4, pair_of_twos=-4)` makes some."""

    GAME: ClassVar[str] = "golf"
    PRESETS: ClassVar[tuple[str, ...]] = ("standard", "classic")

    @model_validator(mode="after")
    def _check_jokers(self) -> Self:
        for key in ("joker_value", "pair_of_jokers"):
            usual = Keys.model_fields[key].default
            if not self.jokers and getattr(self, key) != usual:
                raise SimfarkleError(
                    f"{key} is {getattr(self, key)}, but the deck has no jokers. "
                    f"Set jokers=2 to add them, or {key}={usual} to play without."
                )
        return self

    def _in_words(self) -> Mapping[str, str]:
        return rules_in_words(self)


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `standard`."""


def seating(rules: RulesLike, players: int, hint: str) -> Rules:
    """The rules for this many players. Rules that name another number are refused, not changed."""
    rules = Rules.load(rules)
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        raise SimfarkleError(
            f"Golf is for {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {players}. Give {hint}."
        )
    if players == rules.players:
        return rules
    if "players" in rules.model_fields_set:
        raise SimfarkleError(
            f"These rules are for {rules.players} players, not {players}. "
            f"Give {hint}, or set players={players}."
        )
    return Rules.load(rules, players=players)
