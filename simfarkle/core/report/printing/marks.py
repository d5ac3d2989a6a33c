"""Ink on paper, in points from the top left corner, and text measured and broken into lines."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from simfarkle.core.report.charts import INK
from simfarkle.core.report.formats import printable

Face = Literal["DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"]
PLAIN: Face = "DejaVuSans"
BOLD: Face = "DejaVuSans-Bold"
TYPED: Face = "DejaVuSansMono"

LEADING = 1.28
_BASELINE = 0.98
_NO_GLYPH = "□"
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


def font_file(face: Face) -> Path:
    """Matplotlib's own copy, so that a page is the same on every machine."""
    import matplotlib

    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"{face}.ttf")


@functools.cache
def _font(face: Face) -> Any:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(str(font_file(face)))
    font.set_size(100, 72)
    return font


@functools.cache
def _advance(letter: str, face: Face) -> float:
    """As a share of the type size; 0 for a letter that the font lacks."""
    font = _font(face)
    if not font.get_char_index(ord(letter)):
        return 0.0
    return float(font.load_char(ord(letter)).linearHoriAdvance) / 65536 / 100


@functools.lru_cache(maxsize=4096)
def _drawable(text: str, face: Face) -> str:
    """Loose accents are dropped, since a pile of them would reach into the line above."""
    letters = unicodedata.normalize("NFC", printable(text))
    return "".join(
        letter if _advance(letter, face) else _NO_GLYPH
        for letter in letters
        if unicodedata.category(letter) not in ("Mn", "Me", "Cf")
    )


@functools.lru_cache(maxsize=4096)
def _advances(text: str, face: Face) -> float:
    return sum(_advance(letter, face) for letter in text)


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
    for text, style in runs:
        continues = False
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
    for word in _UNBROKEN.findall(_drawable(text, style.face)):
        if text_width(word.rstrip(" "), style) <= width:
            yield word
        else:
            yield from word
