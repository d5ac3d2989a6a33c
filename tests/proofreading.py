"""Checks a card as matplotlib really sets it, and not as the layout measured it."""

import itertools

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

from simfarkle.core.printing.drawing import figure_of, page_style
from simfarkle.core.printing.layout import MARGIN
from simfarkle.core.printing.marks import Box, Words

HOSTILE_NAMES = [
    "<script>alert(1)</script> =1+1 $x_1$ \\frac{",
    "W" * 200,
    "Grandma's rules, " * 11,
    "骰子 🎲 e\u0301\u0301\u0301\u0301\u0301 \x1b[31m\n\u05e9\u05dc",
]
_SLACK = 0.3  # points


def _overlap(one, other):
    """Rectangles are (left, top, right, bottom)."""
    across = min(one[2], other[2]) - max(one[0], other[0])
    return min(across, min(one[3], other[3]) - max(one[1], other[1])) > _SLACK


def _within(inner, outer):
    return (np.subtract(inner, outer) * [1, 1, -1, -1] > -_SLACK).all()


def proofread(card, paper):
    """Returns the size of the type."""
    layout = card._layout("pdf", paper)
    with page_style():
        figure = figure_of(layout, dpi=144)
        renderer = FigureCanvasAgg(figure).get_renderer()
        extents = [text.get_window_extent(renderer).extents / 2 for text in figure.texts]
    top = layout.height
    texts = [
        (text.get_text(), (x0, top - y1, x1, top - y0))
        for text, (x0, y0, x1, y1) in zip(figure.texts, extents, strict=True)
    ]
    boxes = [
        (box.backdrop, (box.x, box.y, box.x + box.width, box.y + box.height))
        for box in layout.marks
        if isinstance(box, Box)
    ]
    page = (MARGIN - 1, MARGIN - 1, layout.width - MARGIN + 1, layout.height - MARGIN + 1)
    for what, where in texts + boxes:
        assert _within(where, page), f"{what!r} is outside the margins"
    for (one, here), (other, there) in itertools.combinations(texts, 2):
        assert not _overlap(here, there), f"{one!r} overlaps {other!r}"
    for (text, here), (backdrop, there) in itertools.product(texts, boxes):
        if _overlap(here, there):
            assert backdrop and _within(here, there), f"{text!r} runs into a drawing"

    printed = "".join(mark.text for mark in layout.marks if isinstance(mark, Words))
    for sentence in _sentences(card._page):
        assert sentence.replace(" ", "") in printed.replace(" ", "")
    return layout.size


def _sentences(page):
    yield from (page.title, page.lead, page.cost, *(words for _, words in page.rules))
    for block in (block for section in page.sections for block in section.blocks):
        yield getattr(block, "text", "")
        yield from (text for text, _ in getattr(block, "steps", ()))
