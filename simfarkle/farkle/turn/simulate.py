"""Fresh turns by the million.

A policy's plan becomes one table, `moves[row + class]`, whose entry is the next state, so a roll is
two look-ups. Turns are played a block at a time: every turn's first two rolls, then two more for
those still going, and so on, which leaves no branch to mispredict. One draw serves both rolls.

A state is `row << 3 | dice to roll`. With no dice to roll the turn is over, and its row is
`level banked << 1 | farkled`. Those rows come first in the table and lead to themselves, so a turn
that is over can be rolled again without harm.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simfarkle.core.arrays import Bools, Ints
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.runner import Tally
from simfarkle.core.run.streams import Bits, below, draw, trial_stream
from simfarkle.farkle.model.scoring import ScoreTable
from simfarkle.farkle.policies.plans import Plan
from simfarkle.farkle.turn.points import ROLLED_NEXT

_BLOCK = 2048
_DICE_BITS, _DICE_MASK = 3, 7
_FARKLED = 1 << _DICE_BITS
_BANKED_SHIFT = _DICE_BITS + 1
_OUTCOMES = 6 ** np.arange(7, dtype=np.uint32)
_CHOICE_DRAWS = 1 << 23  # a random policy's choices come from the far half of a trial's draws


def _endings(plan: Plan) -> int:
    return 2 * len(plan.banks)


def _moves(plan: Plan, table: ScoreTable) -> Ints:
    levels, classes = plan.keeps.shape
    level = np.arange(len(plan.banks))[:, None]
    rolled = (_endings(plan) + level * classes) << _DICE_BITS | ROLLED_NEXT
    after = np.where(plan.rolls, rolled, plan.banks * level << _BANKED_SHIFT).astype(np.uint32)
    lands = (table.keep_gain * 6 + table.keep_left).astype(np.int32)
    moves = np.full((levels, classes), _FARKLED, np.uint32)
    for roll_class in table.scoring:
        made = table.keep_start[roll_class] + plan.keeps[:, roll_class].astype(np.int32)
        moves[:, roll_class] = after.take(level[:levels, 0] * 6 + lands[made])
    over = np.arange(_endings(plan), dtype=np.uint32) << _DICE_BITS
    return np.concatenate([over, moves.reshape(-1)])


@inline
def _roll(state: int, bits: Bits, roll_class: Ints, moves: Ints) -> int:
    # Unsigned indices spare Numba's test for negative ones.
    outcomes = _OUTCOMES[np.uint64(state & _DICE_MASK)]
    rolled = roll_class[np.uint64(outcomes + below(bits, outcomes))]
    return moves[np.uint64((state >> _DICE_BITS) + rolled)]  # type: ignore[no-any-return]


@inline
def _second(bits: Bits) -> Bits:
    """The bits for a draw's second roll: its next six digits in base six."""
    return bits * np.uint64(6**6)


@kernel
def _play_block(
    stream: Bits, count: int, fresh: int, roll_class: Ints, moves: Ints, states: Ints
) -> None:
    """Play the turns whose first has this stream. Each step has a loop of its own, so that the
    draws vectorise and no look-up waits for the one before."""
    bits = np.empty(count, np.uint64)
    going, live = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for turn in range(count):
        bits[turn] = draw(trial_stream(stream, turn), 0)
    for turn in range(count):
        states[turn] = _roll(fresh, bits[turn], roll_class, moves)
    for turn in range(count):
        states[turn] = _roll(states[turn], _second(bits[turn]), roll_class, moves)
    left = draws = 0
    for turn in range(count):
        going[np.uint64(left)] = turn
        left += (states[turn] & _DICE_MASK) != 0
    while left:
        count, left, draws = left, 0, draws + 1
        for place in range(count):
            bits[place] = draw(trial_stream(stream, going[place]), draws)
        for place in range(count):
            live[place] = _roll(states[going[place]], bits[place], roll_class, moves)
        for place in range(count):
            live[place] = _roll(live[place], _second(bits[place]), roll_class, moves)
        for place in range(count):
            slot, state = going[place], live[place]
            states[slot], going[np.uint64(left)] = state, slot
            left += (state & _DICE_MASK) != 0


