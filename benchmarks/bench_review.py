"""Reviews of played games"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from benchmarks.measure import at_most, best_seconds, run_command
from simfarkle import farkle, yahtzee

GAMES, MARKED_GAMES = 1000, 200


def figures() -> Iterator[str]:
    for players in (2, 3, 4):
        field = ["bank:300", *["max-points"] * (players - 1)]
        yield from season(farkle, field, ["wins", "points"] if players == 2 else ["wins"])
    yield from season(yahtzee, ["greedy", "optimal"], ["points"])


def season(game: ModuleType, field: list[str], aims: list[str]) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.txt") for number in range(1, GAMES + 1)]
        for number, path in enumerate(paths, 1):
            game.replay(field, seed=1, game=number, record=path)
        for by in aims:
            name = f"{game.Rules.GAME}, {len(field)} players, by {by}"
            rows = [row for path in paths[:MARKED_GAMES] for row in game.review(path, by=by).rows]
            marks = Counter(row.mark for row in rows if row.mark and row.player == field[0])
            counts = (f"{count / MARKED_GAMES:.1f} {mark}" for mark, count in marks.most_common())
            yield f"{name}: marks a game for {field[0]}: {', '.join(counts)}"
            command = f"{game.Rules.GAME} review {paths[0].as_posix()} --by {by}"
            yield at_most("  one game, as a command", run_command(command, repeats=3)[0], "s", 2)
            seconds = best_seconds(lambda by=by: game.review(paths, by=by), repeats=1)
            yield at_most(f"  {GAMES:,} games", seconds, "s", 40)
