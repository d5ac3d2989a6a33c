"""Every legal move of many positions at once, best first, with what it is worth. No words.

A position's *moves* are its rules' boxes, then the partial keeps, largest first. That is also the
order of preference among equal values.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.inputs.patterns import Faces
from simfarkle.core.progress import progress
from simfarkle.yahtzee.model.dice import dice_sets
from simfarkle.yahtzee.model.endgames import Endgame
from simfarkle.yahtzee.model.tables import Game, game_tables, hand_of, legal_fills, row_of, sets_of
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.needs import most_to_come, need_table
from simfarkle.yahtzee.value.points import best_fills, bonus_chances, fill_outcomes, fill_worths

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
    sets = dice_sets(rules.dice)
    keeps = [("keep", keep, None) for keep in reversed(sets.keeps[: sets.partial])]
    return [*(("score", None, box) for box in rules.boxes), *keeps]


def rank(rules: Rules, positions: Positions, best_only: bool = False) -> Ranking:
    """Points decide between equal chances."""
    game, count, found = game_tables(rules), len(positions.cards), []
    chances_of = _need_chances(rules, positions)
    with progress("Advising", count) as advance:
        for piece in np.array_split(np.arange(count), count // _PIECE + 1):
            some = Positions(*(column[piece] for column in positions))
            chances = move_values(game, some, chances_of(some)) if some.needs.any() else None
            values = points = move_values(game, some, fill_worths(rules, some.cards, some.uppers))
            if chances is not None:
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


def split_points(rules: Rules, position: Positions) -> tuple[Floats, Floats | None]:
    """One position, by move: the points of this turn, and the chance of the upper bonus, if known.

    Complex numbers compare by their real parts. So what best play makes of another figure is the
    imaginary part of its value.
    """
    game, cards, uppers = game_tables(rules), position.cards, position.uppers
    worths, (points, rows) = fill_worths(rules, cards, uppers), fill_outcomes(game, cards, uppers)

    def mean_of(figures: Floats | Ints) -> Floats:
        return move_values(game, position, worths + 1j * figures).imag.ravel()

    if not game.threshold or game.is_large:
        return mean_of(points), None
    is_earned = uppers + game.fill_upper[:, None] >= game.threshold
    return mean_of(points), mean_of(np.where(is_earned, 1.0, bonus_chances(rules)[rows])).clip(0, 1)


def _in_order(
    positions: Ints, values: Floats, scale: Floats, points: Floats, best_only: bool
) -> Ranking:
    order = np.lexsort((-points.round(10), -(values / scale).round(12)))
    order = order[:, : 1 if best_only else None]
    ordered = np.take_along_axis(values, order, axis=1)
    legal, losses = np.isfinite(ordered), np.maximum(ordered[:, :1] - ordered, 0)
    return Ranking(positions[np.nonzero(legal)[0]], order[legal], ordered[legal], losses[legal])


def _need_chances(rules: Rules, positions: Positions) -> Callable[[Positions], Floats]:
    """For any of these positions, it gives `[fill, position]`: the chance of the points needed."""
    game = game_tables(rules)
    if game.is_large or not positions.needs.any():
        return functools.partial(_chances_by_endgames, rules)

    def can_be_met(some: Positions) -> Bools:
        most = most_to_come(rules)[row_of(game, some.cards, some.uppers)]
        return np.asarray((some.needs > 0) & (some.needs <= most))

    # One table serves them all, and a need that cannot be met adds nothing to it.
    rows, needs = np.array([0]), np.array([1])
    if (possible := can_be_met(positions)).any():
        rows = row_of(game, positions.cards, positions.uppers)[possible]
        needs = positions.needs[possible]
    table = need_table(rules, rows, needs)

    def chances(some: Positions) -> Floats:
        scored, after = fill_outcomes(game, some.cards, some.uppers)
        return table.chance(after, some.needs - scored) * can_be_met(some)

    return chances


def _chances_by_endgames(rules: Rules, positions: Positions) -> Floats:
    chances = np.zeros((len(game_tables(rules).fill_box), len(positions.cards)))
    for card in np.unique(positions.cards[positions.needs > 0]).tolist():
        end, which = Endgame(rules, [card], "--need"), positions.cards == card
        some = Positions(*(column[which] for column in positions))
        some = some._replace(cards=end.cards(some.cards))
        chances[:, which] = end.widened(_need_chances(end.rules, some)(some))
    return chances


def move_values(game: Game, positions: Positions, worths: Floats) -> Floats:
    """`[position, move]`; NaN for an illegal move."""
    (cards, _, rolls, rolls_left, _), sets = positions, sets_of(game)
    fills, legal = legal_fills(game, cards, hand_of(game, rolls, rolls_left))
    boxes = np.where(legal, worths[fills, np.arange(len(cards))[:, None]], np.nan)
    keeps = np.full((len(cards), sets.partial), np.nan, worths.dtype)
    rolling = np.flatnonzero(rolls_left)
    by_stage = sets.turn_values(best_fills(game, cards[rolling], worths[:, rolling]), game.rolls)
    values = by_stage[rolls_left[rolling] - 1, : sets.partial, np.arange(len(rolling))]
    keeps[rolling] = np.where(sets.within[rolls[rolling]], values, np.nan)
    return np.hstack([boxes, keeps[:, ::-1]])
