"""Ink on paper, in points from the top left corner: measured text, dice, playing cards and bars."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from simfarkle.core.printing.page import Chance, Dice, PlayingCards
from simfarkle.core.report.charts import BLUE, GREY, INK, ORANGE, pip_centres
from simfarkle.core.report.lettering import with_fallbacks
from simfarkle.core.report.phrases import escape
from simfarkle.core.report.table import printable

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties

WHITE, TINT, FAINT = "#ffffff", "#edf3f8", "#cfd8e0"

_DIE, _DIE_PITCH = 1.4, 1.58
_BAR, _BAR_LABEL = 6.0, 3.2
_CARD_WIDTH, _CARD_HEIGHT, _CARD_PITCH = 2.4, 3.2, 2.85


class Face(NamedTuple):
    families: tuple[str, ...]
    """A letter is set in the first that has it."""
    weight: Literal["normal", "bold"] = "normal"

    def font(self, size: float) -> "FontProperties":
        from matplotlib.font_manager import FontProperties

        upright: Any = dict.fromkeys(("style", "variant", "stretch"), "normal")
        return FontProperties(family=list(self.families), weight=self.weight, size=size, **upright)


# These come with matplotlib, so that a page is the same on every machine.
PLAIN = Face(("DejaVu Sans",))
BOLD = Face(("DejaVu Sans",), "bold")
TYPED = Face(("DejaVu Sans Mono",))

LEADING = 1.28
_BASELINE = 0.98
_NO_GLYPH = "□"
_MOST_SIGNS = 2
"""On one letter, as a vowel and a tone are in Thai."""
# A word; but dice such as "3 4 5", "1.7 ± 0.1", "A = 1", "2s 200" and "--set x" stay together.
_UNBROKEN = re.compile(r"(?:--[a-z]+ )?[^ ]+(?:(?<=\d) \d[^ ]*|(?<=\ds) \d[^ ]*| [±=×] [^ ]+)* *")


@dataclass(frozen=True)
class Style:
    size: float
    face: Face = PLAIN
    colour: str = INK


@dataclass(frozen=True)
class Words:
    """`y` is the baseline."""

    x: float
    y: float
    text: str
    style: Style


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str
    edge: str = "none"
    radius: float = 0.0
    backdrop: bool = False
    """Whether text may lie on it."""


Mark = Words | Box
Run = tuple[str, Style]


class Piece(NamedTuple):
    """Marks and smaller pieces that move together. Most are only measured, in the search for a size
    of type, so no mark is moved until `marks` is read."""

    height: float
    parts: "tuple[Mark | Piece, ...]" = ()
    x: float = 0.0
    y: float = 0.0

    def at(self, x: float, y: float = 0.0) -> "Piece":
        return Piece(self.height + y, (self,), x, y)

    @property
    def marks(self) -> tuple[Mark, ...]:
        marks = [mark for part in self.parts for mark in getattr(part, "marks", [part])]
        if self.x or self.y:
            marks = [replace(mark, x=mark.x + self.x, y=mark.y + self.y) for mark in marks]
        return tuple(marks)


def overlay(*pieces: Piece) -> Piece:
    return Piece(max(piece.height for piece in pieces), pieces)


def stack(pieces: Iterable[Piece], gap: float) -> Piece:
    placed = [Piece(0.0)]
    for index, piece in enumerate(pieces):
        placed.append(piece.at(0, placed[-1].height + gap * bool(index)))
    return overlay(*placed)


def side_by_side(*placed: tuple[float, Piece]) -> Piece:
    """Each piece at its distance from the left, their middles level."""
    height = max(piece.height for _, piece in placed)
    return overlay(*(piece.at(x, (height - piece.height) / 2) for x, piece in placed))


@functools.cache
def _advance(letter: str, face: Face) -> float | None:
    """As a share of the type size; None for a letter that the face lacks."""
    from matplotlib.font_manager import findfont, get_font

    for family in face.families:
        font = get_font(findfont(Face((family,), face.weight).font(100)))
        if font.get_char_index(ord(letter)):
            font.set_size(100, 72)
            return float(font.load_char(ord(letter)).linearHoriAdvance) / 65536 / 100
    return None


@functools.lru_cache(maxsize=4096)
def _drawable(text: str, face: Face) -> tuple[str, Face]:
    """The text as it can be printed, and the face with the fallbacks that it needs."""
    letters = unicodedata.normalize("NFC", printable(text))
    lacking = "".join(letter for letter in letters if _advance(letter, face) is None)
    full, drawn, signs = Face((*face.families, *with_fallbacks([], lacking)), face.weight), "", 0
    for letter in letters:
        signs = signs + 1 if unicodedata.category(letter) in ("Mn", "Me") else 0
        # A pile of signs or loose accents would reach into the line above.
        is_loose = unicodedata.name(letter, "").startswith(("COMBINING", "VARIATION"))
        if not is_loose and signs <= _MOST_SIGNS and unicodedata.category(letter) != "Cf":
            drawn += _NO_GLYPH if _advance(letter, full) is None else letter
    return drawn, full


@functools.lru_cache(maxsize=4096)
def _advances(text: str, face: Face) -> float:
    return sum(_advance(letter, face) or 0 for letter in text)


def copyable(command: str) -> str:
    """With escapes for what a PDF would not give back as typed: other fonts, signs, Arabic."""
    return "".join(
        escape(letter)
        if _advance(letter, TYPED) is None or unicodedata.bidirectional(letter) in ("NSM", "AL")
        else letter
        for letter in command
    )


def text_width(text: str, style: Style) -> float:
    return style.size * _advances(text, style.face)


def one_line(text: str, style: Style) -> Piece:
    return Piece(LEADING * style.size, (Words(0, _BASELINE * style.size, text, style),))


def centred(text: str, style: Style, width: float) -> Piece:
    return one_line(text, style).at((width - text_width(text, style)) / 2)


def paragraph(runs: Sequence[Run], width: float) -> Piece:
    """Runs of one type size, broken between words, or within one that is wider than a line."""
    size = runs[0][1].size
    lines: list[tuple[float, float, list[str], Style]] = []
    x, baseline = 0.0, _BASELINE * size
    for given, usual in runs:
        text, face = _drawable(given, usual.face)
        style, continues = replace(usual, face=face), False
        for word in _words(text, style, width):
            if x and x + text_width(word.rstrip(" "), style) > width:
                x, baseline, continues = 0.0, baseline + LEADING * size, False
            if not continues:
                lines.append((x, baseline, words := list[str](), style))
            words.append(word)
            x, continues = x + text_width(word, style), True
    marks = (Words(x, y, "".join(words).rstrip(" "), style) for x, y, words, style in lines)
    return Piece(baseline + (LEADING - _BASELINE) * size, tuple(marks))


def _words(text: str, style: Style, width: float) -> Iterable[str]:
    """Each with the spaces that follow it."""
    for word in _UNBROKEN.findall(text):
        if text_width(word.rstrip(" "), style) <= width:
            yield word
        else:
            yield from word


def dice_width(dice: Dice, size: float) -> float:
    return size * (_DIE_PITCH * (len(dice.faces) - 1) + _DIE)


def draw_dice(dice: Dice, size: float) -> Piece:
    """Kept dice are dark with light pips, so that they stand out in greyscale too."""
    drawn = []
    for place, face in enumerate(dice.faces):
        colours = WHITE, INK, INK
        if dice.kept:
            colours = (BLUE, BLUE, WHITE) if dice.kept[place] else (WHITE, GREY, GREY)
        drawn.append(_die(face, _DIE * size, *colours).at(place * _DIE_PITCH * size))
    return overlay(*drawn)


@functools.lru_cache(maxsize=64)
def _die(face: int, side: float, fill: str, edge: str, pip: str) -> Piece:
    radius = 0.095 * side
    corners = [(x - radius, y - radius) for x, y in pip_centres(face, side)]
    pips = [Box(x, y, 2 * radius, 2 * radius, pip, radius=radius) for x, y in corners]
    return Piece(side, (Box(0, 0, side, side, fill, edge, 0.18 * side), *pips))


def chance_width(size: float) -> float:
    return size * (_BAR_LABEL + _BAR)


def draw_chance(chance: Chance, size: float) -> Piece:
    label, style = str(chance), Style(size)
    track = Box(0, 0, _BAR * size, 0.7 * size, FAINT)
    bar = Piece(track.height, (track, Box(0, 0, track.width * chance.share, track.height, ORANGE)))
    indent = (_BAR_LABEL - 0.45) * size - text_width(label, style)
    return side_by_side((indent, one_line(label, style)), (_BAR_LABEL * size, bar))


def cards_width(cards: PlayingCards, size: float) -> float:
    return size * (_CARD_PITCH * (len(cards.rows[0]) - 1) + _CARD_WIDTH)


def draw_cards(cards: PlayingCards, size: float) -> Piece:
    width, height = _CARD_WIDTH * size, _CARD_HEIGHT * size
    fill, ink = (BLUE, WHITE) if cards.face_down else (WHITE, INK)
    outline = Piece(height, (Box(0, 0, width, height, fill, INK, 0.3 * size, backdrop=True),))
    label = Style(1.2 * size, BOLD, ink)
    rows = [
        [side_by_side((0, outline), (0, centred(name, label, width))) for name in row]
        for row in cards.rows
    ]
    if cards.captions:
        rows.append([centred(caption, Style(0.9 * size), width) for caption in cards.captions])
    spread = [
        overlay(*(piece.at(place * _CARD_PITCH * size) for place, piece in enumerate(row)))
        for row in rows
    ]
    return stack(spread, 0.4 * size)
