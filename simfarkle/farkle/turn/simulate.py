"""Fresh turns by the million, with fair dice.

A policy's choices become one table, `moves[row + class]`, whose entry is the next state, so a roll
is two look-ups. Turns are played a block at a time: every turn's first two rolls, then two more for
those still going, and so on, which leaves no branch to mispredict. One draw serves both rolls.

A state is `row << phase_bits | phase + 1`. With no phase the turn is over, and its row is
`level banked << 1 | farkled`. Those rows come first in the table and lead to themselves, so a turn
that is over can be rolled again without harm.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.notation import distinct_rolls, every_roll
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.core.run.jobs import Bits, Play, Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.streams import below, below_many, draw, trial_stream
from simfarkle.farkle.model.decisions import ANY_KEEP
from simfarkle.farkle.model.graph import BANK, FREE, ROLL, Edges, TurnGraph
from simfarkle.farkle.model.pools import FAIR, pool_classes, roll_faces, spelled_out
from simfarkle.farkle.turn.backward import Choices
from simfarkle.farkle.turn.playing import CHOICE_DRAWS, alias_table, roll_class

_BLOCK = 2048
FARKLED = 1  # as a row


class _Dice(NamedTuple):
    first_roll: Ints
    rolls: Ints
    """By phase, after a blank one for turns that are over, which always rolls class 0."""
    sampler: Ints
    """Classes are counted within their phase, so that most fit a byte, and this the cache."""
    phase_bits: np.uint64
    onward: Bits
    """Times a draw, this gives the bits of its second roll: the digits that the first left."""


def _moves(choices: Choices, graph: TurnGraph, phase_bits: int) -> Ints:
    (levels, classes), (size, phases) = choices.keeps.shape, choices.actions.shape
    level = np.arange(size)[:, None]
    rows = 2 * size + level * classes + graph.phases["first_class"]
    rolled = rows << phase_bits | np.arange(1, phases + 1)
    ended = (choices.actions == BANK) * level << phase_bits + 1
    after = np.where(choices.actions == ROLL, rolled, ended).astype(np.uint32)
    moves = np.full((levels, classes), FARKLED << phase_bits, np.uint32)
    for rolled_class in graph.scoring:
        made = graph.edges.keep_start[rolled_class] + choices.keeps[:, rolled_class]
        moves[:, rolled_class] = after.take(level[:levels, 0] * phases + graph.lands[made])
    return np.concatenate([np.arange(2 * size, dtype=np.uint32) << phase_bits, moves.reshape(-1)])


@part
def _phase(dice: _Dice, state: int) -> np.uint64:
    return np.uint64(state) & (np.uint64(1) << dice.phase_bits) - np.uint64(1)


@part
def _class(sampler: Ints, first_roll: np.uint64, rolls: int, bits: Bits) -> np.uint64:
    return np.uint64(sampler[first_roll + np.uint64(below_many(bits, rolls))])


@part
def _roll(dice: _Dice, moves: Ints, state: int, bits: Bits) -> int:
    phase = _phase(dice, state)
    rolled = _class(dice.sampler, dice.first_roll[phase], dice.rolls[phase], bits)
    after: int = moves[(np.uint64(state) >> dice.phase_bits) + rolled]
    return after


class _Space(NamedTuple):
    """For the turns of a block that are not yet over."""

    going: Ints
    live: Ints
    bits: Ints
    opened: Ints
    """By the class of a first roll, its state unpacked: the row, first roll and rolls."""


@kernel(_nrt=False)
def _play_block(
    stream: Bits, fresh: int, dice: _Dice, moves: Ints, space: _Space, states: Ints
) -> int:
    """Play the turns whose first has this stream, leave the levels that they banked in `states`,
    and count the farkles.

    Each step has a loop of its own, so that the draws vectorise and no look-up waits for the one
    before. Indices are unsigned, to spare Numba's test for negative ones.
    """
    at, count, sampler, onward = np.uint64, len(states), dice.sampler, dice.onward
    going, live, bits, opened = space
    rows, first_rolls, rolls = opened[0], opened[1], opened[2]
    for rolled in range(len(rows)):
        state = moves[fresh + rolled]
        rows[rolled], phase = at(state) >> dice.phase_bits, _phase(dice, state)
        first_rolls[rolled], rolls[rolled] = dice.first_roll[phase], dice.rolls[phase]
    for turn in range(count):
        bits[turn] = draw(trial_stream(stream, turn), 0)
    all_first, all_dice = dice.first_roll[1], dice.rolls[1]
    for turn in range(count):
        live[turn] = _class(sampler, all_first, all_dice, bits[turn])
    for turn in range(count):
        first = live[turn]
        second = _class(sampler, first_rolls[first], rolls[first], bits[turn] * onward)
        states[turn] = moves[rows[first] + second]
    left, draws = at(0), 0
    for turn in range(count):
        going[left] = turn
        left += at(_phase(dice, states[turn]) != 0)
    while left:
        playing, left, draws = as_int(left), at(0), draws + 1
        for place in range(playing):
            bits[place] = draw(trial_stream(stream, going[place]), draws)
        for place in range(playing):
            live[place] = _roll(dice, moves, states[going[place]], bits[place])
        for place in range(playing):
            live[place] = _roll(dice, moves, live[place], bits[place] * onward)
        for place in range(playing):
            slot, state = going[place], live[place]
            states[slot], going[left] = state, slot
            left += at(_phase(dice, state) != 0)
    farkles, level_from = np.uint32(0), np.uint32(dice.phase_bits & at(31))
    for turn in range(count):
        row = np.uint32(states[turn] >> level_from)
        farkles, states[turn] = np.uint32(farkles + (row == FARKLED)), row >> 1
    return as_int(farkles)


@part
def play_by_chance(
    stream: Bits, edges: Edges, aliases: NDArray[np.void], keeps: Ints, actions: Ints
) -> int:
    """The last row of one turn in which a coin makes some of the choices."""
    level = phase = depth = 0
    while level < len(keeps):
        rolled = as_int(roll_class(edges.phases[phase], aliases, draw(stream, depth)))
        offered = edges.keep_start[rolled + 1] - edges.keep_start[rolled]
        if not offered:
            return FARKLED
        choice, place = below(draw(stream, CHOICE_DRAWS + depth), 2 * offered), keeps[level, rolled]
        keep = edges.keep_start[rolled] + (choice // 2 if place == ANY_KEEP else np.int64(place))
        level, phase, depth = level + edges.keep_gain[keep], edges.keep_phase[keep], depth + 1
        action = ROLL + choice % 2 if actions[level, phase] == FREE else actions[level, phase]
        if action != ROLL:
            return int(level * (action == BANK) << 1)
    return 0


class _Field(NamedTuple):
    edges: Edges
    aliases: NDArray[np.void]
    dice: _Dice
    fresh: int
    """The row in which a turn starts."""
    moves: Ints
    moves_start: Ints
    """Where each policy's moves start. One that tosses coins has none."""
    by_chance: Choices
    """Of those policies, in order."""


