"""Sections set to a width, and a whole page in the largest type at which all of it fits."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.printing import marks
from simfarkle.core.printing.marks import (
    BOLD,
    TINT,
    TYPED,
    Box,
    Mark,
    Piece,
    Run,
    Style,
    copyable,
    one_line,
    overlay,
    paragraph,
    side_by_side,
    stack,
    text_width,
)
from simfarkle.core.printing.page import (
    LARGE_TYPE,
    Block,
    Cell,
    Chance,
    Dice,
    Example,
    Number,
    Page,
    Place,
    PlayingCards,
    Section,
    Steps,
    Table,
    Text,
)
from simfarkle.core.report.charts import BLUE, ORANGE

SOFT = "#49535d"
"""For remarks: lighter than ink, yet dark enough for small type on a home printer."""

_COUNT = 1.3
_LEAST_TEXT = 9
"""The narrowest that text beside a picture may be, in type sizes."""

PAPERS = {"a4": (595.276, 841.89), "letter": (612.0, 792.0)}
"""Width and height in points."""
MARGIN = 34.0

_SIZES = [size / 10 for size in range(40, 121)]
_LEFT_SHARES = (0.5, 0.47, 0.53, 0.44, 0.56, 0.41)
_LARGEST_TITLE, _SMALL_PRINT = 21.0, (9.0, 8.0, 7.0, 6.0)
_SMALLEST_COMMAND = 5.5
_CREAM = "#fdf3e1"


class TooWide(Exception):
    """Something that cannot be broken does not fit at this size of type."""


def set_section(section: Section, width: float, size: float) -> Piece:
    heading = paragraph([(section.heading, Style(1.22 * size, BOLD, BLUE))], width)
    rule = Piece(0.8, (Box(0, 0, width, 0.8, BLUE),))
    blocks = [_block(block, width, size) for block in section.blocks]
    return stack([stack([heading, rule], 0.1 * size), *blocks], 0.45 * size)


def _block(block: Block, width: float, size: float) -> Piece:
    match block:
        case Text(text, aside):
            style = Style(0.88 * size, colour=SOFT) if aside else Style(size)
            return paragraph([(text, style)], width)
        case Steps(steps):
            return _steps(steps, width, size)
        case Example(dice, text):
            return _beside_dice(dice, [(text, Style(0.88 * size, colour=SOFT))], width, size)
        case Table():
            return _table(block, width, size)
        case PlayingCards():
            spare = width - marks.cards_width(block, size)
            if spare < 0:
                raise TooWide
            return marks.draw_cards(block, size).at(spare / 2, 0.2 * size)


def _beside_dice(dice: Dice, runs: list[Run], width: float, size: float) -> Piece:
    indent = marks.dice_width(dice, size) + 0.6 * size
    if width - indent < _LEAST_TEXT * size:
        raise TooWide
    words = paragraph(runs, width - indent)
    return side_by_side((0, marks.draw_dice(dice, size)), (indent, words))


def _steps(steps: tuple[tuple[str, Dice | None], ...], width: float, size: float) -> Piece:
    bold = Style(size, BOLD, BLUE)
    widest = text_width(str(len(steps)), bold)
    indent, rows = widest + 0.55 * size, []
    for number, (text, dice) in enumerate(steps, 1):
        label = one_line(str(number), bold).at(widest - text_width(str(number), bold))
        if dice:
            when, colon, move = text.rpartition(": ")
            runs = [(when + colon, Style(size)), (move, bold)]
            body = _beside_dice(dice, runs, width - indent, size)
            rows.append(side_by_side((0, label), (indent, body)))
        else:
            rows.append(overlay(label, paragraph([(text, Style(size))], width - indent).at(indent)))
    return stack(rows, 0.3 * size)


def _table(table: Table, width: float, size: float) -> Piece:
    # Advice in large type has no smaller headings in its tables.
    pad, bold = 0.5 * size, Style(max(0.92 * size, LARGE_TYPE * (size >= LARGE_TYPE)), BOLD)
    widths = [
        2 * pad + max(text_width(head, bold), *(_cell_width(cell, size) for cell in cells))
        for head, *cells in zip(table.header, *table.rows, strict=True)
    ]
    if sum(widths) > width:
        raise TooWide
    spare = (width - sum(widths)) / len(widths)
    lefts = [pad + sum(widths[:column]) + spare * column for column in range(len(widths))]
    grid = [[one_line(head, bold) for head in table.header]]
    grid += [[_cell(cell, size) for cell in row] for row in table.rows]
    rows = [side_by_side(*zip(lefts, cells, strict=True)) for cells in grid]
    roomy = any(isinstance(cell, Number) for row in table.rows for cell in row)
    tallest = max(row.height for row in rows) + size * (0.12 if roomy else 0.08)
    striped = []
    for index, row in enumerate(rows):
        height = tallest if index else row.height + 0.2 * size
        stripe = (Box(0, 0, width, height, marks.TINT, backdrop=True),) * (index % 2)
        striped.append(side_by_side((0, Piece(height, stripe)), (0, row)))
    return stack(striped, 0)


def _number_style(size: float) -> Style:
    return Style(1.3 * size, BOLD)


def _cell_width(cell: Cell, size: float) -> float:
    match cell:
        case str():
            return text_width(cell, Style(size))
        case Dice():
            return _COUNT * size + marks.dice_width(cell, size)
        case Chance():
            return marks.chance_width(size)
        case Number(text):
            return text_width(text, _number_style(size))


def _cell(cell: Cell, size: float) -> Piece:
    match cell:
        case str():
            return one_line(cell, Style(size))
        case Dice():
            count = one_line(str(cell), Style(size, BOLD))
            return side_by_side((0, count), (_COUNT * size, marks.draw_dice(cell, size)))
        case Chance():
            return marks.draw_chance(cell, size)
        case Number(text):
            return one_line(text, _number_style(size))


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
    aim = paragraph([(page.lead, Style(size, colour=SOFT))], width)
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
