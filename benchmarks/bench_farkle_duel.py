"""Farkle: two perfect players"""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.measure import at_most, best_seconds, run_command
from simfarkle import farkle
from simfarkle.farkle.exact_match.match import exact_wins
from simfarkle.farkle.policies.to_win import MaxWins
from simfarkle.farkle.value.two.values import best_moves


def figures() -> Iterator[str]:
    """Each solve is a whole command on an empty table cache, with its kernels compiled."""
    with TemporaryDirectory() as folder, mock.patch.dict(os.environ, SIMFARKLE_CACHE=folder):
        yield from _figures()


def _figures() -> Iterator[str]:
    for preset in ("miami", "facebook"):
        run_command(f"farkle solve --rules {preset} --set target=500 --set score_floor=0")
    seconds, megabytes = run_command("farkle solve --workers 2")
    yield at_most("solve miami", seconds, "s", 2.5)
    yield at_most("solve miami", megabytes, "MB", 1000)
    for preset, target in (("busche-neller", 2), ("facebook", 12)):
        seconds = run_command(f"farkle solve --rules {preset} --workers 2")[0]
        yield at_most(f"solve {preset}", seconds, "s", target)
    yield f"solve ten rounds: {run_command('farkle solve --set rounds=10')[0]:.1f} s"
    advice = "farkle advise 115234 --scores 4500,6000"
    yield at_most(advice, run_command(advice, repeats=3)[0], "s", 1)

    rules, pair = farkle.Rules.load("miami"), (farkle.MaxPoints(), MaxWins())
    exact_wins(*pair, farkle.Rules.load("miami", target=500))
    yield f"listing every move of max-wins: {best_seconds(lambda: best_moves(rules), 1):.1f} s"
    seconds = best_seconds(lambda: exact_wins(*pair, rules), 1)
    yield f"max-points against max-wins, exactly, one core: {seconds:.1f} s"
