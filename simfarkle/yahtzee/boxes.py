"""Boxes: what one asks for and pays, the names that people give them, and a family's own."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted, unknown
from simfarkle.core.inputs.notation import parse_dice
from simfarkle.core.inputs.parsing import (
    any_order,
    parse_choice,
    parse_count,
    parse_table,
    plain_name,
    split_list,
)
from simfarkle.core.inputs.patterns import parse_patterns, showing
from simfarkle.core.records.reading import plain

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
PAIRS = ("one-pair", "two-pairs")
SETS = ("three-of-a-kind", "four-of-a-kind")
STRAIGHTS = ("small-straight", "large-straight")
BUILT_IN = (*UPPER, *PAIRS, *SETS, "full-house", *STRAIGHTS, "yahtzee", "chance")
ANY_FACE = "123456"
MOST_BOXES, MOST_POINTS = 20, 1000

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
_SECTIONS = ("upper", "lower")
_TAKEN = (*UPPER, *_SECTIONS, "none", "total", "upperbonus", "yahtzeebonus")
_LONGEST_NAME = 40


class Box(NamedTuple):
    dice: tuple[str, ...] = ()
    """Patterns, of which some of the dice must show one. With none, any dice will do."""
    only: str = ANY_FACE
    """The faces that every die must show."""
    points: int | str = "sum"
    """Or the "sum" of all the dice, or that of those "matching" the best pattern."""
    plus: int = 0
    first_roll: int = 0

    @property
    def is_possible(self) -> bool:
        """Whether some dice, all of the faces allowed, show one of the patterns."""
        allowed = set(map(int, self.only))
        shown = (dice for pattern in self.dice for dice in showing(pattern))
        return not self.dice or any(allowed.issuperset(dice) for dice in shown)


def face_of(box: str) -> int:
    """The face that an upper box counts; 0 for a lower box."""
    return UPPER.index(box) + 1 if box in UPPER else 0


def box_label(box: str) -> str:
    """A box as a sentence names it."""
    return "Yahtzee" if box == "yahtzee" else re.sub("(?<=[a-z])-(?=[a-z])", " ", box)


def _squeezed(name: object) -> str:
    return re.sub(r"[\s_.!'-]+", "", plain(as_text(name)))


def named_box(name: object, card: Sequence[str]) -> str | None:
    """A name on the `card` comes before any other meaning."""
    typed = _squeezed(name)
    own = (box for box in card if box not in BUILT_IN and _squeezed(box) == typed)
    return next(own, BY_NAME.get(typed))


def parse_box(name: object, card: Sequence[str]) -> str:
    """The box that `name` means, which must be among those of the `card`."""
    box = named_box(name, card)
    if box is None:
        raise unknown("box", name, card)
    if box not in card:
        raise SimfarkleError(f"These rules have no {box} box. They have: {', '.join(card)}.")
    return box


def parse_boxes(
    names: object, what: str, card: Sequence[str], usual: Callable[[], Sequence[str]] | None = None
) -> tuple[str, ...]:
    """In the order given. `upper` and `lower` are whole sections of the card, or of `usual()`."""
    named: list[str] = []
    boxes: list[str] = []
    for name in split_list(any_order(names), what):
        if _squeezed(name) in _SECTIONS:
            whole = usual() if usual else card
            section = [box for box in whole if (box in UPPER) == (_squeezed(name) == "upper")]
            boxes += section
            named += [box for box in section if box in BUILT_IN]
        elif as_text(name).strip():
            boxes.append(parse_box(name, card))
            named.append(boxes[-1])
    for box in named:
        if named.count(box) > 1:
            raise SimfarkleError(f"{what} names {box} twice. Remove one.")
    return tuple(dict.fromkeys(boxes))


def in_card_order(boxes: Sequence[str]) -> tuple[str, ...]:
    """The built-in boxes have their places. A new one follows those named before it."""
    card = [box for box in BUILT_IN if box in boxes]
    after = sum(box in UPPER for box in card)
    for box in boxes:
        if box not in card:
            card.insert(after, box)
        if box not in UPPER:
            after = max(after, card.index(box) + 1)
    return tuple(card)


def points_or(*words: str) -> Callable[[object, str], int | str]:
    def parse(value: object, key: str) -> int | str:
        if plain_name(value) in words:
            return plain_name(value)
        choices = " or ".join(f'"{word}"' for word in words)
        return parse_count(value, f"{key} (points, or {choices})", 0, MOST_POINTS)

    return parse


def _parse_patterns(value: object, what: str) -> tuple[str, ...]:
    is_none = plain_name(value) in ("", "none", "[]")
    return () if is_none else parse_patterns(split_list(any_order(value), what), what)


def _parse_faces(value: object, what: str) -> str:
    try:
        return "".join(map(str, sorted(set(parse_dice(value, 1, 36)))))
    except SimfarkleError:
        raise SimfarkleError(
            f'{what} takes faces from 1 to 6, as in "246"; not {quoted(value)}.'
        ) from None


def _parse_extra(value: object, what: str) -> int:
    return parse_count(value, what, 0, MOST_POINTS)


_FIELDS: dict[str, Callable[[object, str], Any]] = {
    "dice": _parse_patterns,
    "only": _parse_faces,
    "points": points_or("sum", "matching"),
    "plus": _parse_extra,
    "first_roll": _parse_extra,
}


def own_name(typed: str, known: Iterable[str] = ()) -> str:
    """As typed, unless it spells a built-in box's name, or one that is `known`."""
    name = " ".join(typed.split())
    if not (any(map(str.isalpha, name)) and name.isprintable()) or len(name) > _LONGEST_NAME:
        raise SimfarkleError(
            f"own_boxes: a name has a letter, and at most {_LONGEST_NAME} characters; "
            f"not {quoted(typed)}."
        )
    if mark := re.search(r'[,;#"]|\. ?\.', plain(name)):
        raise SimfarkleError(
            f"own_boxes: {quoted(name)} has a {mark[0]}, which lists and records cannot hold. "
            "Leave it out."
        )
    if _squeezed(name) in _TAKEN:
        raise SimfarkleError(
            f"own_boxes are lower boxes, and {quoted(name)} means something else. Rename it."
        )
    return next((box for box in (*BUILT_IN, *known) if _squeezed(box) == _squeezed(name)), name)


