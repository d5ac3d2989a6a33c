"""The quick turns of policies that ignore the scores, as tables in which a roll is one look-up.

A *row* is a level on a *sheet*, and each policy has a sheet for opened play and one for unopened.
A *state* is `(row << column_bits | column) << ACTION_BITS | action` while the action is `ROLL`.
Once the turn is over it has the level in place of the row. The state 0 is a turn that the tables
cannot play, and sheet 0 is blank, so that such a turn stays so.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.parts import part
from simfarkle.farkle.model.graph import FREE, ROLL
from simfarkle.farkle.play.answer_pages import Pages
from simfarkle.farkle.play.passing import leave_offer
from simfarkle.farkle.play.side_by_side import begin_quickly, keep_quickly
from simfarkle.farkle.play.state import GAME, Game, Games, Track

ACTION_BITS = 3
_MOST_MOVES, _STATE_BITS = 2**24, 31


class Steps(NamedTuple):
    level_bits: int
    begins: Ints
    """At `sheet << level_bits + column_bits | the cell of a bank that may be pressed, or 0`."""
    moves: Ints
    """At `row × classes + class`."""


def blank_steps(track: Track, pages: Pages) -> Steps:
    """With the levels that most turns stay within, if so many fit."""
    sheets, classes = 2 * len(pages.policies) + 1, len(track.most_gain)
    rows = min(_MOST_MOVES // classes, 1 << _STATE_BITS - ACTION_BITS - track.column_bits)
    level_bits = min((pages.page_levels - 1).bit_length(), max(rows // sheets, 1).bit_length() - 1)
    return Steps(
        level_bits,
        np.zeros(sheets << level_bits + track.column_bits, np.uint32),
        np.zeros((sheets << level_bits) * classes, np.uint32),
    )


@part
def sheet_of(policy: int, unopened: int) -> int:
    return 1 + 2 * policy + unopened


@part
def _state(track: Track, steps: Steps, sheet: int, game: Game) -> int:
    level, action = as_int(game.level), as_int(game.action)
    if action == FREE or (action == ROLL and level >> steps.level_bits):
        return 0
    row = sheet << steps.level_bits | level if action == ROLL else level
    return (row << track.column_bits | as_int(game.column)) << ACTION_BITS | action


@part
def _fill_sheet(track: Track, pages: Pages, steps: Steps, sheet: int, game: Game) -> None:
    levels, classes = min(1 << steps.level_bits, pages.home_levels), len(track.most_gain)
    for level in range(levels):
        row = sheet << steps.level_bits | level
        for column in range(len(track.dice)):
            game.level, game.column, game.action = level, column, ROLL
            leave_offer(track, game, True)
            if begin_quickly(track, pages, game):
                steps.begins[row << track.column_bits | column] = _state(track, steps, sheet, game)
    game.offer_level = 0
    if begin_quickly(track, pages, game):
        game.limit = pages.home_levels  # nearness to the target is judged game by game
        for level in range(levels):
            for rolled in range(classes):
                game.level = level
                keep_quickly(track, pages.heap, game, rolled)
                place = (sheet << steps.level_bits | level) * classes + rolled
                steps.moves[place] = _state(track, steps, sheet, game)


@kernel(_nrt=False)
def _fill_sheets(track: Track, pages: Pages, steps: Steps, policies: Ints, spare: Games) -> None:
    game = spare[0]
    for policy in policies:
        for unopened in range(2):
            game.policies[0], game.unopened = policy, unopened
            _fill_sheet(track, pages, steps, sheet_of(policy, unopened), game)


def fill_steps(track: Track, pages: Pages, steps: Steps, policies: Ints) -> None:
    """Enter what these policies have answered so far. They must have read nothing of the game."""
    _fill_sheets(track, pages, steps, policies, np.zeros(1, GAME))
