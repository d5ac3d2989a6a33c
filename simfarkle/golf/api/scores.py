"""What a layout scores."""

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import FACE_DOWN, Cards, cards_text, check_copies, parse_cards
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.golf.keys import slot_count
from simfarkle.golf.model.scoring import (
    as_set,
    cancelled,
    cancelled_values,
    card_values,
    points_in,
    scoring_of,
    slot_grid,
)
from simfarkle.golf.rules import Rules, RulesLike
from simfarkle.golf.wording import card_name, layout_text, points_text


def score(cards: Cards, rules: RulesLike = None) -> Result:
    """The `points` of a layout, top row first: each column's share, and then any bonus."""
    rules = Rules.load(rules)
    layout = parse_cards(cards, "The layout", slot_count(rules))
    check_copies(layout, rules.decks, rules.jokers)
    ranks = [card.rank for card in layout]
    if FACE_DOWN in ranks:
        raise SimfarkleError("Face-down cards count too. Turn them up, and give them all.")
    rows = _shares(rules, ranks)
    total = sum(row.points for row in rows)
    verdict = f"This layout scores {points_text(total)}"
    doubles = rules.going_out_penalty == "double"
    if penalty := max(total, 0) if doubles else int(rules.going_out_penalty):
        penalised = points_text(total + penalty)
        verdict += f", or {penalised} if you went out and another player scores less"
    return Result(
        rules=rules,
        title=f"The score of {layout_text(ranks, rules.columns)}",
        rows=rows,
        columns=[Column("column"), Column("cards"), Column("points")],
        headline={"objective": "points", "points": total},
        verdict=f"{verdict}.",
    )


def _shares(rules: Rules, ranks: list[int]) -> list[Row]:
    scoring, by_slot = scoring_of(rules).view(np.recarray)[0], np.array([FACE_DOWN, *ranks])
    holding = {rank: as_set(np.flatnonzero(by_slot == rank)) for rank in ranks}
    unexplained = {rank: int(points_in(scoring, slots, rank)) for rank, slots in holding.items()}
    rows = []
    for number, slots in enumerate(slot_grid(rules).T.tolist(), 1):
        cards = by_slot[slots].tolist()
        shares = [
            (rank, int(card_values(rules)[rank]))
            for slot, rank in zip(slots, cards, strict=True)
            if not int(cancelled(scoring, holding[rank])) >> slot & 1
        ]
        if rules.cancel in ("columns", "lines") and len(set(cards)) == 1:
            shares = [(cards[0], int(cancelled_values(rules)[cards[0]]))]
        for rank, points in shares:
            unexplained[rank] -= points
        rows.append(Row(column=number, cards=cards_text(cards), points=sum(n for _, n in shares)))
    bonuses = [(rank, points) for rank, points in unexplained.items() if points]
    return rows + [Row(column=None, cards=f"matched {card_name(r)}s", points=n) for r, n in bonuses]
