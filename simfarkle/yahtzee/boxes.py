"""The boxes of a scorecard, and the names that people give them."""

import re
from collections.abc import Callable, Iterable, Sequence

from simfarkle.core.inputs.errors import SimfarkleError, as_text, unknown
from simfarkle.core.inputs.parsing import any_order, split_list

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
