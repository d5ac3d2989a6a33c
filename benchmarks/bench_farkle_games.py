"""Farkle: whole games"""

import time
from collections.abc import Iterator, Sequence

from benchmarks.baselines import textbook_turns_per_second
from benchmarks.measure import at_most, best_seconds, rate
from simfarkle import farkle
from simfarkle.core.run.seeds import seed_key
from simfarkle.farkle.play.arena import Arena
from simfarkle.farkle.play.state import new_games


class Chaser(farkle.Policy):
    def bank(self, turn: farkle.Turn) -> bool:
        return turn.dice <= 3 and turn.total >= 300 + (turn.opponents[0] - turn.score) // 20


def turns_per_second(field: Sequence[farkle.Policy], games: int) -> tuple[float, float]:
    """On one core: while the policies are being tabulated, and over the same games afterwards."""
    arena, starts = Arena(farkle.Rules(), field, 2), new_games([range(2)])
    arena.play(starts, seed_key(1), 0, 1)
    began = time.perf_counter()
    turns = int(arena.play(starts, seed_key(1), 0, games)[1].sum())
    first = time.perf_counter() - began
    return turns / first, turns / best_seconds(lambda: arena.play(starts, seed_key(1), 0, games))


def figures() -> Iterator[str]:
    textbook = textbook_turns_per_second()
    _, plain = turns_per_second([farkle.BankAt(350, 4), farkle.BankAt(300)], 1_000_000)
    yield rate("turns in games of thresholds, one core", plain, "textbook loop", textbook, 3)
    first, tabulated = turns_per_second([Chaser(), farkle.BankAt(300)], 200_000)
    yield rate("a score-reading policy, tabulated", tabulated, "thresholds", plain, 1 / 3)
    yield rate("the same, while being tabulated", first, "thresholds", plain)
    field = [farkle.BankAt(50 * n, dice) for n in range(1, 41) for dice in (None, 6, 5, 4, 3)]
    seconds = best_seconds(lambda: farkle.tournament(field, games=2000, round_robin=True), 1)
    yield at_most("round robin of 200 policies, 2,000 games a pair", seconds, "s", 60)
    yield at_most("the default search", best_seconds(lambda: farkle.search(seed=1), 1), "s", 60)
