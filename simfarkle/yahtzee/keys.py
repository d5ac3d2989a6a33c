"""The keys of Yahtzee and Yatzy."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import parse_count, plain_name
from simfarkle.core.rules.base import GameRules, one_of, read_with, whole
from simfarkle.yahtzee.boxes import EVERY_BOX, PAIRS, face_of, parse_boxes

MOST_POINTS = 1000

_THIRTEEN = tuple(box for box in EVERY_BOX if box not in PAIRS)


def _points_or_sum(value: object, key: str) -> int | str:
    if plain_name(value) == "sum":
        return "sum"
    return parse_count(value, f'{key} (points, or "sum")', 0, MOST_POINTS)


Points = Annotated[int, whole(0, MOST_POINTS)]


class Keys(GameRules):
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


def is_scandinavian(rules: Keys) -> bool:
    return rules.extends == "yatzy"


def upper_faces(rules: Keys) -> list[int]:
    return [face_of(box) for box in rules.boxes if face_of(box)]
