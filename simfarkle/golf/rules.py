"""Golf's rules as users hold them: the keys, with presets, checks and words."""

from collections.abc import Mapping
from typing import ClassVar

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.report.phrases import counted
from simfarkle.golf.keys import FEWEST_PLAYERS, MOST_PLAYERS, Keys
from simfarkle.golf.wording import rules_in_words


class Rules(Keys):
    """House rules for Golf. `Rules.load(players=4, pair_of_twos=-4)` makes some."""

    GAME: ClassVar[str] = "golf"
    PRESETS: ClassVar[tuple[str, ...]] = ("standard", "classic")
    _SIGNED: ClassVar[tuple[str, ...]] = (
        "values",
        "pair_of_twos",
        "joker_value",
        "pair_of_jokers",
        "going_out_penalty",
    )

    def _idle_keys(self) -> Mapping[str, str]:
        needs = {"joker_value": 1, "pair_of_jokers": 2}
        return {
            key: f"at least {counted(jokers, 'joker')} in the pack (such as jokers=2)"
            for key, jokers in needs.items()
            if self.jokers * self.decks < jokers
        }

    def _is_off(self, key: str) -> bool:
        return key != "joker_value" and super()._is_off(key)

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
