"""Golf's rules: the presets, and which keys go together."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import NAMES, RANKS, SUITS
from simfarkle.core.report.phrases import counted
from simfarkle.golf.keys import (
    FEWEST_SLOTS,
    MOST_SLOTS,
    Keys,
    cards_to_cancel,
    slot_count,
    values_by_rank,
)
from simfarkle.golf.wording import rules_in_words

_SPARE_CARDS = 2  # one starts the pile, and one is there to draw


class Rules(Keys):
    """House rules for Golf. `Rules.load(players=4, pair_of_twos=-4)` makes some."""

    GAME: ClassVar[str] = "golf"
    PRESETS: ClassVar[tuple[str, ...]] = (
        "standard",
        "classic",
        "four-card",
        "eight-card",
        "nine-card",
    )
    _HEADINGS: ClassVar[dict[str, str]] = {
        "players": "The deal",
        "replace": "A turn",
        "values": "Scoring",
        "holes": "The match",
    }
    _TABLES: ClassVar[tuple[str, ...]] = ("values",)
    _NOT_KEYS: ClassVar[dict[str, str]] = {
        "rounds hands": "set holes for the length of a match",
        "cards": "set rows and columns for the size of a layout",
        "wilds wild_jokers": "wild cards are not modelled",
    }
    _SIGNED: ClassVar[tuple[str, ...]] = (
        "values",
        "pair_of_twos",
        "joker_value",
        "pair_of_jokers",
        "matched_columns",
        "going_out_penalty",
    )

    @classmethod
    def _laid_over(cls, below: Any, table: Any) -> Any:
        values = values_by_rank(below) | values_by_rank(table)
        return {NAMES[rank]: points for rank, points in values.items()}

    def _entry(self, name: str) -> tuple[str, Any]:
        (rank,) = values_by_rank({name: 0})
        return NAMES[rank], self.values[rank - 1]

    @model_validator(mode="after")
    def _check_the_deal(self) -> Self:
        slots, pack = slot_count(self), self.decks * (RANKS * SUITS + self.jokers)
        if slots > MOST_SLOTS:
            raise SimfarkleError(
                f"columns={self.columns} in {self.rows} rows make {slots} cards, and a layout has "
                f"{FEWEST_SLOTS} to {MOST_SLOTS}. Set fewer columns or rows."
            )
        if (needed := self.players * slots + _SPARE_CARDS) > pack:
            raise SimfarkleError(
                f"Too few cards: {self.players} players with {slots} each need {needed}, with a "
                f"stock and a pile, and there are {pack}. Set decks={self.decks + 1}."
            )
        if self.turn_up >= slots:
            raise SimfarkleError(
                f"turn_up must be from 0 to {slots - 1} in a layout of {slots}, not {self.turn_up}."
            )
        if isinstance(given := self.turn_up_slots, tuple):
            if max(given) > slots:
                raise SimfarkleError(
                    f"turn_up_slots names slot {max(given)}, but the layout has {slots} cards."
                )
            if len(given) != self.turn_up:
                raise SimfarkleError(
                    f"turn_up_slots names {counted(len(given), 'slot')}, but turn_up is "
                    f"{self.turn_up}. Make them agree, or set turn_up_slots=chosen."
                )
        return self

    @model_validator(mode="after")
    def _check_the_play(self) -> Self:
        if self.peek and not self.knock:
            raise SimfarkleError(
                "peek needs knock, since cards that stay face down never end a hole. "
                "Set knock=true, or peek=false."
            )
        if self.cancel == "lines" and self.rows != 3:
            raise SimfarkleError("cancel=lines needs three rows. Set rows=3, or cancel=columns.")
        if self.matched_columns and self.cancel not in ("columns", "lines"):
            raise SimfarkleError(
                f"matched_columns needs columns that cancel, which cancel={self.cancel} does not "
                "have. Set matched_columns=none, or cancel=columns."
            )
        return self

    def _idle_keys(self) -> Mapping[str, str]:
        idle = {
            key: f"{counted(jokers, 'joker')} or more in the pack (such as jokers={max(jokers, 2)})"
            for key, jokers in (("joker_value", 1), ("pair_of_jokers", cards_to_cancel(self)))
            if self.jokers * self.decks < jokers
        }
        if self.cancel == "none":
            cancelling = "cards that cancel (such as cancel=columns)"
            idle |= dict.fromkeys(("pair_of_twos", "pair_of_jokers"), cancelling)
        if SUITS * self.decks < 2 * self.rows:
            idle["matched_columns"] = "cards enough for two columns of one rank (decks=2)"
        if not self.turn_up:
            idle["turn_up_slots"] = "a card to turn up (such as turn_up=2)"
        if self.peek and not self.flip_as_turn and self.flip_on_discard == "never":
            idle["replace"] = "cards that lie face up (peek=false)"
        if self.holes == 1:
            idle["score_limit"] = "more holes than one"
        return idle

    def _is_off(self, key: str) -> bool:
        if key == "joker_value":
            return False
        return super()._is_off(key) or getattr(self, key) in ("chosen", "any")

    def _in_words(self) -> Mapping[str, str]:
        return rules_in_words(self)


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `standard`."""
