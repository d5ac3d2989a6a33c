"""The keys of Yahtzee, Yatzy and Yacht, and the boxes with the names that people give them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from simfarkle.core.inputs.errors import SimfarkleError, as_text, unknown
from simfarkle.core.inputs.parsing import any_order, parse_count, plain_name, split_list
from simfarkle.core.rules import SWITCH, GameRules, one_of, read_with, whole

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
PAIRS = ("one-pair", "two-pairs")
SETS = ("three-of-a-kind", "four-of-a-kind")
STRAIGHTS = ("small-straight", "large-straight")
EVERY_BOX = (*UPPER, *PAIRS, *SETS, "full-house", *STRAIGHTS, "yahtzee", "chance")

Boxes = str | Iterable[str]
"""Names in any usual spelling: `"aces, 3 of a kind"` or `["ones", "three-of-a-kind"]`."""

_OTHER_NAMES = {
    "ones": "1 1s one ace aces",
    "twos": "2 2s two deuces",
    "threes": "3 3s three treys",
    "fours": "4 4s four",
    "fives": "5 5s five",
    "sixes": "6 6s six",
    "one-pair": "pair 1pair",
    "two-pairs": "twopair 2pair 2pairs",
    "three-of-a-kind": "3ofakind 3ofkind 3ofk 3oak 3kind 3k 3x threekind threeofkind trips",
    "four-of-a-kind": "4ofakind 4ofkind 4ofk 4oak 4kind 4k 4x fourkind fourofkind quads",
    "full-house": "fh house full",
    "small-straight": "smstraight smstr smallstr sstraight ss small shortstraight lowstraight "
    "littlestraight",
    "large-straight": "lgstraight lgstr largestr lstraight ls large lrgstraight longstraight "
    "bigstraight highstraight",
    "yahtzee": "yatzy yacht yahtzees yatzee yz fiveofakind 5ofakind 5ofk 5oak 5kind 5k",
    "chance": "ch choice",
}
BY_NAME = {
    name: box
    for box, names in _OTHER_NAMES.items()
    for name in [box.replace("-", ""), *names.split()]
}

MOST_POINTS, MOST_ROLLS = 1000, 5

_THIRTEEN = tuple(box for box in EVERY_BOX if box not in PAIRS)


def _squeezed(name: object) -> str:
    return re.sub(r"[\s_.'’-]+", "", as_text(name).lower())


def named_box(name: object) -> str | None:
    return BY_NAME.get(_squeezed(name))


def parse_box(name: object, card: Sequence[str]) -> str:
    """The box that `name` means, which must be among those of the `card`."""
    box = named_box(name)
    if box is None:
        raise unknown("box", name, card)
    if box not in card:
        raise SimfarkleError(f"These rules have no {box} box. They have: {', '.join(card)}.")
    return box


def parse_boxes(
    names: object, what: str, card: Sequence[str], usual: Callable[[], Sequence[str]] | None = None
) -> tuple[str, ...]:
    """Boxes in the card's order. `upper` and `lower` are whole sections of it, or of `usual()`."""
    boxes: list[str] = []
    for name in split_list(any_order(names), what):
        if _squeezed(name) in ("upper", "lower"):
            whole = usual() if usual else card
            boxes += [box for box in whole if (box in UPPER) == (_squeezed(name) == "upper")]
        elif as_text(name).strip():
            boxes.append(parse_box(name, card))
    for box in boxes:
        if boxes.count(box) > 1:
            raise SimfarkleError(f"{what} names {box} twice. Remove one.")
    return tuple(box for box in card if box in boxes)


def face_of(box: str) -> int:
    """The face that an upper box counts; 0 for a lower box."""
    return UPPER.index(box) + 1 if box in UPPER else 0


def box_label(box: str) -> str:
    """A box as a sentence names it."""
    return "Yahtzee" if box == "yahtzee" else box.replace("-", " ")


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