def tosses_coins(choices: Choices) -> bool:
    return bool(choices.keeps[0, 0] == ANY_KEEP or (choices.actions == FREE).any())


def check_tables(size: int, can_be_numbered: bool = True) -> None:
    if size > limits.TABLE_BYTES or not can_be_numbered:
        raise SimfarkleError(
            f"These policies need {size / 2**30:.1f} GiB of tables. "
            "Compare fewer at a time, or use rounder scores."
        )


def turn_player(graph: TurnGraph, field: Sequence[Choices]) -> Play:
    """Plays the same turns under each policy's choices. Tallies are in levels."""
    phase_bits, rows = len(graph.phases).bit_length(), 2 * len(field[0].actions)
    tossing = [*map(tosses_coins, field)]
    sizes = [0 if tosses else rows + field[0].keeps.size for tosses in tossing]
    check_tables(4 * sum(sizes), max(sizes) << phase_bits <= 2**32)
    starts = np.cumsum([0, *sizes])
    moves = np.empty(starts[-1], np.uint32)
    for choices, start, size in zip(field, starts, sizes, strict=False):
        if size:
            moves[start : start + size] = _moves(choices, graph, phase_bits)
    by_chance = [choices for choices, size in zip(field, sizes, strict=True) if not size]
    stacked = Choices(*map(np.stack, zip(*by_chance or field[:1], strict=True)))
    dice = _dice_of(graph, phase_bits)
    return functools.partial(
        _tally, _Field(graph.edges, alias_table(graph), dice, rows, moves, starts, stacked)
    )


