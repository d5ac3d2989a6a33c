"""Text in a picture: titles, and users' words kept literal, wrapped, and in fonts that fit.

On axes that the user can reach, a title is the axes' own, so `set_title` replaces it. That call
also resets the gap under the title, so the rules go below the chart.
"""

from __future__ import annotations

import contextlib
import functools
import logging
import re
import textwrap
from typing import TYPE_CHECKING, Any

from simfarkle.core.report.phrases import number_word
from simfarkle.core.report.style import colours, is_set, setting, type_size
from simfarkle.core.report.table import context_line, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Text
    from matplotlib.transforms import Bbox

    from simfarkle.core.report.table import Report

_SHIPPED_FONT = "DejaVu Sans"
_NOT_FOR_READING = re.compile("Last ?Resort|Adobe Blank|STIXNonUnicode|cm[a-z]+10$")

_CONTEXT = "_simfarkle context"
"""A label by which to find it again. The underscore keeps it out of legends."""
_LEFT_EDGE = 0.015
_ACROSS = {"left": 0, "center": 0.5, "right": 1}
_USUAL_LABELS, _OVERHANG, _EDGE_GAP = 0.6, 0.2, 0.06  # inches
_LEAST_SHARE = 0.25
"""Of the figure's width or height, which its margins must leave."""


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


def headline(ax: Axes, finding: str, result: Report, detail: str = "") -> None:
    """Title a chart with its finding, and name its rules and its objective."""
    earlier = [text for text in ax.texts if text.get_label() == _CONTEXT]
    for text in earlier:
        text.remove()
    users_own = any(ax.get_title(side) for side in ("left", "center", "right")) and not earlier
    _wrap_labels(ax)
    room = _room(ax)
    _write_context(ax, f"{context_line(result)}{_players(result)} {detail}".strip(), room)
    if not users_own:
        set_title(ax, finding, room)


def _players(result: Report) -> str:
    """Where that is one of the rules, and the same throughout."""
    players = getattr(result.rules, "players", 0)
    return f" For {number_word(players)} players." if players and not result._variants else ""


def set_title(ax: Axes, text: str, room: float | None = None) -> None:
    from matplotlib.font_manager import FontProperties

    from simfarkle.core.report.figure import OwnFigure

    size = FontProperties(size=setting("axes.titlesize")).get_size_in_points()
    weight = setting("axes.titleweight")
    if isinstance(ax.figure, OwnFigure) and not is_set("axes.titlesize"):
        size, weight = type_size(13), weight if is_set("axes.titleweight") else "bold"
    text = fitted(text, room or _room(ax), size, weight, lines=_more_if_narrow(ax, 4))
    if _is_for_a_file(ax):
        colour = setting("axes.titlecolor")
        colour = colours().ink if colour == "auto" else colour
        ax.figure.suptitle(text, x=_LEFT_EDGE, ha="left", size=size, weight=weight, color=colour)
    else:
        ax.set_title(text, fontsize=size, fontweight=weight)


def _more_if_narrow(ax: Axes, lines: int) -> int:
    return 2 * lines if ax.figure.bbox.height > ax.figure.bbox.width else lines


def _wrap_labels(ax: Axes) -> None:
    """On a small figure, or in large type, an axis can be shorter than its label."""
    dpi, bars = ax.figure.dpi, [each.colorbar for each in (*ax.images, *ax.collections)]
    rooms = {ax.xaxis.label: inches_across(ax)}
    for panel in (ax, *ax.child_axes, *(bar.ax for bar in bars if bar)):
        panel.get_tightbbox()  # which puts an inset in its place
        rooms.setdefault(panel.xaxis.label, panel.bbox.width / dpi)
        rooms[panel.yaxis.label] = panel.bbox.height / dpi
    for label, inches in rooms.items():
        if max(label.get_window_extent().size) / dpi > inches + _OVERHANG:
            words = label.get_text().replace(r"\$", "$").replace("\n", " ")
            label.set_text(
                fitted(words, inches + _OVERHANG, float(label.get_fontsize()), "normal", lines=3)
            )


