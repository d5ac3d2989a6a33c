"""Users' text in a picture: kept literal, wrapped to fit, and set in fonts with its letters."""

from __future__ import annotations

import contextlib
import functools
import logging
import re
import textwrap
from typing import TYPE_CHECKING

from simfarkle.core.report.formats import printable
from simfarkle.core.report.style import setting

if TYPE_CHECKING:
    from matplotlib.text import Text

_SHIPPED_FONT = "DejaVu Sans"
_NOT_FOR_READING = re.compile("Last ?Resort|Adobe Blank|STIXNonUnicode|cm[a-z]+10$")


def literal(text: str, width: int = 0, lines: int = 3) -> str:
    """A user's text for matplotlib: never read as mathematics, and wrapped if given a width."""
    text = printable(text)
    if width:
        text = _Wrapper(width, max_lines=lines, placeholder="…").fill(text)
    return text.replace("$", r"\$")


class _Wrapper(textwrap.TextWrapper):
    """Also breaks policy text, which has no spaces: after a slash, or before an option."""

    wordsep_re = re.compile(r"(\s+)|(?<=/)|(?<=,)(?=[a-z])")


def fitted(text: str, inches: float, size: float, weight: str, lines: int) -> str:
    """Text wrapped by its measured width, since a name may be all wide letters."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    families = with_fallbacks(setting("font.family"), text)
    font, room = FontProperties(family=families, size=size, weight=weight), 0.93 * 72 * inches
    letters = max(int(2.2 * room / size), 8)
    while True:
        wrapped = literal(text, letters, lines)
        widest = max(
            text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]
            for line in wrapped.split("\n")
        )
        if widest <= room or letters <= 8:
            return wrapped
        letters = max(min(letters - 1, int(letters * room / widest)), 8)


def cover_letters(texts: list[Text]) -> None:
    """All get the same fallbacks, since a tick that is made later copies the first one's font."""
    letters = "".join(text.get_text() for text in texts)
    if not letters.isascii():
        for text in texts:
            text.set_fontfamily(with_fallbacks(text.get_fontfamily(), letters))


def with_fallbacks(families: list[str], text: str) -> list[str]:
    letters = frozenset(letter for letter in text if not letter.isascii())
    return [*families, *_fallbacks(tuple(families), letters)] if letters else families


@functools.lru_cache(maxsize=256)
def _fallbacks(families: tuple[str, ...], letters: frozenset[str]) -> list[str]:
    """As few installed fonts as will do, for the letters that these families lack."""
    from matplotlib.font_manager import FontProperties, findfont

    missing, chosen = set(letters), list[str]()
    for family in families:
        with contextlib.suppress(ValueError):
            missing -= _has(
                findfont(FontProperties(family=[family]), fallback_to_default=False), letters
            )
    offers = {name: _has(file, letters) for name, file in _installed().items()} if missing else {}
    while offers and missing & offers[best := max(offers, key=lambda n: len(missing & offers[n]))]:
        chosen.append(best)
        missing -= offers[best]
    if chosen:
        # Many have no bold, which matplotlib would report although it goes on.
        log = logging.getLogger("matplotlib.font_manager")
        log.addFilter(lambda record: not any(name in record.getMessage() for name in chosen))
    return chosen


def _has(file: str, letters: frozenset[str]) -> set[str]:
    from matplotlib.font_manager import get_font

    try:
        font = get_font(file)
    except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
        return set()
    return {letter for letter in letters if font.get_char_index(ord(letter))}


@functools.cache
def list_new_fonts() -> None:
    """Matplotlib never notices a font that was installed after it made its list."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    for file in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(file)


def _installed() -> dict[str, str]:
    """By family, the plainest file; the families that suit our own type come first."""
    from matplotlib.font_manager import fontManager

    list_new_fonts()
    files: dict[str, str] = {}
    for font in sorted(
        fontManager.ttflist,
        key=lambda font: (
            (font.name != _SHIPPED_FONT, "Sans" not in font.name, font.name),
            (font.style != "normal", font.weight != 400, font.fname),
        ),
    ):
        if not _NOT_FOR_READING.search(font.name):
            files.setdefault(font.name, font.fname)
    return files
