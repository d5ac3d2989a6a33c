"""Figures for a result's chart, and the drawings that several games share."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simfarkle.core.inputs.files import replacing
from simfarkle.core.report.lettering import cover_letters, make_room, set_title
from simfarkle.core.report.lettering import headline as headline
from simfarkle.core.report.lettering import inches_across as inches_across
from simfarkle.core.report.lettering import literal as literal
from simfarkle.core.report.style import BLUE as BLUE
from simfarkle.core.report.style import GREY as GREY
from simfarkle.core.report.style import INK as INK
from simfarkle.core.report.style import ORANGE as ORANGE
from simfarkle.core.report.style import Look, Settings, setting
from simfarkle.core.report.style import colours as colours
from simfarkle.core.report.style import house_style as house_style
from simfarkle.core.report.style import ink_on as ink_on
from simfarkle.core.report.style import type_size as type_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from simfarkle.core.report.table import Report

SUFFIXES = (".png", ".svg", ".pdf")

_PAIRED_PIPS = ((-1, 1), (1, -1), (-1, -1), (1, 1), (-1, 0), (1, 0))
_NO_DATES = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LONGEST_LABEL = 30
_DIGIT_WIDTH = 0.66
"""As a share of the type size, with a little room to spare."""


def new_axes() -> Axes:
    """Axes that pyplot knows of, so that a notebook or `plt.show()` displays them."""
    from matplotlib import pyplot

    from simfarkle.core.report.figure import OwnFigure

    # Load the backend first: leaving the style would undo what a notebook's backend sets up.
    pyplot.draw_if_interactive()
    with house_style():
        return pyplot.figure(layout="constrained", FigureClass=OwnFigure).add_subplot()


def resize(ax: Axes, width: float | None = None, height: float | None = None) -> None:
    """Give the chart this many inches, unless its size is the user's. Call before `headline`."""
    from simfarkle.core.report.figure import OwnFigure

    if isinstance(ax.figure, OwnFigure) and not ax.figure.sized:
        usual, scale = setting("figure.figsize"), type_size(1)
        ax.figure.set_size_inches(
            scale * width if width else usual[0], scale * height if height else usual[1]
        )


def draw(result: Report, ax: Axes, title: str | None = None) -> None:
    """Call within `house_style`."""
    from matplotlib.text import Text

    ax.set_axisbelow(True)
    if not any(line.get_visible() for line in ax.get_ygridlines()):
        ax.tick_params(grid_color=setting("grid.color"), grid_alpha=setting("grid.alpha"))
    result._draw(ax)
    if title is not None:
        set_title(ax, title)
    cover_letters([*ax.findobj(Text), *ax.figure.texts])
    make_room(ax)


def figure_of(result: Report, look: Look | None = None) -> Figure:
    """The result's chart for a file, on a figure that pyplot never sees."""
    from simfarkle.core.report.figure import FileFigure

    look = look or Look()
    with house_style(look.style):
        figure = FileFigure(figsize=look.size, layout="constrained")
        figure.sized = look.size is not None
        draw(result, figure.add_subplot(), look.title)
    return figure


def save(figure: Figure, path: Path, style: Settings | None = None) -> None:
    with house_style(style), replacing(path) as scratch:
        scratch.write_bytes(file_bytes(figure, path.suffix[1:].lower()))


def file_bytes(figure: Figure, kind: str, dpi: float | None = None, **about: str) -> bytes:
    """Undated. Call within `house_style`."""
    import matplotlib
    from matplotlib.text import Text

    # A fallback is often OpenType, which matplotlib embeds soundly only as Type 3.
    has_fallbacks = any(text.get_fontfamily()[1:] for text in figure.findobj(Text))
    file = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 3} if has_fallbacks else {}):
        figure.savefig(file, format=kind, dpi=dpi, metadata={**about, **_NO_DATES.get(kind, {})})
    return file.getvalue()


def fit_panels(ax: Axes, width: float, height: float) -> None:
    """Shrink the insets' type where `ax` has fewer inches than they need. Call after `headline`."""
    share = min(inches_across(ax) / width, ax.bbox.height / ax.figure.dpi / height) / type_size(1)
    if share >= 1 or not ax.child_axes:
        return
    for panel in (ax, *ax.child_axes):
        texts = [*legend.get_texts()] if (legend := panel.get_legend()) else []
        if panel is not ax:
            texts += [panel.title, panel.xaxis.label, panel.yaxis.label]
            tick = panel.xaxis.majorTicks[0].label1
            panel.tick_params(labelsize=share * float(tick.get_fontsize()))
        for text in texts:
            text.set_fontsize(share * float(text.get_fontsize()))


