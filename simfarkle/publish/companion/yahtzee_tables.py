"""What the Yahtzee page advises from: the points to come from every scorecard, and their spread."""

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.publish.companion.books import MOST, Data, packed, packed_chances
from simfarkle.yahtzee.api.reviews import point_limits
from simfarkle.yahtzee.model.tables import cards_by_round, count_open, game_tables, row_cards
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.chances import ERROR_AT_EVENS
from simfarkle.yahtzee.value.needs import every_need, most_to_come
from simfarkle.yahtzee.value.pages import best_pages, endings
from simfarkle.yahtzee.value.points import best_values, fill_outcomes

_VALUE_LETTERS, _PROSPECT_LETTERS = 2_600_000, 1_800_000
"""The most for the two large tables, so that the page stays under 5 MB."""
_MOST_PROSPECTS = 10_000_000
"""More would take a phone too long to unpack."""
_ROUNDS_FOR_THE_WIN = 3


def yahtzee_tables(rules: Rules) -> Data:
    if (game := game_tables(rules)).is_large:
        raise SimfarkleError(f"A card of {game.boxes} boxes is too large for a phone to advise on.")
    values = best_values(rules)
    unit = max(float(values.max()), 1.0) / MOST
    while len(text := packed(np.rint(values / unit))) > _VALUE_LETTERS:
        unit *= 2
    return {
        "values": text,
        "unit": unit,
        "rows": packed(np.diff(game.first_row)),
        "row_offsets": packed(game.row_offset),
        "subtotals": game.row_offset.shape[1],
        "spreads": packed(np.rint(_spreads(rules))),
        **_prospects(rules),
        "limits": point_limits(rules),
        "error": ERROR_AT_EVENS,
    }


def _prospects(rules: Rules) -> Data:
    """For the cards of the last rounds: the chance of passing each number, if played for it."""
    game, most = game_tables(rules), most_to_come(rules)
    left = count_open(game, row_cards(game))
    for rounds in range(_ROUNDS_FOR_THE_WIN, -1, -1):
        late = (left > 0) & (left <= rounds)
        if most[late].sum() <= _MOST_PROSPECTS and most[late].max(initial=0) < MOST:
            table = every_need(rules, late)
            above = packed_chances(table.chances[: table.starts[-1]])
            if len(above) <= _PROSPECT_LETTERS:
                break
    return {"win_rounds": rounds, "widths": packed(np.diff(table.starts)), "above": above}


def _spreads(rules: Rules) -> Floats:
    """By card: the standard deviation of the points to come, once the upper bonus is settled."""
    game, values = game_tables(rules), best_values(rules)
    variances = np.zeros(len(values))
    for cards in reversed(cards_by_round(game)[:-1]):
        rows = game.first_row[cards].astype(np.int64)
        points, after = fill_outcomes(game, cards, game.row_upper[rows].astype(np.int64))
        squares = (points + values[after] - values[rows]) ** 2 + variances[after]
        variances[rows] = (endings(game, best_pages(game, cards, rows, values)) * squares.T).sum(
            axis=1
        )
    return np.sqrt(variances[np.minimum(game.first_row[:-1], len(values) - 1)])
