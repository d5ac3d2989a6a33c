"""Dice, playing cards and bars. `size` is always the size of the type beside them."""

import functools

from simfarkle.core.report.charts import BLUE, GREY, INK, ORANGE, pip_centres
from simfarkle.core.report.printing.marks import (
    BOLD,
    Box,
    Piece,
    Style,
    centred,
    one_line,
    overlay,
    side_by_side,
    stack,
    text_width,
)
from simfarkle.core.report.printing.page import Chance, Dice, PlayingCards

WHITE, TINT, FAINT = "#ffffff", "#edf3f8", "#cfd8e0"

_DIE, _DIE_PITCH = 1.4, 1.58
_BAR, _BAR_LABEL = 6.0, 3.2
_CARD_WIDTH, _CARD_HEIGHT, _CARD_PITCH = 2.4, 3.2, 2.85


def dice_width(dice: Dice, size: float) -> float:
    return size * (_DIE_PITCH * (len(dice.faces) - 1) + _DIE)


def draw_dice(dice: Dice, size: float) -> Piece:
    """Kept dice are dark with light pips, so that they stand out in greyscale too."""
    drawn = []
    for place, face in enumerate(dice.faces):
        colours = WHITE, INK, INK
        if dice.kept:
            colours = (BLUE, BLUE, WHITE) if dice.kept[place] else (WHITE, GREY, GREY)
        drawn.append(_die(face, _DIE * size, *colours).at(place * _DIE_PITCH * size))
    return overlay(*drawn)


@functools.lru_cache(maxsize=64)
def _die(face: int, side: float, fill: str, edge: str, pip: str) -> Piece:
    radius = 0.095 * side
    corners = [(x - radius, y - radius) for x, y in pip_centres(face, side)]
    pips = [Box(x, y, 2 * radius, 2 * radius, pip, radius=radius) for x, y in corners]
    return Piece(side, (Box(0, 0, side, side, fill, edge, 0.18 * side), *pips))


def chance_width(size: float) -> float:
    return size * (_BAR_LABEL + _BAR)


def draw_chance(chance: Chance, size: float) -> Piece:
    label, style = str(chance), Style(size)
    track = Box(0, 0, _BAR * size, 0.7 * size, FAINT)
    bar = Piece(track.height, (track, Box(0, 0, track.width * chance.share, track.height, ORANGE)))
    indent = (_BAR_LABEL - 0.45) * size - text_width(label, style)
    return side_by_side((indent, one_line(label, style)), (_BAR_LABEL * size, bar))


def cards_width(cards: PlayingCards, size: float) -> float:
    return size * (_CARD_PITCH * (len(cards.rows[0]) - 1) + _CARD_WIDTH)


def draw_cards(cards: PlayingCards, size: float) -> Piece:
    width, height = _CARD_WIDTH * size, _CARD_HEIGHT * size
    fill, ink = (BLUE, WHITE) if cards.face_down else (WHITE, INK)
    outline = Piece(height, (Box(0, 0, width, height, fill, INK, 0.3 * size, backdrop=True),))
    label = Style(1.2 * size, BOLD, ink)
    rows = [
        [side_by_side((0, outline), (0, centred(name, label, width))) for name in row]
        for row in cards.rows
    ]
    if cards.captions:
        rows.append([centred(caption, Style(0.9 * size), width) for caption in cards.captions])
    spread = [
        overlay(*(piece.at(place * _CARD_PITCH * size) for place, piece in enumerate(row)))
        for row in rows
    ]
    return stack(spread, 0.4 * size)
