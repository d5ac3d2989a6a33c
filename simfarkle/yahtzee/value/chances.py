"""The chances at a table, by the best method that fits it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.yahtzee.model.endgames import Endgame
from simfarkle.yahtzee.model.state import Standing
from simfarkle.yahtzee.model.tables import boxes_left, game_tables, row_of, sets_of
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.needs import most_to_come, need_table
from simfarkle.yahtzee.value.points import best_fills, fill_outcomes

MOST_EXACT_BOXES = 4
ERROR_AT_EVENS = 0.0125
"""The estimate's standard error for a chance of one half. A benchmark measures it."""
LEAST_ESTIMATE = 1e-4
"""Estimates nearer than this to each other, to 0 or to 1 cannot be told apart."""


class Chances(NamedTuple):
    method: str
    worths: Floats
    """`[fill]`: the mover's chance once the turn ends with it."""
    wins: list[float]
    """Everybody's chance before the mover's first roll."""


def table_chances(rules: Rules, table: Sequence[Standing]) -> Chances:
    game, (mover, *rivals) = game_tables(rules), table
    if game.is_large:
        end = Endgame(rules, [each.card for each in table], "playing to win")
        table = [each._replace(card=int(end.cards(each.card))) for each in table]
        chances = table_chances(end.rules, table)
        return chances._replace(worths=end.widened(chances.worths))
    method = "exact"
    if not any(boxes_left(game, rival.card) for rival in rivals):
        scores = np.array([rival.score for rival in rivals])
        stakes = scores == scores.max()
        worths = _against_a_score(rules, mover, int(scores.max()), 1 / (1 + int(stakes.sum())))
    elif len(rivals) == 1 and boxes_left(game, mover.card) <= MOST_EXACT_BOXES:
        from simfarkle.yahtzee.value.duel import duel_worths

        worths, stakes = duel_worths(rules, mover, rivals[0]), np.ones(1)
    else:
        from simfarkle.yahtzee.value.estimate import estimated_worths

        everybody, ends = estimated_worths(rules, table)
        method, worths, stakes = "estimate", everybody[:, 0], ends @ everybody[:, 1:]
    last_roll = best_fills(game, np.array([mover.card]), worths[:, None])
    win = min(float(sets_of(game).whole_turn(last_roll, game.rolls)[0]), 1.0)
    return Chances(method, worths, [win, *((1 - win) * stakes / (stakes.sum() or 1)).tolist()])


def standard_error(method: str, chance: float) -> float:
    spread = 2 * math.sqrt(max(chance * (1 - chance), LEAST_ESTIMATE))
    return ERROR_AT_EVENS * spread if method == "estimate" else 0.0


def _against_a_score(rules: Rules, mover: Standing, best: int, tie: float) -> Floats:
    game, need = game_tables(rules), best + 1 - mover.score
    points, rows = fill_outcomes(game, np.array([mover.card]), np.array([mover.upper]))
    row = row_of(game, mover.card, mover.upper)
    if not 0 < need <= most_to_come(rules)[row] + 1:
        return np.full(len(rows), float(need <= 0))
    table = need_table(rules, np.array([row]), np.array([need]), tie)
    return table.chance(rows[:, 0], need - points[:, 0])