def parse_field(typed: object, box: str) -> str:
    try:
        return parse_choice(typed, "key", Box._fields)
    except SimfarkleError as error:
        raise SimfarkleError(
            f"own_boxes: {error} That is for the box {quoted(box)}; in a file, the game's own "
            "keys go above the first [heading]."
        ) from None


def own_fields(value: object, known: Iterable[str] = ()) -> dict[str, dict[str, Any]]:
    """By box, the fields that are given. An entry may also be one field, as `all-even.points`."""
    boxes: dict[str, dict[str, Any]] = {}
    for typed, fields in _entries(value):
        is_whole = isinstance(fields, Mapping | Box)
        if not is_whole:
            typed, _, field = typed.rpartition(".")
            if not typed:
                raise SimfarkleError(
                    "own_boxes takes a table for each box, such as [own_boxes.all-even] above "
                    f'only = "246"; not just {quoted(field)}.'
                )
            fields = {field: fields}
        name = own_name(typed, [*known, *boxes])
        if is_whole and name in boxes:
            raise SimfarkleError(f"own_boxes names {name} twice. Remove one.")
        given = boxes.setdefault(name, {})
        for key, each in (fields._asdict() if isinstance(fields, Box) else fields).items():
            field = parse_field(key, name)
            given[field] = _FIELDS[field](each, f"own_boxes: {name}: {field}")
    return boxes


def _entries(value: object) -> list[tuple[str, Any]]:
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = tomllib.loads("boxes = " + " ".join(value.split()))["boxes"]
        except (ValueError, RecursionError):
            raise SimfarkleError(
                f"own_boxes: {quoted(value)} is no TOML table. Set one field at a time, as in "
                "own_boxes.all-even.only=246."
            ) from None
    return parse_table(value, "own_boxes", "all-even.only:246")
