"""The long middle of games between policies that ignore the scores, a block of games in step.

Every game of a block plays its first turn, then every one its second, and so on. So the mover has
the same *slot* in all, counted from whoever began, and the end of a turn is a loop that vectorises.
A game leaves before the first turn that `Steps` cannot play, and `side_by_side` finishes it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.parts import part, separate_part
from simfarkle.core.run.streams import draw, trial_stream
from simfarkle.farkle.model.game import House, Mover, end_turn, is_opened, needed_to_finish
from simfarkle.farkle.model.graph import NEVER, ROLL
from simfarkle.farkle.play.passing import leave_offer
from simfarkle.farkle.play.side_by_side import Batch, deal
from simfarkle.farkle.play.state import Games, Track
from simfarkle.farkle.play.steps import ACTION_BITS, Steps, sheet_of
from simfarkle.farkle.turn.sampling import roll_class, weighted_class

_BLOCK = 768
_STRAGGLERS = 8
_ACTION = (1 << ACTION_BITS) - 1


class Block(NamedTuple):
    """Games by lane, with what differs between players by `[slot, lane]`."""

    game: Ints
    stream: Ints
    policies: Ints
    scores: Ints
    streaks: Ints
    unopened: Ints
    """A bit for each slot."""
    offer: Ints
    """The cell of the last bank, if it may be pressed."""
    last_turns: Ints
    state: Ints


class Rolling(NamedTuple):
    """The turns that are not yet over, packed together."""

    lane: Ints
    stream: Ints
    state: Ints
    bits: Ints
    rolled: Ints


class _Dice(NamedTuple):
    phases: NDArray[np.void]
    sampler: Ints
    aliases: NDArray[np.void]


def new_block(players: int) -> tuple[Block, Rolling]:
    game, unopened, offer, last_turns, *unsigned = np.zeros((8, _BLOCK), np.uint32)
    stream, own_stream, bits = np.zeros((3, _BLOCK), np.uint64)
    policies, scores, streaks = np.zeros((3, players, _BLOCK), np.int32)
    ended, lane, state, rolled = unsigned
    return (
        Block(game, stream, policies, scores, streaks, unopened, offer, last_turns, ended),
        Rolling(lane, own_stream, state, bits, rolled),
    )


@part
def _seat(house: House, first: int, slot: int) -> int:
    return first + slot - house.players * (first + slot >= house.players)


@part
def _enter(house: House, block: Block, lane: int, games: Games) -> None:
    game, unopened = games[lane], 0
    for slot in range(house.players):
        seat = _seat(house, as_int(game.mover), slot)
        block.policies[slot, lane], block.scores[slot, lane] = (
            game.policies[seat],
            game.scores[seat],
        )
        block.streaks[slot, lane] = game.streaks[seat]
        unopened |= (game.unopened >> seat & 1) << slot
    block.game[lane], block.stream[lane], block.unopened[lane] = lane, game.stream, unopened
    block.offer[lane], block.last_turns[lane] = 0, game.last_turns


@part
def _leave(track: Track, block: Block, lane: int, games: Games, turns: int, mover: int) -> None:
    house, game, unopened = track.house, games[block.game[lane]], 0
    for slot in range(house.players):
        seat = _seat(house, as_int(game.mover), slot)
        game.scores[seat], game.streaks[seat] = block.scores[slot, lane], block.streaks[slot, lane]
        unopened |= (block.unopened[lane] >> slot & 1) << seat
    game.level = block.offer[lane] >> track.column_bits
    game.column = block.offer[lane] & (1 << track.column_bits) - 1
    leave_offer(track, game, True)
    game.unopened, game.last_turns, game.turns = unopened, block.last_turns[lane], turns
    game.mover = _seat(house, as_int(game.mover), mover)
    game.order = _seat(house, as_int(game.order), mover)


@part
def _move(block: Block, old: int, new: int) -> None:
    for slot in range(len(block.scores)):
        block.policies[slot, new] = block.policies[slot, old]
        block.scores[slot, new] = block.scores[slot, old]
        block.streaks[slot, new] = block.streaks[slot, old]
    block.game[new], block.stream[new] = block.game[old], block.stream[old]
    block.unopened[new], block.offer[new] = block.unopened[old], block.offer[old]
    block.last_turns[new], block.state[new] = block.last_turns[old], block.state[old]


@separate_part
def _begin_turns(
    column_bits: int, steps: Steps, block: Block, rolling: Rolling, count: int, mover: int
) -> None:
    policies, cell_bits = block.policies[mover], steps.level_bits + column_bits
    for lane in range(count):
        sheet = sheet_of(policies[lane], block.unopened[lane] >> mover & 1)
        fits = (block.offer[lane] >> cell_bits == 0) & (block.last_turns[lane] == 0)
        rolling.state[lane] = (sheet << cell_bits | block.offer[lane]) * fits
    for lane in range(count):
        rolling.state[lane] = steps.begins[rolling.state[lane]]
    for lane in range(count):
        rolling.lane[lane], rolling.stream[lane] = lane, block.stream[lane]


@separate_part
def _roll(
    dice: _Dice, column_bits: int, rolling: Rolling, count: int, turns: int, depth: int
) -> None:
    bits, columns = rolling.bits, np.uint64((1 << column_bits) - 1)
    for place in range(count):
        bits[place] = draw(trial_stream(rolling.stream[place], turns), depth)
    if len(dice.aliases):
        for place in range(count):
            phase = dice.phases[np.uint64(rolling.state[place] >> ACTION_BITS) & columns]
            rolling.rolled[place] = weighted_class(phase, dice.aliases, bits[place])
    else:
        for place in range(count):
            phase = dice.phases[np.uint64(rolling.state[place] >> ACTION_BITS) & columns]
            rolling.rolled[place] = roll_class(phase, dice.sampler, bits[place])


@separate_part
def _stop_finishers(
    track: Track, steps: Steps, rolling: Rolling, count: int, scores: Ints, order: int
) -> None:
    """A roll that could reach the target needs the full rules."""
    house, levels = track.house, (1 << steps.level_bits) - 1
    for place in range(count):
        level = rolling.state[place] >> ACTION_BITS + track.column_bits & levels
        needed = needed_to_finish(house, as_int(scores[rolling.lane[place]]), order, 0)
        if (level + track.most_gain[rolling.rolled[place]]) * house.step >= needed:
            rolling.state[place] = 0


@separate_part
def _keep(
    moves: Ints, classes: int, column_bits: int, rolling: Rolling, count: int, ended: Ints
) -> int:
    """Returns how many turns go on."""
    at = np.uint64  # unsigned indices spare Numba's test for negative ones
    below_row, still = at(ACTION_BITS + column_bits), at(0)
    for place in range(count):
        row = at(rolling.state[place]) >> below_row
        rolling.state[place] = moves[row * at(classes) + at(rolling.rolled[place])]
    for place in range(count):
        lane, state = rolling.lane[place], rolling.state[place]
        rolling.lane[still], rolling.stream[still] = lane, rolling.stream[place]
        ended[lane] = rolling.state[still] = state
        still += at(state & _ACTION == ROLL)
    return as_int(still)


@separate_part
def _end_turns(
    house: House, column_bits: int, block: Block, count: int, mover: int, order: int
) -> None:
    scores, streaks = block.scores[mover], block.streaks[mover]
    next_scores = block.scores[_seat(house, mover, 1)]
    for lane in range(count):
        cell, others = block.state[lane] >> ACTION_BITS, block.unopened[lane] & ~(1 << mover)
        score, streak = as_int(scores[lane]), as_int(streaks[lane])
        before = Mover(score, streak, order, 0, others == 0, as_int(next_scores[lane]))
        after = end_turn(house, before, block.state[lane] & _ACTION, cell >> column_bits)
        scores[lane], streaks[lane] = after.score, after.streak
        block.unopened[lane] = others | (not is_opened(after.score)) << mover
        block.offer[lane], block.last_turns[lane] = cell * after.may_press, after.last_turns


@kernel(_nrt=False)
def play_in_step(
    track: Track, steps: Steps, block: Block, rolling: Rolling, batch: Batch, first: int
) -> None:
    """Deal the batch's games from place `first` on into `under_way`, and play as far as may be.

    Every start is between turns, with nothing to press, and at the same place in the round.
    """
    house, bits, dice = (
        track.house,
        track.column_bits,
        _Dice(track.dice, track.edges.sampler, track.aliases),
    )
    for start in range(0, len(batch.under_way), _BLOCK):
        games = batch.under_way[start : start + _BLOCK]
        for lane in range(len(games)):
            deal(house, batch, first + start + lane, games, lane)
            _enter(house, block, lane, games)
        count, turns, mover, order = len(games), as_int(0), as_int(0), as_int(games[0].order)
        while count:
            _begin_turns(bits, steps, block, rolling, count, mover)
            going, depth = count, as_int(0)
            while going:
                _roll(dice, bits, rolling, going, turns, depth)
                if needed_to_finish(house, as_int(0), order, as_int(0)) < NEVER:
                    _stop_finishers(track, steps, rolling, going, block.scores[mover], order)
                going = _keep(steps.moves, len(track.most_gain), bits, rolling, going, block.state)
                depth += 1
            everybody = count <= _STRAGGLERS or turns + 1 >= track.most_turns
            for lane in range(count - 1, -1, -1):
                if everybody | (block.state[np.uint64(lane)] == 0):
                    count -= 1
                    _leave(track, block, lane, games, turns, mover)
                    _move(block, count, lane)
            _end_turns(house, bits, block, count, mover, order)
            turns, mover, order = turns + 1, _seat(house, mover, 1), _seat(house, order, 1)
