"""The keys of Yahtzee and its relatives, and the boxes that they describe."""

import functools
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    field_validator,
)

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.rules import SWITCH, GameRules, one_of, read_with, whole
from simfarkle.yahtzee.boxes import (
    BUILT_IN,
    MOST_BOXES,
    MOST_POINTS,
    PAIRS,
    Box,
    face_of,
    in_card_order,
    own_fields,
    parse_boxes,
    points_or,
)

FEWEST_DICE, MOST_DICE, MOST_ROLLS = 5, 6, 5

_THIRTEEN = tuple(box for box in BUILT_IN if box not in PAIRS)

Points = Annotated[int, whole(0, MOST_POINTS)]
SetPoints = Annotated[int | Literal["sum", "matching"], read_with(points_or("sum", "matching"))]
OwnBoxes = tuple[tuple[str, Box], ...]


class _Added(NamedTuple):
    """A value of `boxes`, with the own boxes of a later layer."""

    boxes: object
    own: tuple[str, ...]


def _parse_own_boxes(value: object) -> OwnBoxes:
    return tuple((name, Box(**fields)) for name, fields in own_fields(value).items())


def _as_tables(boxes: OwnBoxes) -> dict[str, dict[str, Any]]:
    return {name: box._asdict() | {"dice": list(box.dice)} for name, box in boxes}


class Keys(GameRules):
    name: str = "basic"
    extends: str = Field("basic", repr=False, description="The preset underneath")
    dice: Annotated[int, whole(FEWEST_DICE, MOST_DICE)] = Field(5, description="5 or 6")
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
        "sum", description='Points, the "sum" of all the dice, or that of the three "matching"'
    )
    four_of_a_kind: SetPoints = Field(
        "sum", description='Points, the "sum" of all the dice, or that of the four "matching"'
    )
    full_house: SetPoints = Field(
        25, description='Three of one face and two of another: points, "sum" or "matching"'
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
    own_boxes: Annotated[
        OwnBoxes, PlainValidator(_parse_own_boxes), PlainSerializer(_as_tables)
    ] = Field(
        (),
        description="Boxes of your own. End the file with, say, [own_boxes.all-even] above only = "
        '"246"; a box may also have dice, points, plus and first_roll.',
    )
    boxes: tuple[str, ...] = Field(_THIRTEEN, description="The boxes of the card, one a round")

    @classmethod
    def _stacked(cls, *layers: Mapping[str, Any]) -> dict[str, Any]:
        """A new own box joins the card, unless its layer says which boxes there are."""
        keys: dict[str, Any] = {}
        for layer in layers:
            known = own_fields(keys.get("own_boxes", ()))
            keys = super()._stacked(keys, layer)
            new = tuple(box for box in own_fields(keys.get("own_boxes", ())) if box not in known)
            if new and "boxes" not in layer:
                keys["boxes"] = _Added(keys.get("boxes", "upper,lower"), new)
        return keys

    @classmethod
    def _laid_over(cls, below: Any, table: Any) -> Any:
        boxes = own_fields(below)
        changes = own_fields(table, boxes)
        if boxes and not changes:
            raise SimfarkleError("own_boxes cannot be taken away. Leave them out of boxes instead.")
        return boxes | {name: boxes.get(name, {}) | each for name, each in changes.items()}

    @field_validator("boxes", mode="before")
    @classmethod
    def _read_boxes(cls, value: object, info: ValidationInfo) -> tuple[str, ...]:
        own = [name for name, _ in info.data.get("own_boxes", ())]

        def usual() -> list[str]:
            preset = cls.load(info.data["extends"])
            return [*preset.boxes, *(box for box in own if box not in dict(preset.own_boxes))]

        def read(value: object) -> tuple[str, ...]:
            if isinstance(value, _Added):
                return (*in_card_order(read(value.boxes)), *value.own)
            return parse_boxes(value, "boxes", [*dict.fromkeys([*BUILT_IN, *own])], usual)

        boxes = in_card_order(read(value))
        if not boxes:
            raise SimfarkleError("boxes must name at least one box, as in boxes=ones,twos.")
        if len(boxes) > MOST_BOXES:
            raise SimfarkleError(
                f"A card has at most {MOST_BOXES} boxes, not {len(boxes)}. List fewer as boxes."
            )
        return boxes


@functools.lru_cache(maxsize=64)
def boxes_of(rules: Keys) -> dict[str, Box]:
    """Those on the card, built in or not."""
    small: tuple[str, ...] = ("1234", "2345", "3456")
    large: tuple[str, ...] = ("12345", "23456")
    if rules.straights == "fixed":
        small, large = large[:1], large[1:]
    houses = ("AAABB", "AAAAA") if rules.five_alike_full_house else ("AAABB",)
    boxes = {
        "one-pair": Box(("AA",), points="matching"),
        "two-pairs": Box(("AABB",), points="matching"),
        "three-of-a-kind": Box(("AAA",), points=rules.three_of_a_kind),
        "four-of-a-kind": Box(("AAAA",), points=rules.four_of_a_kind),
        "full-house": Box(houses, points=rules.full_house),
        "small-straight": Box(small, points=rules.small_straight),
        "large-straight": Box(large, points=rules.large_straight),
        "yahtzee": Box(("AAAAA",), points=rules.yahtzee),
        "chance": Box(),
    }
    for box in filter(face_of, BUILT_IN):
        alike = tuple(str(face_of(box)) * count for count in range(1, rules.dice + 1))
        boxes[box] = Box(alike, points="matching")
    boxes.update(rules.own_boxes)
    return {box: boxes[box] for box in rules.boxes}


def upper_faces(rules: Keys) -> list[int]:
    return [face_of(box) for box in rules.boxes if face_of(box)]


def most_upper(rules: Keys) -> int:
    """The highest upper subtotal."""
    return rules.dice * sum(upper_faces(rules))
