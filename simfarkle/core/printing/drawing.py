"""A laid-out page as a matplotlib figure, and as the bytes of a file."""

import contextlib
from collections.abc import Iterator

from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.style import context
from matplotlib.transforms import Affine2D

from simfarkle.core.printing.layout import Layout
from simfarkle.core.printing.marks import Box
from simfarkle.core.report.charts import file_bytes, house_style

PRINT_DPI = 200
_POINTS_AN_INCH = 72
_EDGE_WIDTH = 0.6
# Hinting would make text wider or narrower than it was measured.
_UNHINTED = {"text.hinting": "no_hinting"}


@contextlib.contextmanager
def page_style() -> Iterator[None]:
    """The user's matplotlib settings are set aside, since some would crop or recolour the page."""
    with context(["default", _UNHINTED]), house_style():
        yield


def figure_of(layout: Layout, dpi: float = PRINT_DPI) -> Figure:
    figure = Figure((layout.width / _POINTS_AN_INCH, layout.height / _POINTS_AN_INCH), dpi)
    on_page = Affine2D().scale(1 / layout.width, -1 / layout.height).translate(0, 1)
    transform = on_page + figure.transFigure
    boxes = [_patch(mark) for mark in layout.marks if isinstance(mark, Box) and mark.width]
    figure.add_artist(PatchCollection(boxes, match_original=True, transform=transform, snap=False))
    for mark in layout.marks:
        if not isinstance(mark, Box):
            figure.text(
                mark.x,
                mark.y,
                mark.text,
                transform=transform,
                color=mark.style.colour,
                fontproperties=mark.style.face.font(mark.style.size),
                parse_math=False,
            )
    return figure


def _patch(box: Box) -> FancyBboxPatch:
    return FancyBboxPatch(
        (box.x, box.y),
        box.width,
        box.height,
        boxstyle=f"round,pad=0,rounding_size={box.radius}",
        facecolor=box.fill,
        edgecolor=box.edge,
        linewidth=_EDGE_WIDTH,
    )


def render(layout: Layout, kind: str, title: str, dpi: float = PRINT_DPI) -> bytes:
    with page_style():
        return file_bytes(figure_of(layout), kind, dpi, Title=title)
