"""A chart's title, and the line that names its rules.

On axes that the user can reach, the title is the axes' own, so `set_title` replaces it. That call
also resets the gap under the title, so the rules go below the chart.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from simfarkle.core.report.formats import context_line
from simfarkle.core.report.lettering import fitted
from simfarkle.core.report.style import colours, is_set, setting, type_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.transforms import Bbox

    from simfarkle.core.report.table import Report

_CONTEXT = "_simfarkle context"
"""A label by which to find it again. The underscore keeps it out of legends."""
_LEFT_EDGE = 0.015
_ACROSS = {"left": 0, "center": 0.5, "right": 1}
_USUAL_LABELS, _OVERHANG, _EDGE_GAP = 0.6, 0.2, 0.06  # inches
_LEAST_SHARE = 0.25
"""Of the figure's width or height, which its margins must leave."""


def headline(ax: Axes, finding: str, result: Report, detail: str = "") -> None:
    """Title a chart with its finding, and name its rules and its objective."""
    earlier = [text for text in ax.texts if text.get_label() == _CONTEXT]
    for text in earlier:
        text.remove()
    users_own = any(ax.get_title(side) for side in ("left", "center", "right")) and not earlier
    _wrap_labels(ax)
    room = _room(ax)
    _write_context(ax, f"{context_line(result)} {detail}".strip(), room)
    if not users_own:
        set_title(ax, finding, room)


def set_title(ax: Axes, text: str, room: float | None = None) -> None:
    from matplotlib.font_manager import FontProperties

    from simfarkle.core.report.figure import OwnFigure

    size = FontProperties(size=setting("axes.titlesize")).get_size_in_points()
    weight = setting("axes.titleweight")
    if isinstance(ax.figure, OwnFigure) and not is_set("axes.titlesize"):
        size, weight = type_size(13), weight if is_set("axes.titleweight") else "bold"
    text = fitted(text, room or _room(ax), size, weight, lines=4)
    if _is_for_a_file(ax):
        colour = setting("axes.titlecolor")
        colour = colours().ink if colour == "auto" else colour
        ax.figure.suptitle(text, x=_LEFT_EDGE, ha="left", size=size, weight=weight, color=colour)
    else:
        ax.set_title(text, fontsize=size, fontweight=weight)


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
    text = fitted(words, room, type_size(9), "normal", lines=6)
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