def _write_context(ax: Axes, words: str, room: float) -> None:
    text = fitted(words, room, type_size(9), "normal", lines=_more_if_narrow(ax, 6))
    across, side = "axes fraction", setting("axes.titlelocation")
    place: dict[str, Any] = {"xy": (_ACROSS[side], 0), "xytext": (0, -6), "ha": side, "va": "top"}
    up: Any = functools.partial(_footing, ax)
    if _is_for_a_file(ax):
        place = {"xy": (_LEFT_EDGE, 1), "xytext": (0, 10), "va": "bottom"}
        across, up = "figure fraction", "axes fraction"
    place |= {"textcoords": "offset points", "fontsize": type_size(9), "label": _CONTEXT}
    # Only its height may count in the layout: its width would push a colour bar aside.
    ax.annotate(text, xycoords=(across, up), color=colours().quiet, in_layout=False, **place)
    spacer = "\n".join(" " for _ in text.split("\n"))
    ax.annotate(spacer, xycoords=("axes fraction", up), **place)


def _footing(ax: Axes, renderer: Any) -> Bbox:
    """The axes, with whatever labels hang below them."""
    from matplotlib.transforms import Bbox

    parts = [*[ax.xaxis] * ax.axison, *ax.child_axes]
    boxes = [part.get_tightbbox(renderer) for part in parts]
    return Bbox.union([ax.bbox, *(box for box in boxes if box is not None)])


def _is_for_a_file(ax: Axes) -> bool:
    from simfarkle.core.report.figure import FileFigure

    return isinstance(ax.figure, FileFigure)


def _room(ax: Axes) -> float:
    """How many inches wide a title may be."""
    page, dpi = ax.figure.bbox, ax.figure.dpi
    if _is_for_a_file(ax):
        return float(page.width / dpi)
    inches = inches_across(ax)
    if setting("axes.titlelocation") == "center" and not _has_neighbours(ax):
        inches += 2 * min(ax.bbox.x0 - page.x0, page.x1 - ax.bbox.x1) / dpi
    return inches


def _has_neighbours(ax: Axes) -> bool:
    place = ax.get_subplotspec()
    return place is None or place.get_topmost_subplotspec().get_geometry()[1] > 1


def inches_across(ax: Axes) -> float:
    """How wide the axes will be, once there is room for their labels."""
    figure: Any = ax.figure.figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        return float(ax.bbox.width / figure.dpi)
    make_room(ax)
    inches = float(ax.bbox.width / figure.dpi)
    if _has_neighbours(ax) and (labels := ax.yaxis.get_tightbbox()):
        # A later `tight_layout` takes the room for long labels from the axes.
        return max(inches - max(labels.width / figure.dpi - _USUAL_LABELS, 0), 0.7 * inches)
    return inches


def make_room(ax: Axes) -> None:
    """Widen the margins of a figure that has no layout, if our text would run off it."""
    figure: Any = ax.figure.figure
    if figure.get_layout_engine() or figure is not ax.figure or ax.get_subplotspec() is None:
        return
    needed = ax.get_tightbbox(for_layout_only=True)
    assert needed is not None
    needed = needed.padded(_EDGE_GAP * figure.dpi).transformed(figure.transFigure.inverted())
    now = figure.subplotpars
    left, right = now.left - min(needed.x0, 0), now.right - max(needed.x1 - 1, 0)
    bottom, top = now.bottom - min(needed.y0, 0), now.top - max(needed.y1 - 1, 0)
    changed = (left, right, bottom, top) != (now.left, now.right, now.bottom, now.top)
    if changed and min(right - left, top - bottom) > _LEAST_SHARE:
        figure.subplots_adjust(left, bottom, right, top)
