"""The one chart style, and the drawings that several games share."""

from __future__ import annotations

import contextlib
import functools
import logging
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simfarkle.core.inputs.files import replacing
from simfarkle.core.report.formats import context_line, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from simfarkle.core.report.table import Report

SUFFIXES = (".png", ".svg", ".pdf")

# Dark, light and middle tones, so that they differ in greyscale as well as in hue.
BLUE, ORANGE, SKY, GREY, INK = "#14507d", "#eda033", "#9ccbe8", "#66707a", "#1c2329"
SEQUENTIAL = "cividis"

_PAIRED_PIPS = ((-1, 1), (1, -1), (-1, -1), (1, 1), (-1, 0), (1, 0))
_SIZE = (8.0, 4.8)
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.1,
    "font.size": 10,
    "grid.color": "#e2e6ea",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "svg.hashsalt": "simfarkle",
    "text.color": INK,
    "text.parse_math": True,
    "text.usetex": False,
}
_OTHER_SCRIPTS = re.compile(
    "Noto Sans (CJK|Devanagari|Bengali|Tamil|Thai)|WenQuanYi|Droid Sans Fallback|Arial Unicode|"
    "PingFang|Hiragino Sans|Microsoft YaHei|Yu Gothic|Malgun Gothic|Nirmala UI|Leelawadee UI"
)
"""Fonts of the usual systems for the letters that DejaVu lacks, as in players' names."""
_NO_DATES = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@functools.cache
def _fonts() -> list[str]:
    from matplotlib.font_manager import get_font_names

    # Some have no bold, which matplotlib reports even where none of their letters is used.
    log = logging.getLogger("matplotlib.font_manager")
    log.addFilter(lambda record: not _OTHER_SCRIPTS.search(record.getMessage()))
    return ["DejaVu Sans", *sorted(filter(_OTHER_SCRIPTS.match, get_font_names()))]


