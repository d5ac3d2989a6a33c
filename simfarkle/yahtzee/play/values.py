"""What a policy has still to score from each row, and what each keep is worth to it."""

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.yahtzee.model.keeps import KEEPS, PARTIAL, ROLL_COUNT, STAND, keep_values
from simfarkle.yahtzee.model.tables import bits_of, bonus_for, row_of
from simfarkle.yahtzee.play.interface import Player
from simfarkle.yahtzee.solver.points import fill_outcomes

_PIECE = 16_384


def policy_values(player: Player) -> Floats:
    """By row: the points still to come at the start of a turn."""
    game, values = player.game, np.zeros(len(player.row_card))
    # Fills that leave the same card and subtotal are looked up once.
    steps, step_of = np.unique([game.fill_flips, game.fill_upper], axis=1, return_inverse=True)
    to_steps = np.eye(steps.shape[1])[:, step_of.ravel()]
    left = bits_of(np.arange(len(game.first_row)), game.boxes).sum(axis=1)[player.row_card]
    for count in range(1, game.boxes + 1):
        every_row = np.flatnonzero(left == count)
        for rows in np.array_split(every_row, len(every_row) // _PIECE + 1):
            distinct, which = np.unique(player.alike(rows), return_inverse=True)
            ends = player.fill_chances(distinct)
            cards, uppers = player.row_card[rows], game.row_upper[rows]
            extra = (ends @ game.fill_extra)[which] * (cards >= game.yahtzee_bit)
            means = (ends @ game.fill_points)[which] + extra
            for (flips, gain), by_page in zip(steps.T, to_steps @ ends.T, strict=True):
                taken = np.flatnonzero(chances := by_page[which])
                later = values[row_of(game, cards[taken] ^ flips, uppers[taken] + gain)]
                means[taken] += chances[taken] * (later + bonus_for(game, uppers[taken], gain))
            values[rows] = means
    return values


def policy_worths(player: Player, values: Floats, cards: Ints, uppers: Ints) -> Floats:
    """`[fill, position]`: its points, and the `values` after it."""
    points, rows = fill_outcomes(player.game, cards, uppers)
    return points + values[rows]


def policy_keep_values(player: Player, values: Floats, cards: Ints, uppers: Ints) -> Floats:
    """`[rolls left - 1, keep, position]`: its value, if the policy makes every later move."""
    pages = player.pages(row_of(player.game, cards, uppers)).transpose(1, 2, 0)
    by_stage = np.empty((player.game.rolls - 1, len(KEEPS), len(cards)))
    later, standing = policy_worths(player, values, cards, uppers), PARTIAL + np.arange(ROLL_COUNT)
    for stage, moves in enumerate(pages[:-1]):
        chosen = np.where(moves == STAND, standing[:, None], moves) if stage else moves
        later = by_stage[stage] = keep_values(np.take_along_axis(later, chosen, axis=0))
    return by_stage
