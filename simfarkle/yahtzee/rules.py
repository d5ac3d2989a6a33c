"""Yahtzee's rules as users hold them: the presets, and which keys go together."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.patterns import check_lengths
from simfarkle.yahtzee.boxes import SETS, STRAIGHTS, Box, own_name, parse_field
from simfarkle.yahtzee.keys import Keys, most_upper
from simfarkle.yahtzee.wording import rules_in_words

_STRAIGHT_KEYS = ("small_straight", "large_straight")


class Rules(Keys):
    """House rules for Yahtzee. `Rules.load("official", upper_bonus=50)` makes some."""

    GAME: ClassVar[str] = "yahtzee"
    PRESETS: ClassVar[tuple[str, ...]] = (
        "basic",
        "official",
        "free-joker",
        "yatzy",
        "yacht",
        "generala",
        "maxi-yatzy",
    )
    _SIGNED: ClassVar[tuple[str, ...]] = ("upper_bonus", "yahtzee_bonus", "own_boxes")
    _TABLES: ClassVar[tuple[str, ...]] = ("own_boxes",)
    _NOT_KEYS: ClassVar[dict[str, str]] = {
        "columns multipliers": "a card with several columns, as in Triple Yahtzee, is not modelled",
        "sides faces": "dice with other than six sides are not modelled",
        "save_rolls saved_rolls": "saving rolls for later turns is not modelled",
        "rounds turns": "a game has one round for each of its boxes",
        "extra": "add a box under own_boxes",
        "players": "give a policy for each seat",
    }

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.dice == 6 and (self.joker != "none" or self.yahtzee_bonus):
            raise SimfarkleError(
                "Six dice have no joker, and no bonus for a further Yahtzee. "
                "Set joker=none and yahtzee_bonus=0, or dice=5."
            )
        for name, box in self.own_boxes:
            check_lengths(box.dice, self.dice, f"own_boxes: {name}")
            if box.points == "matching" and not box.dice:
                raise SimfarkleError(
                    f'own_boxes: {name} pays for the dice "matching" a pattern, but has none. '
                    'Give it dice, or the points "sum".'
                )
            if not box.is_possible:
                raise SimfarkleError(
                    f"own_boxes: no dice fit {name}, since the faces {box.only} make none of its "
                    "patterns. Change only, or dice."
                )
        return self

    def _idle_keys(self) -> Mapping[str, str]:
        built_in = set(self.boxes) - dict(self.own_boxes).keys()
        idle = {
            box.replace(
                "-", "_"
            ): f"the {'built-in ' * (box in self.boxes)}{box} box among the boxes"
            for box in (*SETS, "full-house", *STRAIGHTS, "yahtzee")
            if box not in built_in
        }
        if "full_house" in idle or not self.full_house:
            idle["five_alike_full_house"] = "a full-house box that scores"
        if all(key in idle or not getattr(self, key) for key in _STRAIGHT_KEYS):
            idle["straights"] = "a straight's box that scores"
        if "yahtzee" not in self.boxes or len(self.boxes) == 1:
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

    def _entry(self, name: str) -> tuple[str, Any]:
        own = {box: each for box, each in self.own_boxes if box in self.boxes}
        typed, dot, field = name.rpartition(".")
        if not dot or not own:
            raise SimfarkleError(
                "Name an own box on the card and one of its keys, as in "
                f"own_boxes.{next(iter(own), 'all-even')}.points; not {quoted(name)}."
            )
        if (box := own_name(typed, own)) not in own:
            raise unknown("own box", typed, own)
        field = parse_field(field, box)
        return f"{box}.{field}", self.to_dict()["own_boxes"][box][field]

    def _changes(self) -> dict[str, Any]:
        changes, preset = super()._changes(), self.load(self.extends)
        if "own_boxes" not in changes:
            return changes
        usual, tables = dict(preset.own_boxes), changes["own_boxes"]
        changes["own_boxes"] = {
            name: {
                field: tables[name][field]
                for field, value, before in zip(
                    Box._fields, box, usual.get(name, Box()), strict=True
                )
                if value != before
            }
            for name, box in self.own_boxes
            if box != usual.get(name)
        }
        changes["boxes"] = list(self.boxes)
        if self.boxes == (*preset.boxes, *(box for box in tables if box not in preset.boxes)):
            del changes["boxes"]
        return changes

    def _usual_keys(self) -> dict[str, Any]:
        # Checkpoints from before these keys name the preset alone, and so do today's.
        preset = self.load(self.extends).to_dict()
        later = "three_of_a_kind", "four_of_a_kind", "straights"
        return super()._usual_keys() | {key: preset[key] for key in later}


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `basic`."""


def cache_key(rules: Rules, **more: object) -> dict[str, Any]:
    """All that a solved table depends on. Raise the version when a table's meaning changes."""
    return {**rules.to_dict(), "name": None, "extends": None, "version": 2, **more}
