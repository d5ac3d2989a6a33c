"""A policy followed exactly: each scorecard's chance forward, and its points to come backward.

A large game has too many scorecards for that, so some games of it are played instead.
"""

import functools
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs import limits
from simfarkle.core.progress import progress
from simfarkle.core.run.jobs import resolve_workers, seed_key
from simfarkle.yahtzee.engine.interface import Games, Player, place
from simfarkle.yahtzee.engine.simulate import deal_sides, play_turn
from simfarkle.yahtzee.model.tables import (
    Game,
    bonus_for,
    card_after,
    cards_of,
    count_open,
    empty_card,
    game_tables,
    most_points,
    points_for,
    row_cards,
    row_of,
    sets_of,
)
from simfarkle.yahtzee.value.points import Outcome, fill_outcomes, stored_outcome
from simfarkle.yahtzee.value.turn import lean_kernel

SAMPLED_GAMES = 40_000
_PIECE = 4096
_VALUED_AT_ONCE = 16_384


class Flow(NamedTuple):
    """What is known of the games that reach each row."""

    chance: Floats
    points: Floats
    """The mean of (the score so far if the game reaches this row, else 0)."""
    squares: Floats
    starts: Ints
    """Where the row's chance of each score so far begins, in its round's array."""
    widths: Ints


@lean_kernel
def play_round(
    game: Game,
    rows: Ints,
    cards: Ints,
    fill_chances: Floats,
    flow: Flow,
    scores: Floats,
    next_scores: Floats,
    fills: Floats,
) -> None:
    """Move these rows on a round. `fills[fill]` gathers its chance, then that of each bonus."""
    for index in range(len(rows)):
        row, card = rows[index], cards[index]
        upper = game.row_upper[row]
        low, high = flow.starts[row], flow.starts[row] + flow.widths[row]
        while low < high and not scores[low]:
            low += 1
        while low < high and not scores[high - 1]:
            high -= 1
        for fill in range(len(fills)):
            share = fill_chances[index, fill]
            if not share:
                continue
            gain, chance = game.fill_upper[fill], share * flow.chance[row]
            bonus = bonus_for(game, upper, gain)
            points = points_for(game, card, fill) + bonus
            after = row_of(game, card_after(game, card, fill), upper + gain)
            fills[fill, 0] += chance
            fills[fill, 1] += chance * (bonus > 0)
            fills[fill, 2] += chance * (points - bonus > game.fill_points[fill])
            flow.chance[after] += chance
            flow.points[after] += share * flow.points[row] + chance * points
            flow.squares[after] += share * (flow.squares[row] + 2 * points * flow.points[row])
            flow.squares[after] += chance * points * points
            target = flow.starts[after] + low - flow.starts[row] + points
            for score in range(high - low):
                next_scores[np.uint64(target + score)] += share * scores[np.uint64(low + score)]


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
    start = row_of(game, empty_card(game), 0) if start is None else start
    if game.is_large:
        return sample(player, start)
    cards = row_cards(game)
    rounds = game.boxes - count_open(game, cards)
    widths = _most_so_far(game, cards, rounds) + 1
    sizes = np.bincount(rounds, widths).astype(np.int64)
    if not distribution or 8 * (sizes[:-1] + sizes[1:]).max() > limits.TABLE_BYTES:
        widths, sizes = 0 * widths, 0 * sizes
    chance, points, squares = np.zeros((3, len(cards)))
    flow = Flow(chance, points, squares, np.zeros_like(widths), widths)
    by_round = [np.flatnonzero(rounds == number) for number in range(game.boxes + 1)]
    for rows in by_round:
        flow.starts[rows] = np.cumsum(widths[rows]) - widths[rows]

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


def sample(player: Player, start: int, count: int = SAMPLED_GAMES) -> Outcome:
    """As `follow`, from so many games on fixed dice."""
    game, card = player.game, int(cards_of(player.game, start))
    rounds = range(game.boxes - int(count_open(game, card)), game.boxes)

    def play(trials: Ints) -> tuple[Ints, Floats]:
        games = deal_sides(game, seed_key(0), trials, 0 * trials)
        place(game, games, card, int(game.row_upper[start]), 0)
        fills = np.zeros((game.boxes, len(game.fill_box), 3))
        for number in rounds:
            play_turn(player, games, [], functools.partial(_count_fills, game, fills[number]))
        return games.scores, fills

    pieces, played = np.array_split(np.arange(count), count // _PIECE + 1), []
    with progress("Playing", count) as advance, ThreadPoolExecutor(resolve_workers(None)) as pool:
        for scores, fills in pool.map(play, pieces):
            played.append((scores, fills))
            advance(len(scores))
    finals = np.concatenate([scores for scores, _ in played])
    moments = np.array([finals.mean(), (finals.astype(float) ** 2).mean()])
    shares = np.sum([fills for _, fills in played], axis=0) / count
    return Outcome(moments, shares, np.bincount(finals) / count, np.array([count]))


def _count_fills(game: Game, counts: Floats, games: Games, rolls_left: int, fills: Ints) -> None:
    if not rolls_left:
        upper = bonus_for(game, games.uppers, game.fill_upper[fills]) > 0
        further = points_for(game, games.cards, fills) > game.fill_points[fills]
        np.add.at(counts, fills, np.column_stack([np.ones(len(fills)), upper, further]))


def _most_so_far(game: Game, cards: Ints, rounds: Ints) -> Ints:
    every_card = np.arange(cards[-1] + 1)
    lower = most_points(game, ~every_card & ~game.upper_bits, 0 * every_card)[cards]
    upper = most_points(game, ~every_card & game.upper_bits, 0 * every_card)[cards]
    upper = np.where(game.row_upper < game.threshold, game.row_upper, upper + game.upper_bonus)
    most: Ints = lower + upper + game.fill_extra.max() * (rounds - 1) * (cards >= game.yahtzee_bit)
    return np.maximum(most, 0)


def policy_values(player: Player) -> Floats:
    """By row: the points still to come at the start of a turn."""
    game, row_card = player.game, row_cards(player.game)
    values = np.zeros(len(row_card))
    # Fills that leave the same card and subtotal are looked up once.
    steps, step_of = np.unique([game.fill_flips, game.fill_upper], axis=1, return_inverse=True)
    to_steps = np.eye(steps.shape[1])[:, step_of.ravel()]
    left = count_open(game, row_card)
    for count in range(1, game.boxes + 1):
        every_row = np.flatnonzero(left == count)
        for rows in np.array_split(every_row, len(every_row) // _VALUED_AT_ONCE + 1):
            distinct, which = np.unique(player.alike(rows), return_inverse=True)
            ends = player.fill_chances(distinct)
            cards, uppers = row_card[rows], game.row_upper[rows]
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
    sets, worths = sets_of(player.game), policy_worths(player, values, cards, uppers)
    rolls, by_hand = len(sets.rolls), np.take_along_axis(worths, pages[0], axis=0)
    by_stage = np.empty((player.game.rolls - 1, len(sets.keeps), len(cards)))
    by_stage[0], standing = sets.keep_values(by_hand[:rolls]), sets.partial + np.arange(rolls)
    for stage, moves in enumerate(pages[1:-1, :rolls]):
        chosen = np.where(moves == sets.stand, standing[:, None], moves)
        by_stage[stage + 1] = sets.keep_values(np.take_along_axis(by_stage[stage], chosen, axis=0))
    if len(by_hand) > rolls:
        by_stage[-1, sets.partial :] = by_hand[rolls:]
    return by_stage
