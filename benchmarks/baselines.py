"""What the fast paths are measured against."""

import functools

import numba
import numpy as np

from benchmarks.measure import best_seconds
from simfarkle.core.run.streams import draw, trial_stream


@numba.njit
def textbook_turns(turns: int, bank_at: int) -> float:
    """`miami` as it is usually first written: a randint for each die, a count, an if-chain."""
    counts = np.zeros(7, np.int64)
    banked = 0
    for _ in range(turns):
        total, dice = 0, 6
        while True:
            counts[:] = 0
            for _ in range(dice):
                counts[np.random.randint(1, 7)] += 1
            points = used = pairs = singles = 0
            for face in range(1, 7):
                count = counts[face]
                pairs += count == 2
                singles += count == 1
                if count >= 3:
                    points += (1000 if face == 1 else 100 * face) << (count - 3)
                    used += count
                elif face == 1 or face == 5:
                    points += count * (100 if face == 1 else 50)
                    used += count
            if pairs == 3 or singles == 6:
                points, used = 1500, 6
            if points == 0:
                break
            total += points
            dice = dice - used or 6
            if total >= bank_at:
                banked += total
                break
    return banked / turns


@functools.cache
def textbook_turns_per_second() -> float:
    turns = 10_000_000
    textbook_turns(1, 300)
    return turns / best_seconds(lambda: textbook_turns(turns, 300))


@numba.njit
def _draws(count: int) -> np.uint64:
    bits = np.uint64(0)
    for trial in range(count):
        bits ^= draw(trial_stream(np.uint64(1), trial), 0)
    return bits


@functools.cache
def draws_per_second() -> float:
    """The project's own random numbers and nothing else: the floor under every simulation."""
    count = 200_000_000
    _draws(1)
    return count / best_seconds(lambda: _draws(count))
