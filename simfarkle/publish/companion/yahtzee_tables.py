"""What the Yahtzee page advises from: the points to come from every scorecard, and their spread."""

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.publish.companion.books import Data
from simfarkle.publish.companion.packing import MOST, packed
from simfarkle.yahtzee.judging import point_limits
from simfarkle.yahtzee.model.tables import cards_by_round, game_tables
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.solver.pages import best_pages, endings
from simfarkle.yahtzee.solver.points import best_values, fill_outcomes
from simfarkle.yahtzee.solver.wins.chances import ERROR_AT_EVENS

_MOST_LETTERS = 4_400_000


def yahtzee_tables(rules: Rules) -> Data:
    game, values = game_tables(rules), best_values(rules)
    unit = max(float(values.max()), 1.0) / MOST
    while len(text := packed(np.rint(values / unit))) > _MOST_LETTERS:
        unit *= 2
    return {
        "values": text,
        "unit": unit,
        "rows": packed(np.diff(game.first_row)),
        "row_offsets": packed(game.row_offset),
        "subtotals": game.row_offset.shape[1],
        "spreads": packed(np.rint(_spreads(rules))),
        "limits": point_limits(rules),
        "error": ERROR_AT_EVENS,
    }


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
