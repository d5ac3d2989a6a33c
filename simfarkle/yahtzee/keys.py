"""The keys of Yahtzee, Yatzy and Yacht."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import parse_count, plain_name
from simfarkle.core.rules.base import SWITCH, GameRules, one_of, read_with, whole
from simfarkle.yahtzee.boxes import EVERY_BOX, PAIRS, face_of, parse_boxes

MOST_POINTS, MOST_ROLLS = 1000, 5

_THIRTEEN = tuple(box for box in EVERY_BOX if box not in PAIRS)


def _points_or(*words: str) -> BeforeValidator:
    def parse(value: object, key: str) -> int | str:
        if plain_name(value) in words:
            return plain_name(value)
        choices = " or ".join(f'"{word}"' for word in words)
        return parse_count(value, f"{key} (points, or {choices})", 0, MOST_POINTS)

    return read_with(parse)


Points = Annotated[int, whole(0, MOST_POINTS)]
SetPoints = Annotated[int | Literal["sum", "matching"], _points_or("sum", "matching")]


class Keys(GameRules):
    name: str = "basic"
    extends: str = Field("basic", repr=False, description="The preset underneath")
    rolls: Annotated[int, whole(1, MOST_ROLLS)] = Field(
        3, description="Rolls in a turn, the first included"
    )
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
    three_of_a_kind: SetPoints = Field(
        "sum", description='Points, the "sum" of all five dice, or that of the three "matching"'
    )
    four_of_a_kind: SetPoints = Field(
        "sum", description='Points, the "sum" of all five dice, or that of the four "matching"'
    )
    full_house: Annotated[int | Literal["sum"], _points_or("sum")] = Field(
        25, description='Three of one face and two of another: points, or the "sum" of the dice'
    )
    five_alike_full_house: Annotated[bool, SWITCH] = Field(
        False, description="Five of a kind is a full house too"
    )
    straights: Annotated[Literal["runs", "fixed"], one_of("runs", "fixed")] = Field(
        "runs", description='Any "runs" of four and five faces, or "fixed": 1-5 and 2-6'
    )
    small_straight: Points = Field(30, description="Four faces in a row; if fixed, 1-5")
    large_straight: Points = Field(40, description="Five faces in a row; if fixed, 2-6")
    yahtzee: Points = Field(50, description="Five of a kind")
    boxes: tuple[str, ...] = Field(_THIRTEEN, description="The boxes of the card, one a round")

    @field_validator("boxes", mode="before")
    @classmethod
    def _read_boxes(cls, value: object, info: ValidationInfo) -> tuple[str, ...]:
        boxes = parse_boxes(value, "boxes", EVERY_BOX, lambda: cls.load(info.data["extends"]).boxes)
        if not boxes:
            raise SimfarkleError("boxes must name at least one box, as in boxes=ones,twos.")
        return boxes


def box_pays(rules: Keys, box: str) -> int | str:
    """For dice that fit a lower box: points, the "sum" of all five, or that of those "matching"."""
    if box in (*PAIRS, "chance"):
        return "matching" if box in PAIRS else "sum"
    pays: int | str = getattr(rules, box.replace("-", "_"))
    return pays


def upper_faces(rules: Keys) -> list[int]:
    return [face_of(box) for box in rules.boxes if face_of(box)]


def most_upper(rules: Keys) -> int:
    """The highest upper subtotal."""
    return 5 * sum(upper_faces(rules))