def write_in_cells(
    ax: Axes, shading: Any, cells: Mapping[tuple[int, int], tuple[float, float]]
) -> None:
    """Percentages on a heat map, given each cell's shade and figure by (x, y). They lose their
    decimals before their size. Call once the map has its labels."""
    left, right = ax.get_xlim()
    room = 72 * inches_across(ax) / abs(right - left) / _DIGIT_WIDTH
    places = 1 if room >= 4 * type_size(9) else 0
    size = min(type_size(9), room / 2)
    for (x, y), (value, percent) in cells.items():
        text = f"{percent:.{places}f}"
        if not float(text):
            continue
        ink = ink_on(shading.to_rgba(value))
        ax.text(x, y, text, ha="center", va="center", color=ink, size=size, in_layout=False)


def row_label(ax: Axes, name: str) -> str:
    """Wrapped, so that it leaves most of a narrow figure to the bars."""
    letters = min(int(4.5 * ax.figure.bbox.width / ax.figure.dpi), _LONGEST_LABEL)
    return literal(name, letters, lines=2 if letters == _LONGEST_LABEL else 3)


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
    labels = [row_label(ax, names[index]) for index in order]
    tone = colours()
    resize(ax, height=min(2.0 + 0.42 * len(names), 90))
    for place, index in enumerate(order):
        value, centre, margin = values[index], (centres or values)[index], margins[index]
        ax.barh(place, value, 0.66, color=tone.accent if index == order[-1] else tone.pale)
        if any(margins):
            ax.errorbar(centre, place, xerr=margin, ecolor=tone.ink, capsize=3, linewidth=1)
        end, gap, align = max(value, centre + margin), 5, "left"
        if value < 0:
            end, gap, align = min(value, centre - margin), -5, "right"
        beside: dict[str, Any] = {"textcoords": "offset points", "ha": align, "va": "center"}
        ax.annotate(format(value, spec), (end, place), (gap, 0), **beside)
    ax.set_yticks(range(len(order)), labels)
    ax.tick_params(axis="y", length=0)
    widest = (
        _DIGIT_WIDTH * type_size(10) * max(len(format(value, spec)) for value in [0, *values]) + 5
    )
    ax.margins(x=max(0.12, widest / max(72 * inches_across(ax) - widest, widest)))
    ax.grid(axis="x")
    if spec.endswith("%"):
        ax.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%" if share < 1.001 else "")


def pip_centres(face: int, side: float) -> list[tuple[float, float]]:
    """Where a die's pips are, from its corner."""
    spots = [*_PAIRED_PIPS[: face - face % 2], *[(0, 0)] * (face % 2)]
    return [(side * (0.5 + 0.255 * x), side * (0.5 + 0.255 * y)) for x, y in spots]


def label_with_dice(ax: Axes, y: float, word: str, faces: Sequence[int]) -> None:
    """A word and some dice, where the y axis would have a tick's label."""
    from matplotlib.offsetbox import AnnotationBbox, DrawingArea, HPacker, TextArea
    from matplotlib.patches import Circle, FancyBboxPatch

    ink, side = colours().ink, type_size(13)
    parts = list[Any]([TextArea(f"{word} ")])
    for face in faces:
        parts.append(die := DrawingArea(side, side))
        outline = FancyBboxPatch((0, 0), side, side, "round,pad=0,rounding_size=2.4", fill=False)
        outline.set_edgecolor(ink)
        die.add_artist(outline)
        for centre in pip_centres(face, side):
            die.add_artist(Circle(centre, 0.095 * side, facecolor=ink, linewidth=0))
    row = HPacker(children=parts, align="center", pad=0, sep=3)
    place: dict[str, Any] = {"xycoords": ("axes fraction", "data"), "boxcoords": "offset points"}
    ax.add_artist(
        AnnotationBbox(row, (0, y), (-5, 0), frameon=False, box_alignment=(1, 0.5), **place)
    )
