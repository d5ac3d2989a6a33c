"""Farkle: whole games"""

import time
from collections.abc import Iterator, Sequence

from benchmarks.baselines import textbook_turns_per_second
from benchmarks.measure import at_most, best_seconds, rate
from simfarkle import farkle
from simfarkle.core.run.jobs import seed_key
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import new_games


class Chaser(farkle.Policy):
    def bank(self, turn: farkle.Turn) -> bool:
        return turn.dice <= 3 and turn.total >= 300 + (turn.opponents[0] - turn.score) // 20


class PythonChaser(farkle.Policy):
    """Asked in Python at each position, since code that could catch an error is never compiled."""

    def bank(self, turn: farkle.Turn) -> bool:
        try:
            return turn.dice <= 3 and turn.total >= 300 + (turn.opponents[0] - turn.score) // 20
        except ArithmeticError:
            return False


def exact_seconds(policy: farkle.Policy) -> float:
    def match(target: int) -> object:
        return farkle.tournament([policy, "bank:300"], farkle.Rules(target=target), exact=True)

    match(500)
    return best_seconds(lambda: match(5000), 1)


def turns_per_second(field: Sequence[farkle.Policy], games: int) -> tuple[float, float]:
    """On one core: with all the preparation of a new table, and over the same games again."""
    starts = new_games(farkle.Rules(), [range(2)])
    Arena(farkle.Rules(), field, 2).play(starts, seed_key(1), 0, 1)
    began = time.perf_counter()
    arena = Arena(farkle.Rules(), field, 2)
    turns = int(arena.play(starts, seed_key(1), 0, games)[1].sum())
    first = time.perf_counter() - began
    return turns / first, turns / best_seconds(lambda: arena.play(starts, seed_key(1), 0, games))


def figures() -> Iterator[str]:
    textbook = textbook_turns_per_second()
    _, plain = turns_per_second([farkle.BankAt(350, 4), farkle.BankAt(300)], 1_000_000)
    yield rate("turns in games of thresholds, one core", plain, "textbook loop", textbook, 6)
    first, _ = turns_per_second([Chaser(), farkle.BankAt(300)], 200_000)
    asked, _ = turns_per_second([PythonChaser(), farkle.BankAt(300)], 200_000)
    yield rate("a score-reading policy, from its first game", first, "in Python", asked, 10)
    exact = [exact_seconds(policy) for policy in (Chaser(), PythonChaser())]
    yield rate("the same, exact matches to 5,000", 1 / exact[0], "in Python", 1 / exact[1], 10)
    field = [farkle.BankAt(50 * n, dice) for n in range(1, 41) for dice in (None, 6, 5, 4, 3)]
    seconds = best_seconds(lambda: farkle.tournament(field, games=2000, round_robin=True), 1)
    yield at_most("round robin of 200 policies, 2,000 games a pair", seconds, "s", 60)
    yield at_most("the default search", best_seconds(lambda: farkle.search(seed=1), 1), "s", 60)