@contextlib.contextmanager
def house_style() -> Iterator[None]:
    import matplotlib

    with matplotlib.rc_context(_STYLE | {"font.family": _fonts()}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def new_axes() -> Axes:
    """Axes that pyplot knows of, so that a notebook or `plt.show()` displays them."""
    from matplotlib import pyplot

    # Load the backend first: leaving the style would undo what a notebook's backend sets up.
    pyplot.draw_if_interactive()
    with house_style():
        return pyplot.figure(figsize=_SIZE, layout="constrained", FigureClass=_own()).add_subplot()


def _own() -> type[Figure]:
    from simfarkle.core.report.figure import OwnFigure

    return OwnFigure


def resize(ax: Axes, width: float | None = None, height: float | None = None) -> None:
    """Give the chart this many inches, unless the figure is the user's. Call before `headline`."""
    if isinstance(ax.figure, _own()):
        ax.figure.set_size_inches(width or _SIZE[0], height or _SIZE[1])


def figure_of(result: Report) -> Figure:
    """The result's chart on a figure that pyplot never sees."""
    with house_style():
        figure = _own()(figsize=_SIZE, layout="constrained")
        result._draw(figure.add_subplot())
    return figure


def save(figure: Figure, path: Path) -> None:
    kind = path.suffix[1:].lower()
    with house_style(), replacing(path) as scratch:
        figure.savefig(scratch, format=kind, metadata=_NO_DATES.get(kind))


def literal(text: str, width: int = 0, lines: int = 3) -> str:
    """A user's text for matplotlib: never read as mathematics, and wrapped if given a width."""
    text = printable(text)
    if width:
        text = _Wrapper(width, max_lines=lines, placeholder="…").fill(text)
    return text.replace("$", r"\$")


class _Wrapper(textwrap.TextWrapper):
    """Also breaks policy text, which has no spaces: after a slash, or before an option."""

    wordsep_re = re.compile(r"(\s+)|(?<=/)|(?<=,)(?=[a-z])")


def _fitted(text: str, inches: float, size: float, weight: str, lines: int) -> str:
    """Text wrapped by its measured width, since a name may be all wide letters."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font, room = FontProperties(size=size, weight=weight), 0.93 * 72 * inches
    letters = max(int(2 * room / size), 8)
    while True:
        wrapped = literal(text, letters, lines)
        widest = max(
            text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]
            for line in wrapped.split("\n")
        )
        if widest <= room or letters <= 8:
            return wrapped
        letters = max(min(letters - 1, int(letters * room / widest)), 8)


def headline(ax: Axes, finding: str, result: Report, detail: str = "") -> None:
    """Title a chart with its finding, above a line that names the rules and the objective."""
    context = f"{context_line(result)} {detail}".strip()
    whole_figure = isinstance(ax.figure, _own())
    inches = ax.figure.bbox.width / ax.figure.dpi * (1 if whole_figure else ax.get_position().width)
    subtitle = _fitted(context, inches, 9, "normal", lines=4)
    place: dict[str, Any] = {
        "xy": (0.015 if whole_figure else 0, 1),
        "xycoords": ("figure fraction" if whole_figure else "axes fraction", "axes fraction"),
        "xytext": (0, 10),
        "textcoords": "offset points",
        "va": "bottom",
        "fontsize": 9,
    }
    # Only its height may count in the layout: its width would push a colour bar aside.
    ax.annotate(subtitle, color=GREY, in_layout=False, **place)
    title = _fitted(finding, inches, 13, "bold", lines=3)
    if whole_figure:
        spacer = {**place, "xy": (0, 1), "xycoords": "axes fraction"}
        ax.annotate("\n".join(" " for _ in subtitle.split("\n")), **spacer)
        ax.figure.suptitle(title, x=0.015, ha="left", fontsize=13, fontweight="bold")
    else:
        pad = 16 + 11 * (subtitle.count("\n") + 1)
        ax.set_title(title, loc="left", pad=pad, fontsize=13, fontweight="bold")


def estimate_bars(
    ax: Axes,
    names: Sequence[str],
    values: Sequence[float],
    margins: Sequence[float],
    spec: str,
    lowest_wins: bool = False,
    centres: Sequence[float] | None = None,
) -> None:
    """A bar for each name, best on top, with its 95% interval and its value in format `spec`.

    `centres` place the intervals, where the bars are exact and the intervals simulated.
    """
    order = sorted(range(len(names)), key=values.__getitem__, reverse=lowest_wins)
    labels = [literal(names[index], 30, lines=2) for index in order]
    resize(ax, height=min(2.0 + 0.42 * len(names), 90))
    for place, index in enumerate(order):
        value, centre, margin = values[index], (centres or values)[index], margins[index]
        ax.barh(place, value, 0.66, color=ORANGE if index == order[-1] else SKY)
        if any(margins):
            ax.errorbar(centre, place, xerr=margin, ecolor=INK, capsize=3, linewidth=1)
        end, gap, align = max(value, centre + margin), 5, "left"
        if value < 0:
            end, gap, align = min(value, centre - margin), -5, "right"
        beside: dict[str, Any] = {"textcoords": "offset points", "ha": align, "va": "center"}
        ax.annotate(format(value, spec), (end, place), (gap, 0), **beside)
    ax.set_yticks(range(len(order)), labels)
    ax.tick_params(axis="y", length=0)
    ax.margins(x=0.12)
    ax.grid(axis="x")


def pip_centres(face: int, side: float) -> list[tuple[float, float]]:
    """Where a die's pips are, from its corner."""
    spots = [*_PAIRED_PIPS[: face - face % 2], *[(0, 0)] * (face % 2)]
    return [(side * (0.5 + 0.255 * x), side * (0.5 + 0.255 * y)) for x, y in spots]


def label_with_dice(ax: Axes, y: float, word: str, faces: Sequence[int]) -> None:
    """A word and some dice, where the y axis would have a tick's label."""
    from matplotlib.offsetbox import AnnotationBbox, DrawingArea, HPacker, TextArea
    from matplotlib.patches import Circle, FancyBboxPatch

    side, parts = 13, list[Any]([TextArea(f"{word} ")])
    for face in faces:
        parts.append(die := DrawingArea(side, side))
        outline = FancyBboxPatch((0, 0), side, side, "round,pad=0,rounding_size=2.4", fill=False)
        die.add_artist(outline)
        for centre in pip_centres(face, side):
            die.add_artist(Circle(centre, 0.095 * side, facecolor=INK))
    row = HPacker(children=parts, align="center", pad=0, sep=3)
    place: dict[str, Any] = {"xycoords": ("axes fraction", "data"), "boxcoords": "offset points"}
    ax.add_artist(
        AnnotationBbox(row, (0, y), (-5, 0), frameon=False, box_alignment=(1, 0.5), **place)
    )
