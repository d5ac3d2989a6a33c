"""The keys of Yahtzee and Yatzy."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, ValidationInfo, field_validator

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import parse_count, plain_name
from simfarkle.core.rules.base import GameRules, one_of, read_with, whole
from simfarkle.yahtzee.boxes import EVERY_BOX, PAIRS, parse_boxes

MOST_POINTS = 1000

_THIRTEEN = tuple(box for box in EVERY_BOX if box not in PAIRS)


def _points_or_sum(value: object, key: str) -> int | str:
    if plain_name(value) == "sum":
        return "sum"
    return parse_count(value, f'{key} (points, or "sum")', 0, MOST_POINTS)


Points = Annotated[int, whole(0, MOST_POINTS)]


class Rules(GameRules):
    """House rules for Yahtzee. `Rules.load("official", upper_bonus=50)` makes some."""

    GAME: ClassVar[str] = "yahtzee"
    PRESETS: ClassVar[tuple[str, ...]] = ("basic", "official", "free-joker", "yatzy")

    name: str = "basic"
    extends: str = Field("basic", repr=False, description="How the other boxes score")
    upper_bonus: Points = Field(35, description="The bonus for the upper section; 0 = none")
    upper_threshold: Annotated[int, whole(1, MOST_POINTS)] = Field(
        63, description="The upper subtotal that earns the bonus"
    )
    yahtzee_bonus: Points = Field(
        0, description="For each further Yahtzee, once the Yahtzee box holds one"
    )
    joker: Annotated[Literal["none", "free", "forced"], one_of("none", "free", "forced")] = Field(
        "none", description='A Yahtzee once its box is filled: "none", "free" or "forced" joker'
    )
    full_house: Annotated[int | Literal["sum"], read_with(_points_or_sum)] = Field(
        25, description='Three of one face and two of another: points, or the "sum" of the dice'
    )
    small_straight: Points = Field(30, description="Four faces in a row; in yatzy, 1-5")
    large_straight: Points = Field(40, description="Five faces in a row; in yatzy, 2-6")
    yahtzee: Points = Field(50, description="Five of a kind")
    boxes: tuple[str, ...] = Field(_THIRTEEN, description="The boxes of the card, one a round")

    @field_validator("boxes", mode="before")
    @classmethod
    def _read_boxes(cls, value: object, info: ValidationInfo) -> tuple[str, ...]:
        card = EVERY_BOX if info.data["extends"] == "yatzy" else _THIRTEEN
        boxes = parse_boxes(value, "boxes", card)
        if not boxes:
            raise SimfarkleError("boxes must name at least one box, as in boxes=ones,twos.")
        return boxes

    def _in_words(self) -> Mapping[str, str]:
        from simfarkle.yahtzee.wording import rules_in_words

        return rules_in_words(self)


RulesLike = Rules | PathLike | None
"""Rules, a preset's name, a rule file, or None for `basic`."""


def is_scandinavian(rules: Rules) -> bool:
    return rules.extends == "yatzy"


def cache_key(rules: Rules, **more: object) -> dict[str, Any]:
    """All that a solved table depends on. Raise the version when a table's meaning changes."""
    return {**rules.to_dict(), "name": None, "version": 1, **more}
