"""What a layout scores."""

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import FACE_DOWN, Cards, cards_text, check_copies, parse_cards
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.golf.model.scoring import COLUMNS, SLOTS, column_points
from simfarkle.golf.rules import Rules, RulesLike, layout_text, points_text


def score(cards: Cards, rules: RulesLike = None) -> Result:
    """The `points` of six cards, top row first, and each column's share."""
    rules, layout = Rules.load(rules), parse_cards(cards, "The layout", SLOTS)
    check_copies(layout, rules.decks, rules.jokers)
    ranks = [card.rank for card in layout]
    if FACE_DOWN in ranks:
        raise SimfarkleError("Face-down cards count too. Turn them up, and give all six.")
    points = column_points(rules)
    rows = [
        Row(column=number, cards=cards_text(pair), points=int(points[pair]))
        for number, pair in enumerate(zip(ranks[:COLUMNS], ranks[COLUMNS:], strict=True), 1)
    ]
    total = sum(row.points for row in rows)
    verdict = f"This layout scores {points_text(total)}"
    if rules.going_out_penalty:
        penalised = points_text(total + rules.going_out_penalty)
        verdict += f", or {penalised} if you went out and another player scores less"
    return Result(
        rules=rules,
        title=f"The score of {layout_text(ranks)}",
        rows=rows,
        columns=[Column("column"), Column("cards"), Column("points")],
        headline={"objective": "points", "points": total},
        verdict=f"{verdict}.",
    )