@kernel
def _play_randomly(
    key: Bits,
    first: int,
    count: int,
    roll_class: Ints,
    keeps: tuple[Ints, Ints, Ints],
    may: Bools,
    states: Ints,
) -> None:
    keep_start, keep_gain, keep_left = keeps
    may_bank, may_roll = may[0], may[1]
    for slot in range(count):
        stream = trial_stream(key, first + slot)
        level, dice, depth = 0, 6, 0
        while True:
            outcomes, bits = _OUTCOMES[dice], draw(stream, depth // 2)
            rolled = roll_class[outcomes + below(_second(bits) if depth % 2 else bits, outcomes)]
            offered = keep_start[rolled + 1] - keep_start[rolled]
            if not offered:
                states[slot] = _FARKLED
                break
            choice = below(draw(stream, _CHOICE_DRAWS + depth), 2 * offered)
            keep, heads = keep_start[rolled] + choice // 2, choice % 2 == 1
            level, left = level + keep_gain[keep], keep_left[keep]
            if not may_roll[level, left] or (may_bank[level, left] and heads):
                states[slot] = (level if may_bank[level, left] else 0) << _BANKED_SHIFT
                break
            dice, depth = left or 6, depth + 1


@kernel
def _play_turns(
    key: Bits,
    start: int,
    stop: int,
    roll_class: Ints,
    keeps: tuple[Ints, Ints, Ints],
    may: Bools,
    moves: Ints,
    moves_start: Ints,
    fresh: int,
) -> tuple[Ints, Ints, Ints]:
    policies = len(moves_start) - 1
    sums, farkles = np.zeros(policies, np.int64), np.zeros(policies, np.int64)
    products = np.zeros((policies, policies), np.int64)
    banked = np.empty((policies, _BLOCK), np.uint32)
    for first in range(start, stop, _BLOCK):
        count = min(_BLOCK, stop - first)
        for policy in range(policies):
            states, own = banked[policy], moves[moves_start[policy] : moves_start[policy + 1]]
            if len(own):
                _play_block(trial_stream(key, first), count, fresh, roll_class, own, states)
            else:
                _play_randomly(key, first, count, roll_class, keeps, may, states)
            farkled = 0
            for slot in range(count):
                farkled += states[slot] == _FARKLED
                states[slot] >>= _BANKED_SHIFT
            farkles[policy] += farkled
        add_moments(banked, count, sums, products)
    return sums, products, farkles


@dataclass(frozen=True, eq=False)
class TurnPlayer:
    """Plays the same turns under several plans. Tallies are in levels."""

    roll_class: Ints
    keeps: tuple[Ints, Ints, Ints]
    may: Bools
    """Where a random policy may bank, and may roll."""
    moves: Ints
    moves_start: Ints
    """Where each plan's moves start. A random policy has none."""
    fresh: int
    """The state in which a turn starts."""

    @classmethod
    def of(cls, plans: Sequence[Plan], table: ScoreTable) -> "TurnPlayer":
        sizes = [0 if plan.random else _endings(plan) + plan.keeps.size for plan in plans]
        if 4 * sum(sizes) > limits.TABLE_BYTES:
            raise SimfarkleError(
                f"These policies need {4 * sum(sizes) / 2**30:.1f} GiB of tables. "
                "Compare fewer at a time, or use rounder scores."
            )
        starts = np.cumsum([0, *sizes])
        moves = np.empty(starts[-1], np.uint32)
        for plan, start, size in zip(plans, starts, sizes, strict=False):
            if size:
                moves[start : start + size] = _moves(plan, table)
        random = next((plan for plan in plans if plan.random), plans[0])
        keeps = (table.keep_start, table.keep_gain, table.keep_left)
        may, fresh = np.stack([random.banks, random.rolls]), _endings(random) << _DICE_BITS | 6
        return cls(table.roll_class, keeps, may, moves, starts, fresh)

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        tables = (self.roll_class, self.keeps, self.may, self.moves, self.moves_start)
        sums, products, farkles = _play_turns(key, start, stop, *tables, self.fresh)
        return {"sums": sums, "products": products, "farkles": farkles}