def _throw_classes(graph: TurnGraph, dice: int) -> Ints:
    """By equally likely throw of so many dice: its class, counted within its phase."""
    pool = spelled_out(FAIR, graph.dice)
    rolls = (tuple(filter(None, faces)) for faces in roll_faces(pool).T.tolist())
    class_of = dict(zip(rolls, pool_classes(graph.rules, pool).roll_class, strict=True))
    distinct, which = distinct_rolls(dice)
    classes = np.array([class_of[roll] for roll in distinct])
    if dice == 1:  # of its tries, the first that scores counts
        tries = every_roll(graph.rules.last_die_tries) - 1
        scores = graph.keep_counts[classes] > 0
        which = tries[np.arange(len(tries)), scores[tries].argmax(axis=1)]
    return np.asarray(classes[which] - graph.phases["first_class"][graph.phase(dice)])


def _dice_of(graph: TurnGraph, phase_bits: int) -> _Dice:
    samplers = [_throw_classes(graph, dice) for dice in range(1, graph.dice + 1)]
    sizes = np.array([len(each) for each in samplers])
    classes, by_phase = np.concatenate(samplers), graph.phases["dice"] - 1
    return _Dice(
        first_roll=np.append(len(classes), (sizes.cumsum() - sizes)[by_phase]).astype(np.uint64),
        rolls=np.append(0, sizes[by_phase]).astype(np.uint64),
        sampler=np.append(classes, 0).astype(np.min_scalar_type(classes.max())),
        phase_bits=np.uint64(phase_bits),
        onward=np.uint64(sizes.max()),
    )


def _tally(field: _Field, key: Bits, start: int, stop: int) -> Tally:
    sums, products, farkles = _play_turns(field, key, start, stop)
    return {"sums": sums, "products": products, "farkles": farkles}


@kernel
def _play_turns(field: _Field, key: Bits, start: int, stop: int) -> tuple[Ints, Ints, Ints]:
    policies, dice, (keeps, actions) = len(field.moves_start) - 1, field.dice, field.by_chance
    sums, farkles = np.zeros(policies, np.int64), np.zeros(policies, np.int64)
    products = np.zeros((policies, policies), np.int64)
    banked = np.empty((policies, _BLOCK), np.uint32)
    space = _Space(
        np.empty(_BLOCK, np.uint32),
        np.empty(_BLOCK, np.uint32),
        np.empty(_BLOCK, np.uint64),
        np.empty((3, field.edges.phases[0].stop_class), np.uint64),
    )
    for first in range(start, stop, _BLOCK):
        count, tossing = min(_BLOCK, stop - first), 0
        for policy in range(policies):
            levels, stream = banked[policy, :count], trial_stream(key, first)
            moves = field.moves[field.moves_start[policy] : field.moves_start[policy + 1]]
            if len(moves):
                farkles[policy] += _play_block(stream, field.fresh, dice, moves, space, levels)
                continue
            own_keeps, own_actions, tossing = keeps[tossing], actions[tossing], tossing + 1
            for slot in range(count):
                turn = trial_stream(stream, slot)
                row = play_by_chance(turn, field.edges, field.aliases, own_keeps, own_actions)
                levels[slot], farkles[policy] = row >> 1, farkles[policy] + (row == FARKLED)
        add_moments(banked, count, sums, products)
    return sums, products, farkles
