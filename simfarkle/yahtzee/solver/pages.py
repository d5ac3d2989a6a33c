"""Pages of moves: the best ones for some rows, and how a turn played by a page ends."""

from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.yahtzee.model.keeps import KEEPS, ONE_MORE, PARTIAL, ROLL_CHANCE, ROLL_COUNT, STAND
from simfarkle.yahtzee.model.tables import Game
from simfarkle.yahtzee.solver.choosing import choose_moves
from simfarkle.yahtzee.solver.need_table import NeedTable
from simfarkle.yahtzee.solver.turn import new_scratch

_NO_NEEDS = NeedTable(np.zeros(1, np.int64), np.zeros(0, np.int64), np.frombuffer(bytes(8)))


def blank_pages(game: Game, count: int) -> Ints:
    return np.empty((count, game.rolls, ROLL_COUNT), np.uint8)


def best_pages(
    game: Game,
    cards: Ints,
    rows: Ints,
    values: Floats,
    needs: Any = 0,
    table: NeedTable = _NO_NEEDS,
) -> Ints:
    positions = np.empty((len(rows), 3), np.int64)
    positions[:, 0], positions[:, 1], positions[:, 2] = cards, game.row_upper[rows], needs
    pages, scratch = blank_pages(game, len(rows)), new_scratch(game)
    choose_moves(game, positions, values, table, scratch, pages)
    return pages


def endings(game: Game, pages: Ints) -> Floats:
    """`[page, fill]`: the chance that a turn played by that page ends so."""
    chances = np.zeros((len(pages), len(game.fill_box)))
    _follow_pages(pages, chances, np.zeros(len(KEEPS)))
    return chances


@kernel
def _follow_pages(pages: Ints, fill_chances: Floats, held: Floats) -> None:
    for page in range(len(pages)):
        for roll in range(ROLL_COUNT):
            held[PARTIAL + roll] = ROLL_CHANCE[roll]
        for rolls_left in range(pages.shape[1] - 1, 0, -1):
            for keep in range(PARTIAL):
                held[keep] = 0.0
            for roll in range(ROLL_COUNT):
                keep = pages[page, rolls_left, roll]
                if keep != STAND:
                    held[keep] += held[PARTIAL + roll]
                    held[PARTIAL + roll] = 0.0
            for keep in range(PARTIAL):
                share = held[keep] * (1 / 6)
                if share:
                    for face in range(6):
                        held[ONE_MORE[keep, face]] += share
        for roll in range(ROLL_COUNT):
            fill_chances[page, pages[page, 0, roll]] += held[PARTIAL + roll]
