"""Every legal move of many positions at once, best first, with what it is worth. No words.

A position's *moves* are its rules' boxes, then the 210 keeps of up to four dice, largest first.
That is also the order of preference among equal values.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.progress import progress
from simfarkle.yahtzee.model.dice import KEEPS, PARTIAL, WITHIN, Faces, turn_values
from simfarkle.yahtzee.model.tables import Game, NeedTable, game_tables, legal_fills, row_of
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.needs import most_to_come, need_table
from simfarkle.yahtzee.value.points import best_fills, fill_outcomes, fill_worths

_PIECE = 512


class Positions(NamedTuple):
    cards: Ints
    uppers: Ints
    rolls: Ints
    rolls_left: Ints
    needs: Ints
    """The points still needed; 0 to play for the most points."""


class Ranking(NamedTuple):
    """An item for each legal move of each position."""

    position: Ints
    move: Ints
    value: Floats
    loss: Floats


def move_names(rules: Rules) -> list[tuple[str, Faces | None, str | None]]:
    """Each move's action, keep and box."""
    keeps = [("keep", keep, None) for keep in reversed(KEEPS[:PARTIAL])]
    return [*(("score", None, box) for box in rules.boxes), *keeps]


def rank(rules: Rules, positions: Positions, best_only: bool = False) -> Ranking:
    """Points decide between equal chances."""
    game, count, found = game_tables(rules), len(positions.cards), []
    table, possible = _need_table(rules, positions)
    with progress("Advising", count) as advance:
        for piece in np.array_split(np.arange(count), count // _PIECE + 1):
            some = Positions(*(column[piece] for column in positions))
            values = points = move_values(game, some, fill_worths(rules, some.cards, some.uppers))
            if table:
                scored, rows = fill_outcomes(game, some.cards, some.uppers)
                chances = move_values(
                    game, some, table.chance(rows, some.needs - scored) * possible[piece]
                )
                values = np.where(some.needs[:, None] > 0, np.minimum(chances, 1.0), points)
            scale = np.maximum(np.nanmax(values, axis=1, keepdims=True), 1e-300)
            found.append(_in_order(piece, values, scale, points, best_only))
            advance(len(piece))
    return Ranking(*map(np.concatenate, zip(*found, strict=True)))


def rank_to_win(rules: Rules, position: Positions, chances: Floats) -> Ranking:
    """One position, by `chances[fill]` of winning. Points decide between equal chances."""
    game = game_tables(rules)
    points = move_values(game, position, fill_worths(rules, position.cards, position.uppers))
    values = np.minimum(move_values(game, position, chances[:, None]), 1.0)
    # A chance is one less the rival's, so its rounding does not shrink with it.
    return _in_order(np.arange(1), values, np.ones(1), points, best_only=False)


def rank_for_the_turn(rules: Rules, position: Positions) -> Ranking:
    """One position, by this turn's points with any bonus. The whole game decides between equals."""
    game, cards, uppers = game_tables(rules), position.cards, position.uppers
    points = move_values(game, position, fill_worths(rules, cards, uppers))
    values = move_values(game, position, fill_outcomes(game, cards, uppers)[0].astype(float))
    scale = np.nanmax(values, axis=1, initial=1)
    return _in_order(np.arange(1), values, scale, points, best_only=False)


def _in_order(
    positions: Ints, values: Floats, scale: Floats, points: Floats, best_only: bool
) -> Ranking:
    order = np.lexsort((-points.round(10), -(values / scale).round(12)))
    order = order[:, : 1 if best_only else None]
    ordered = np.take_along_axis(values, order, axis=1)
    legal, losses = np.isfinite(ordered), np.maximum(ordered[:, :1] - ordered, 0)
    return Ranking(positions[np.nonzero(legal)[0]], order[legal], ordered[legal], losses[legal])


def _need_table(rules: Rules, positions: Positions) -> tuple[NeedTable | None, Bools]:
    """One table for all the positions, and whose needs can be met. The others add nothing to it."""
    game, needs = game_tables(rules), positions.needs
    if not needs.any():
        return None, needs > 0
    rows = row_of(game, positions.cards, positions.uppers)
    possible = (needs > 0) & (needs <= most_to_come(rules)[rows])
    if not possible.any():
        return need_table(rules, np.array([0]), np.array([1])), possible
    return need_table(rules, rows[possible], needs[possible]), possible


def move_values(game: Game, positions: Positions, worths: Floats) -> Floats:
    """`[position, move]`; NaN for an illegal move."""
    cards, _, rolls, rolls_left, _ = positions
    fills, legal = legal_fills(game, cards, rolls)
    boxes = np.where(legal, worths[fills, np.arange(len(cards))[:, None]], np.nan)
    keeps = np.full((len(cards), PARTIAL), np.nan)
    rolling = np.flatnonzero(rolls_left)
    by_stage = turn_values(best_fills(game, cards[rolling], worths[:, rolling]), game.rolls - 1)
    values = by_stage[rolls_left[rolling] - 1, :PARTIAL, np.arange(len(rolling))]
    keeps[rolling] = np.where(WITHIN[rolls[rolling]], values, np.nan)
    return np.hstack([boxes, keeps[:, ::-1]])
