"""Farkle: weighted dice"""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.measure import at_most, best_seconds, rate, run_command
from simfarkle import farkle

RULES = "kingdom-come"
THREE, OTHER_THREE = "2 heavenly kingdom, odd", "2 odd, 2 lucky"
SIX = "heavenly kingdom, odd, lucky, weighted, favourable, strip"
TEN_KINDS = ", ".join(
    f"2 {die}" for die in [*SIX.split(", "), "aranka", "tengri", "painted", "pie"]
)
TURNS, GAMES = 30_000_000, 2_000_000


def figures() -> Iterator[str]:
    """Commands are whole, on an empty table cache, with their kernels compiled."""
    with TemporaryDirectory() as folder, mock.patch.dict(os.environ, SIMFARKLE_CACHE=folder):
        yield from _advice()
        yield from _solves()
        yield from _simulations()


def _command(name: str, line: str, target: float, repeats: int = 1) -> str:
    seconds = run_command(f"farkle {line} --rules {RULES}", repeats)[0]
    return at_most(name, seconds, "s", target)


def _advice() -> Iterator[str]:
    rules = farkle.Rules.load(RULES)
    farkle.advise("115234", rules, loadout="even")
    # A little different each time, so that nothing is remembered.
    loadouts = (f"2 heavenly kingdom, 8:2:8:2:8:2.000{n}" for n in range(1, 100))
    for name, cap in (("", None), (", --cap 4000", 4000)):
        seconds = best_seconds(
            lambda cap=cap: farkle.advise("115234", rules, loadout=next(loadouts), cap=cap), 5
        )
        yield at_most(
            f"advice, three new kinds, in a running process{name}", 1e3 * seconds, "ms", 50
        )
    seconds = best_seconds(lambda: farkle.advise("155234", rules, loadout=THREE), 5)
    yield at_most("the same dice again", 1e3 * seconds, "ms", 50)
    for name, dice in (("three kinds", THREE), ("six unlike dice", SIX)):
        yield _command(f"advise, {name}", f'advise 115334 --loadout "{dice}"', 1, repeats=3)


def _solves() -> Iterator[str]:
    run_command(f"farkle loadout --have 'odd, even' --rules {RULES} --set target=500")
    for name, first, second, target in (
        ("two loadouts of three kinds", THREE, OTHER_THREE, 5),
        ("six unlike dice against fair ones", SIX, "fair", 60),
    ):
        yield _command(f"solve, {name}", f'solve --loadout "{first}" --loadout "{second}"', target)
    for cap in ("--cap 4000", ""):
        run_command("cache clear")
        line = f'loadout --have "{TEN_KINDS}" {cap}'
        yield _command(f"the best six of 20 dice of 10 kinds, {cap or 'no cap'}", line, 60)


def _simulations() -> Iterator[str]:
    def turns(dice: str) -> float:
        how = {"loadout": dice, "turns": TURNS, "workers": 1}
        return TURNS / min(farkle.compare("max-points", RULES, **how).seconds for _ in range(3))

    def turns_in_games(dice: str) -> float:
        how = {"loadout": dice, "games": GAMES, "workers": 1}
        runs = [farkle.tournament(["max-points"] * 2, RULES, **how) for _ in range(3)]
        return max(GAMES * run.turns / run.seconds for run in runs)

    for what, measure in (("turns", turns), ("turns in games", turns_in_games)):
        fair = measure("fair")
        for name, dice in (("three kinds", THREE), ("six unlike dice", SIX)):
            yield rate(f"max-points {what}, {name}", measure(dice), "fair dice", fair, 0.33)
