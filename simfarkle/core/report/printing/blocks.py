"""A section and its blocks, set to a width in a size of type."""

from simfarkle.core.report.charts import BLUE, GREY
from simfarkle.core.report.printing import pictures
from simfarkle.core.report.printing.marks import (
    BOLD,
    Box,
    Piece,
    Run,
    Style,
    one_line,
    overlay,
    paragraph,
    side_by_side,
    stack,
    text_width,
)
from simfarkle.core.report.printing.page import (
    LARGE_TYPE,
    Block,
    Cell,
    Chance,
    Dice,
    Example,
    Number,
    PlayingCards,
    Section,
    Steps,
    Table,
    Text,
)

SOFT = "#49535d"
"""For remarks: lighter than ink, yet dark enough for small type on a home printer."""

_COUNT = 1.3
_LEAST_TEXT = 9
"""The narrowest that text beside a picture may be, in type sizes."""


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
            spare = width - pictures.cards_width(block, size)
            if spare < 0:
                raise TooWide
            return pictures.draw_cards(block, size).at(spare / 2, 0.2 * size)


def _beside_dice(dice: Dice, runs: list[Run], width: float, size: float) -> Piece:
    indent = pictures.dice_width(dice, size) + 0.6 * size
    if width - indent < _LEAST_TEXT * size:
        raise TooWide
    words = paragraph(runs, width - indent)
    return side_by_side((0, pictures.draw_dice(dice, size)), (indent, words))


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
        stripe = (Box(0, 0, width, height, pictures.TINT, backdrop=True),) * (index % 2)
        striped.append(side_by_side((0, Piece(height, stripe)), (0, row)))
    return stack(striped, 0)


def _number_styles(size: float) -> tuple[Style, Style]:
    return Style(1.3 * size, BOLD), Style(0.8 * size, colour=GREY)


def _cell_width(cell: Cell, size: float) -> float:
    match cell:
        case str():
            return text_width(cell, Style(size))
        case Dice():
            return _COUNT * size + pictures.dice_width(cell, size)
        case Chance():
            return pictures.chance_width(size)
        case Number(text, remark):
            large, small = _number_styles(size)
            return text_width(text, large) + text_width(f"  {remark}", small) * bool(remark)


def _cell(cell: Cell, size: float) -> Piece:
    match cell:
        case str():
            return one_line(cell, Style(size))
        case Dice():
            count = one_line(str(cell), Style(size, BOLD))
            return side_by_side((0, count), (_COUNT * size, pictures.draw_dice(cell, size)))
        case Chance():
            return pictures.draw_chance(cell, size)
        case Number(text, remark):
            large, small = _number_styles(size)
            indent = text_width(text, large) + text_width("  ", small)
            remarks = [(indent, one_line(remark, small))] if remark else []
            return side_by_side((0, one_line(text, large)), *remarks)
