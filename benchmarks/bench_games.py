"""A row for each game: streaming beside the tournament, on every core"""

import functools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measure import at_most, rate, run_command
from simfarkle import farkle, golf, trash, yahtzee

TABLES = {
    "Farkle": (farkle, ["bank:300", "max-points"], None, 2_000_000),
    "Farkle to 1,000": (farkle, ["bank:300", "max-points"], farkle.Rules(target=1000), 5_000_000),
    "Yahtzee": (yahtzee, ["optimal"] * 2, None, 1_000_000),
    "Trash": (trash, ["take", "take"], None, 500_000),
    "Golf": (golf, ["threshold:4"] * 3, None, 200_000),
}


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """The least of three runs: by the clock, and of processor time."""
    runs = []
    for _ in range(3):
        clock, processor = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - clock, time.process_time() - processor))
    return min(run[0] for run in runs), min(run[1] for run in runs)


def figures() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, (game, field, rules, games) in TABLES.items():
            game.games(field, rules, games=100, output=Path(folder, "games.parquet"))
            how = {"policies": field, "rules": rules, "games": games, "seed": 1}
            tallied, tallied_work = seconds(functools.partial(game.tournament, **how))
            for kind, target in (("parquet", 0.5), ("csv", 0)):
                path = Path(folder, f"games.{kind}")
                taken, work = seconds(functools.partial(game.games, **how, output=path))
                line = rate(f"{name}, {kind}", games / taken, "tournament", games / tallied, target)
                yield f"{line}  by processor time {tallied_work / work:.2f}"
        line = f"farkle games bank:300 max-points --set target=1000 --output '{folder}/x.parquet'"
        few, many = (run_command(f"{line} --games {games}")[1] for games in ("3M", "30M"))
        yield at_most(f"30M games, where 3M take {few:.0f} MB", many, "MB", round(1.2 * few))
