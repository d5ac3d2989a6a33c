"""A whole page, in the largest type at which all of it fits on the paper."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.charts import BLUE, ORANGE
from simfarkle.core.report.printing.blocks import SOFT, TooWide, set_section
from simfarkle.core.report.printing.marks import (
    BOLD,
    TYPED,
    Box,
    Mark,
    Piece,
    Style,
    copyable,
    overlay,
    paragraph,
    stack,
    text_width,
)
from simfarkle.core.report.printing.page import LARGE_TYPE, Page, Place, Section
from simfarkle.core.report.printing.pictures import TINT

PAPERS = {"a4": (595.276, 841.89), "letter": (612.0, 792.0)}
"""Width and height in points."""
MARGIN = 34.0

_SIZES = [size / 10 for size in range(40, 121)]
_LEFT_SHARES = (0.5, 0.47, 0.53, 0.44, 0.56, 0.41)
_LARGEST_TITLE, _SMALL_PRINT = 21.0, (9.0, 8.0, 7.0, 6.0)
_SMALLEST_COMMAND = 5.5
_CREAM = "#fdf3e1"


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    size: float
    """Of the advice's type, in points."""
    marks: tuple[Mark, ...]


def lay_out(page: Page, rules_name: str, command: str, paper: str) -> Layout:
    command = copyable(command)
    for small in _SMALL_PRINT:
        layout = _largest(page, rules_name, command, paper, small)
        if layout.size >= LARGE_TYPE or not page.large_print:
            break
    return layout


def _largest(page: Page, rules_name: str, command: str, paper: str, small: float) -> Layout:
    paper_width, paper_height = PAPERS[paper]
    width, height = paper_width - 2 * MARGIN, paper_height - 2 * MARGIN
    low, high, best = 0, len(_SIZES), None
    while low < high:
        middle = (low + high) // 2
        size, whole = _SIZES[middle], None
        with contextlib.suppress(TooWide):
            whole = _fill(_parts(page, rules_name, command, width, size, small), height, size)
        if whole:
            low, best = middle + 1, (size, whole)
        else:
            high = middle
    if best is None:
        raise SimfarkleError("These rules do not fit on one page. Change fewer of them.")
    return Layout(paper_width, paper_height, best[0], best[1].at(MARGIN, MARGIN).marks)


def _fill(parts: Sequence[Piece], height: float, size: float) -> Piece | None:
    """Room to spare goes between the parts, and the last stands at the foot of the page."""
    gap = (height - sum(part.height for part in parts)) / (len(parts) - 1)
    if gap < 0.7 * size:
        return None
    *upper, foot = parts
    return overlay(stack(upper, min(gap, 2.5 * size)), foot.at(0, height - foot.height))


def _parts(
    page: Page, rules_name: str, command: str, width: float, size: float, small: float
) -> list[Piece]:
    small = min(0.92 * size, small)
    title = paragraph([(page.title, Style(min(2.7 * size, _LARGEST_TITLE), BOLD, BLUE))], width)
    aim = paragraph([(page.aim, Style(size, colour=SOFT))], width)
    top = stack([stack([title, aim], 0), _rules(page, rules_name, width, small)], 0.7 * size)
    wide = [set_section(part, width, size) for part in page.sections if part.place == "wide"]
    columns = _two_columns(page.sections, width, size)
    return [top, *wide, columns, _foot(page, command, width, size, small)]


def _panel(inside: Piece, width: float, pad: float, fill: str, edge: str = "none") -> Piece:
    height = inside.height + 2 * pad
    box = Box(0, 0, width, height, fill, edge, 0.5 * pad, backdrop=True)
    return overlay(Piece(height, (box,)), inside.at(pad, pad))


def _rules(page: Page, rules_name: str, width: float, size: float) -> Piece:
    """In two columns, cut where they come out most nearly level."""
    pad, gutter, gap = 0.8 * size, 1.6 * size, 0.15 * size
    column = (width - 2 * pad - gutter) / 2
    name = paragraph([(f"The rules: {rules_name}", Style(1.15 * size, BOLD, BLUE))], 2 * column)
    rules = [
        paragraph([(f"{heading}: ", Style(size, BOLD)), (words, Style(size))], column)
        for heading, words in page.rules
    ]
    heights = [rule.height + gap for rule in rules]
    cut = min(range(len(rules), 0, -1), key=lambda n: max(sum(heights[:n]), sum(heights[n:])))
    columns = overlay(stack(rules[:cut], gap), stack(rules[cut:], gap).at(column + gutter))
    return _panel(stack([name, columns], 0.3 * size), width, pad, TINT)


def _two_columns(sections: Sequence[Section], width: float, size: float) -> Piece:
    """Of several places for the gutter, the one that makes the columns shortest."""

    def column(place: Place, across: float) -> Piece:
        parts = [set_section(part, across, size) for part in sections if part.place == place]
        return stack(parts, 1.1 * size)

    gutter, tried = 1.8 * size, []
    for share in _LEFT_SHARES:
        left = (width - gutter) * share
        with contextlib.suppress(TooWide):
            right = column("right", width - gutter - left).at(left + gutter)
            tried.append(overlay(column("left", left), right))
    if not tried:
        raise TooWide
    return min(tried, key=lambda piece: piece.height)


def _foot(page: Page, command: str, width: float, size: float, small: float) -> Piece:
    pad = 0.7 * size
    runs = [("What it costs. ", Style(size, BOLD)), (page.cost, Style(size))]
    cost = _panel(paragraph(runs, width - 2 * pad), width, pad, _CREAM, ORANGE)
    # In one line if it can be, since a pasted line break would end the command.
    fitting = width / text_width(f"Made by: {command}", Style(1, TYPED))
    typed = min(0.92 * small, max(fitting, _SMALLEST_COMMAND))
    made = [("Made by: ", Style(typed, colour=SOFT)), (command, Style(typed, TYPED))]
    return stack([cost, paragraph(made, width)], 0.6 * size)
