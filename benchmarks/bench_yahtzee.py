"""Yahtzee"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from unittest import mock

import pandas as pd

from benchmarks.measure import at_most, best_seconds, rate, run_command
from simfarkle import yahtzee
from simfarkle.yahtzee.model.tables import game_tables
from simfarkle.yahtzee.value.points import solve_values

GAMES = 10_000_000

# In a process of its own, because the peer sizes its thread pool once.
_PEER = """
import time, yatzy_solver as peer
began = time.perf_counter()
solver = peer.Solver.build(peer.Variant("american+no-bonus"))
solved = time.perf_counter()
solver.simulate(20_000, seed=1)
print(1 / (solved - began), 20_000 / (time.perf_counter() - solved))
"""


def peer_rates() -> tuple[float, float]:
    """Solves and games a second of `yatzy-solver`, on one core."""
    one_core = {**os.environ, "RAYON_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, "-c", _PEER], env=one_core, text=True)
    solves, games = map(float, printed.split())
    return solves, games


def games_per_second(policy: str, games: int, workers: int) -> float:
    """The whole call counts: working out the moves as well as playing them."""
    yahtzee.compare(policy, games=100)
    return games / best_seconds(lambda: yahtzee.compare(policy, games=games, workers=workers), 1)


def figures() -> Iterator[str]:
    rules, (peer_solves, peer_games) = yahtzee.Rules(), peer_rates()
    # From the rules to every value, with nothing taken from a cache but the compiled code.
    solves = 1 / best_seconds(lambda: solve_values(game_tables.__wrapped__(rules)), 6)
    yield rate("basic solved, one core", solves, "yatzy-solver", peer_solves, 50)
    one = games_per_second("optimal", GAMES, 1)
    yield rate("optimal games, one core", one, "yatzy-solver", peer_games, 1000)
    yield rate("two threads", games_per_second("optimal", GAMES, 2), "one", one, 1.8)
    memory = run_command(f"yahtzee compare optimal --games {GAMES} --workers 1")[1]
    yield at_most("ten million games", memory, "MB", 1000)

    rolls = yahtzee.roll(5_000_000, seed=1)
    scored = len(rolls) / best_seconds(lambda: yahtzee.score_many(rolls))
    yield rate("score_many rolls, every box", scored, "optimal games", one)
    positions = pd.DataFrame({"dice": list(rolls[:10_000]), "rolls_left": 2})
    advised = len(positions) / best_seconds(lambda: yahtzee.advise_many(positions), 1)
    singly = 1 / best_seconds(lambda: yahtzee.advise("22333", rolls_left=2))
    yield rate("advise_many positions", advised, "advise", singly)

    advise = "yahtzee advise 22333 --rolls-left 2"
    with tempfile.TemporaryDirectory() as empty:
        with mock.patch.dict(os.environ, SIMFARKLE_CACHE=empty, NUMBA_CACHE_DIR=empty):
            first = run_command(advise)[0]
        with mock.patch.dict(os.environ, SIMFARKLE_CACHE=f"{empty}/new", NUMBA_CACHE_DIR=empty):
            compiled = run_command(advise)[0]
    yield at_most(f"compiling, of the first advise's {first:.1f} s", first - compiled, "s", 2)
    yield at_most("warm advise", run_command(advise, repeats=3)[0], "s", 1)
    six = "--open fours,fives,sixes,large-straight,yahtzee,chance --upper 18 --need 150"
    yield at_most("--need, six boxes open", run_command(f"{advise} {six}", repeats=3)[0], "s", 2)
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, SIMFARKLE_CACHE=empty):
        yield at_most("--need, empty card, once", run_command(f"{advise} --need 250")[0], "s", 8)
        yield at_most("--need, empty card, again", run_command(f"{advise} --need 280")[0], "s", 2)
        for line in (f"{advise} --need 1200", "yahtzee compare target:1500"):
            seconds = run_command(f"{line} --rules official")[0]
            yield at_most(f"{line.removeprefix(advise).strip()}, official", seconds, "s", 30)
        seconds, megabytes = run_command("yahtzee solve --rules maxi-yatzy")
        yield at_most("maxi-yatzy solved", seconds, "s", 60)
        yield at_most("maxi-yatzy solved", megabytes, "MB", 1000)
        six = "yahtzee advise 223345 --rolls-left 2 --rules maxi-yatzy"
        yield at_most("then advise", run_command(six, repeats=3)[0], "s", 1)
