"""What a layout scores."""

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.cards import FACE_DOWN, Cards, cards_text, check_copies, parse_cards
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.results import Column, Result, Row
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.wording import layout_text, points_text

SLOTS, COLUMNS = 6, 3


def column_points(rules: Rules) -> Ints:
    """The score of a column by its two ranks. A face-down card adds nothing here."""
    values = np.array([0, *rules.values])
    points: Ints = values[:, None] + values
    np.fill_diagonal(points, 0)
    points[2, 2] = rules.pair_of_twos
    return points


def score(cards: Cards, rules: RulesLike = None) -> Result:
    """The `points` of six cards, top row first, and each column's share."""
    rules, layout = Rules.load(rules), parse_cards(cards, "The layout", SLOTS)
    check_copies(layout, rules.decks)
    ranks = [card.rank for card in layout]
    if FACE_DOWN in ranks:
        raise SimfarkleError("Face-down cards count too. Turn them up, and give all six.")
    points = column_points(rules)
    rows = [
        Row(column=number, cards=cards_text(pair), points=int(points[pair]))
        for number, pair in enumerate(zip(ranks[:COLUMNS], ranks[COLUMNS:], strict=True), 1)
    ]
    total = sum(row.points for row in rows)
    return Result(
        rules=rules,
        title=f"The score of {layout_text(ranks)}",
        rows=rows,
        columns=[Column("column"), Column("cards"), Column("points")],
        headline={"objective": "points", "points": total},
        verdict=f"This layout scores {points_text(total)}.",
    )
