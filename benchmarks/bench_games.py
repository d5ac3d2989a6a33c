"""A row for each game: streaming beside the tournament, on every core"""

import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import at_most, best_seconds, rate, run_command
from simfarkle import farkle, golf, trash, yahtzee

TABLES = {
    "Farkle": (farkle, ["bank:300", "max-points"], None, 3_000_000),
    "Farkle to 1,000": (farkle, ["bank:300", "max-points"], farkle.Rules(target=1000), 10_000_000),
    "Yahtzee": (yahtzee, ["optimal"] * 2, None, 2_000_000),
    "Trash": (trash, ["take", "take"], None, 1_000_000),
    "Golf": (golf, ["threshold:4"] * 3, None, 300_000),
}


def figures() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, (game, field, rules, games) in TABLES.items():
            game.games(field, rules, games=100, output=Path(folder, "games.parquet"))
            how = {"policies": field, "rules": rules, "games": games, "seed": 1}
            tallied = games / best_seconds(functools.partial(game.tournament, **how))
            for kind, target in (("parquet", 0.5), ("csv", 0)):
                write = functools.partial(game.games, **how, output=Path(folder, f"games.{kind}"))
                yield rate(
                    f"{name}, {kind}", games / best_seconds(write), "tournament", tallied, target
                )
        line = f"farkle games bank:300 max-points --output '{folder}/games.parquet' --games"
        few, many = (run_command(f"{line} {games}")[1] for games in ("3M", "30M"))
        yield at_most(
            f"memory for 30M games, where 3M take {few:.0f} MB", many, "MB", round(1.2 * few)
        )
