"""A policy's exact results, by carrying the chance of every scorecard forward, round by round."""

import functools

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.progress import progress
from simfarkle.yahtzee.model.outcome import Outcome, stored_outcome
from simfarkle.yahtzee.model.tables import (
    Game,
    bits_of,
    empty_card,
    game_tables,
    most_points,
    row_cards,
    row_of,
)
from simfarkle.yahtzee.play.flows import Flow, play_round
from simfarkle.yahtzee.play.interface import Player

_PIECE = 4096


def outcome_of(player: Player, *, distribution: bool = False) -> Outcome:
    """From the cache, for a built-in player."""
    build = functools.partial(follow, player, distribution=distribution)
    return (
        stored_outcome(player.stored_as, player.rules, distribution, build)
        if player.stored_as
        else build()
    )


def follow(player: Player, *, distribution: bool = False, start: int | None = None) -> Outcome:
    """From the row `start`, the points still to come; by default, those of a whole game."""
    game = game_tables(player.rules)
    cards = row_cards(game)
    rounds = (game.boxes - bits_of(np.arange(cards[-1] + 1), game.boxes).sum(axis=1))[cards]
    widths = _most_so_far(game, cards, rounds) + 1
    sizes = np.bincount(rounds, widths).astype(np.int64)
    if not distribution or 8 * (sizes[:-1] + sizes[1:]).max() > limits.TABLE_BYTES:
        widths, sizes = 0 * widths, 0 * sizes
    chance, points, squares = np.zeros((3, len(cards)))
    flow = Flow(chance, points, squares, np.zeros_like(widths), widths)
    by_round = [np.flatnonzero(rounds == number) for number in range(game.boxes + 1)]
    for rows in by_round:
        flow.starts[rows] = np.cumsum(widths[rows]) - widths[rows]

    start = row_of(game, empty_card(game), 0) if start is None else start
    scores = np.zeros(sizes[rounds[start]] + 1)
    chance[start] = scores[flow.starts[start]] = 1
    fills = np.zeros((game.boxes, len(game.fill_box), 3))
    with progress("Following every scorecard", int((rounds >= rounds[start]).sum())) as advance:
        for number, rows in list(enumerate(by_round))[rounds[start] : -1]:
            later = np.zeros(sizes[number + 1] + 1)
            for piece in np.array_split(rows, len(rows) // _PIECE + 1):
                reached = piece[chance[piece] > 0]
                ends = player.fill_chances(reached)
                play_round(game, reached, cards[reached], ends, flow, scores, later, fills[number])
                advance(len(piece))
            scores = later
    last, final = by_round[-1], np.zeros(widths.max())
    for row in last:
        final[: widths[row]] += scores[flow.starts[row] :][: widths[row]]
    moments = np.array([points[last].sum(), squares[last].sum()])
    return Outcome(moments, fills, np.trim_zeros(final, "b"))


def _most_so_far(game: Game, cards: Ints, rounds: Ints) -> Ints:
    every_card = np.arange(cards[-1] + 1)
    lower = most_points(game, ~every_card & ~game.upper_bits, 0 * every_card)[cards]
    upper = most_points(game, ~every_card & game.upper_bits, 0 * every_card)[cards]
    upper = np.where(game.row_upper < game.threshold, game.row_upper, upper + game.upper_bonus)
    most: Ints = lower + upper + game.fill_extra.max() * (rounds - 1) * (cards >= game.yahtzee_bit)
    return np.maximum(most, 0)
