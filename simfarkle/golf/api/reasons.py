"""Why a move is advised: what the card saves, and what it gives away."""

import numpy as np

from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.report.phrases import counted
from simfarkle.golf.model.position import Move, Position
from simfarkle.golf.model.scoring import as_set, completing, points_in, scoring_of
from simfarkle.golf.model.table import NOBODY
from simfarkle.golf.wording import card_name


def _slots_of(ranks: list[int], rank: int) -> int:
    return as_set(np.flatnonzero(np.equal(ranks, rank)) + 1)


def _points(position: Position, ranks: list[int]) -> int:
    """With nothing for an unknown card."""
    scoring = scoring_of(position.rules).view(np.recarray)[0]
    return sum(int(points_in(scoring, _slots_of(ranks, rank), rank)) for rank in set(ranks))


def _saving(position: Position, slot: int) -> float:
    """On average, where the card that it replaces is unknown."""
    ranks = position.layouts[0].ranks

    def with_card(rank: int) -> int:
        return _points(position, [*ranks[: slot - 1], rank, *ranks[slot:]])

    before: float = with_card(ranks[slot - 1])
    if ranks[slot - 1] == FACE_DOWN:
        unseen = position.unseen()
        before = sum(n * with_card(rank) for rank, n in enumerate(unseen) if n) / sum(unseen)
    return before - with_card(position.card)


def _saves(position: Position, slot: int) -> str:
    saving, is_known = _saving(position, slot), position.layouts[0].ranks[slot - 1] != FACE_DOWN
    points = (
        counted(abs(round(saving)), "point") if is_known else f"{abs(saving):.1f} points on average"
    )
    return f"{'save' if saving >= 0 else 'cost'} {points}"


def _given_away(position: Position, rank: int) -> str:
    """Nothing, if the next player has no turn left."""
    if position.first_out == 1 or (position.first_out != NOBODY and not position.rules.final_turn):
        return ""
    if rank == FACE_DOWN:
        return " It leaves the next player a card that you have not seen."
    scoring, theirs = scoring_of(position.rules).view(np.recarray)[0], position.layouts[1].ranks
    cancels = (
        ", which can cancel some of theirs" if completing(scoring, _slots_of(theirs, rank)) else ""
    )
    return f" It leaves the next player the {card_name(rank)}{cancels}."


def why(position: Position, move: Move) -> str:
    card = f"The {card_name(position.card)}"
    if move.action in ("take", "swap") and move.slot:
        old = position.layouts[0].ranks[move.slot - 1]
        return f"{card} will {_saves(position, move.slot)} there.{_given_away(position, old)}"
    slots = [
        each.slot for each in position.moves() if each.action in ("take", "swap") and each.slot
    ]
    if not slots:
        return ""
    best = max(slots, key=lambda slot: _saving(position, slot))
    left = "" if move.action == "draw" else _given_away(position, position.card)
    return f"At best, {card[0].lower()}{card[1:]} would {_saves(position, best)}.{left}"
