"""Farkle: single turns"""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.baselines import draws_per_second, textbook_turns_per_second
from benchmarks.measure import at_most, best_seconds, rate, run_command
from simfarkle import farkle

TURNS = 100_000_000


class Cautious(farkle.Policy):
    def bank(self, turn: farkle.Turn) -> bool:
        return turn.total >= 350 and turn.dice <= 3


def turns_per_second(policy: farkle.Policy | str, workers: int) -> float:
    runs = [farkle.compare([policy], turns=TURNS, workers=workers) for _ in range(5)]
    return TURNS / min(run.seconds for run in runs)


def figures() -> Iterator[str]:
    textbook, one = textbook_turns_per_second(), turns_per_second("max-points", 1)
    yield rate("max-points turns, one core", one, "textbook loop", textbook, 30)
    whole = best_seconds(lambda: farkle.compare(["max-points"], turns=TURNS, workers=1))
    yield rate("the same, tabulating included", TURNS / whole, "textbook loop", textbook, 8)
    yield rate("two threads", turns_per_second("max-points", 2), "one", one, 1.7)
    twin = turns_per_second("bank:350,roll-with=4", 1)
    yield rate("a user's class", turns_per_second(Cautious(), 1), "its built-in twin", twin)
    yield rate("bare random draws", draws_per_second(), "max-points turns", one)
    rolls = farkle.roll(10_000_000, seed=1)
    scored = len(rolls) / best_seconds(lambda: farkle.score_many(rolls))
    yield rate("score_many rolls", scored, "textbook turns", textbook)
    memory = run_command("farkle compare max-points --turns 1e9")[1]
    yield at_most("a billion turns", memory, "MB", 400)
    for line in ("farkle thresholds", "farkle thresholds --rules zilch", "farkle advise 115234"):
        yield at_most(line, run_command(line, repeats=3)[0], "s", 1)
    yield at_most("--help", run_command("--help", repeats=3)[0], "s", 0.3)
    with TemporaryDirectory() as folder, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        yield at_most("the first compare, compiling", run_command("farkle compare")[0], "s", 20)
