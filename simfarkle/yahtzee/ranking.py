"""The value of every move in many positions at once, in NumPy.

A position's *moves* are its rules' boxes, then the 210 keeps of up to four dice, largest first.
That is also the order of preference among equal values.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.yahtzee.model.keeps import KEEPS, PARTIAL, WITHIN, Faces, turn_values
from simfarkle.yahtzee.model.tables import Game, box_bit, game_tables, legal_fills, row_of
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.solver.needs import NeedTable, most_to_come, need_table
from simfarkle.yahtzee.solver.points import best_fills, fill_outcomes, fill_worths


class Positions(NamedTuple):
    cards: Ints
    uppers: Ints
    rolls: Ints
    rolls_left: Ints


def move_names(rules: Rules) -> list[tuple[str, Faces | None, str | None]]:
    """Each move's action, keep and box."""
    keeps = [("keep", keep, None) for keep in reversed(KEEPS[:PARTIAL])]
    return [*(("score", None, box) for box in rules.boxes), *keeps]


def expected_points(rules: Rules, positions: Positions) -> Floats:
    """`[position, move]`: the points to come; NaN for an illegal move."""
    worths = fill_worths(rules, positions.cards, positions.uppers)
    return move_values(game_tables(rules), positions, worths)


def table_for(rules: Rules, positions: Positions, needs: Ints) -> NeedTable:
    """One table that covers all the positions. Hopeless needs add nothing to it."""
    game = game_tables(rules)
    possible = needs <= most_to_come(rules)[row_of(game, positions.cards, positions.uppers)]
    root = int(np.bitwise_or.reduce(positions.cards[possible], initial=0))
    if root & box_bit(rules, "yahtzee"):
        root &= ~game.yahtzee_bit
    return need_table(rules, root, int(needs[possible].max(initial=1)))


def need_chances(rules: Rules, positions: Positions, needs: Ints, table: NeedTable) -> Floats:
    """`[position, move]`: the chance of the points needed; NaN for an illegal move."""
    game = game_tables(rules)
    points, rows = fill_outcomes(game, positions.cards, positions.uppers)
    possible = needs <= most_to_come(rules)[row_of(game, positions.cards, positions.uppers)]
    worths = table.chance(rows, needs - points) * possible
    return np.minimum(move_values(game, positions, worths), 1.0)


def move_values(game: Game, positions: Positions, worths: Floats) -> Floats:
    cards, _, rolls, rolls_left = positions
    fills, legal = legal_fills(game, cards, rolls)
    boxes = np.where(legal, worths[fills, np.arange(len(cards))[:, None]], np.nan)
    keeps = np.full((len(cards), PARTIAL), np.nan)
    rolling = np.flatnonzero(rolls_left)
    by_stage = turn_values(best_fills(game, cards[rolling], worths[:, rolling]))
    values = by_stage[rolls_left[rolling] - 1, :PARTIAL, np.arange(len(rolling))]
    keeps[rolling] = np.where(WITHIN[rolls[rolling]], values, np.nan)
    return np.hstack([boxes, keeps[:, ::-1]])


def ranking(values: Floats, points: Floats) -> Ints:
    """`[position]`: its moves, best first and illegal last. Points decide between equal values."""
    scale = np.maximum(np.nanmax(values, axis=1, keepdims=True), 1e-300)
    return np.lexsort((-points.round(10), -(values / scale).round(12)))
