"""Played games as rows: in columns, in a file that grows in flat memory, and as a result."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.games.contests import WHOLE_WIN, share_table
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike, check_output, replacing
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Row
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.seating import Played

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, NDArray[Any]]
_SENT = ("seats", "starters", "turns", "scores", "winners")

ROW_GROUP = 2**18

Write = Callable[[Columns], None]


def column_names(players: int) -> list[str]:
    own = [f"{kind}_{number}" for number in range(1, players + 1) for kind in ("score", "share")]
    return ["game", "starter", "turns", *own]


def columns_of(games: Played, first: int) -> Columns:
    """For games that follow `first` others. Games and policies are numbered from 1."""
    players, count = games.scores.shape
    whole = [np.arange(first + 1, first + count + 1), games.starters + 1, games.turns]
    values: list[NDArray[Any]] = [each.astype(np.int64, copy=False) for each in whole]
    for scores, shares in zip(games.scores, share_table(players) / WHOLE_WIN, strict=True):
        values += [scores.astype(np.int64, copy=False), shares.take(games.winners)]
    return dict(zip(column_names(players), values, strict=True))


def margins_of(games: Played, lowest_wins: bool) -> Ints:
    """For each finished game, the winner's lead over the best of the rest; 0 in a tie."""
    winner, rest = np.full((2, len(games.turns)), np.iinfo(np.int64).min // 2, np.int64)
    for policy, scores in enumerate(-games.scores if lowest_wins else games.scores):
        # Of tied winners, all but the first count among the rest.
        first = games.winners & (2 << policy) - 1 == 1 << policy
        winner = np.where(first, scores, winner)
        rest = np.where(first, rest, np.maximum(rest, scores))
    margins: Ints = (winner - rest)[games.winners > 0]
    return margins


@dataclass(frozen=True)
class Describer:
    """A `Job`'s `play` for `stream`: the games, with the counting done where they were played."""

    play: Callable[[Bits, int, int], Played]
    lowest_wins: bool

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        games = self.play(key, start, stop).by_policy()
        return {name: getattr(games, name) for name in _SENT} | {
            "outcomes": games.outcomes(),
            "lengths": np.array(np.unique(games.turns, return_counts=True)),
            "margins": np.array(np.unique(margins_of(games, self.lowest_wins), return_counts=True)),
        }


@dataclass
class Summary:
    """All that the words and the chart need, in memory that does not grow with the games."""

    outcomes: Ints
    lengths: Counter[int] = field(default_factory=Counter)
    margins: Counter[int] = field(default_factory=Counter)

    def add(self, part: Tally) -> Played:
        """Count a chunk from a `Describer`, and return its games."""
        self.outcomes += part["outcomes"]
        for counts, name in ((self.lengths, "lengths"), (self.margins, "margins")):
            counts.update(dict(zip(*part[name].tolist(), strict=True)))
        seats, starters, turns, scores, winners = (part[name] for name in _SENT)
        return Played(seats, starters, turns, scores, winners)


def quantile(counts: Counter[int], share: float) -> int:
    """The least value that this share of the games do not exceed."""
    values = sorted(counts)
    below = np.cumsum([counts[value] for value in values])
    return values[int(np.searchsorted(below, share * below[-1]))]


@contextlib.contextmanager
def writing(path: Path, players: int, about: Mapping[str, Any]) -> Iterator[Write]:
    """The file appears when the block ends without error. Parquet also stores `about`."""
    with replacing(path) as scratch, open(scratch, "wb") as file:
        if _is_csv(path):
            yield _csv_writer(file, players)
        else:
            with _parquet_writer(file, players, about) as write:
                yield write


def checked_path(output: PathLike) -> Path:
    path = check_output(output, (".csv", ".parquet"))
    if not _is_csv(path) and not importlib.util.find_spec("pyarrow"):
        raise SimfarkleError(
            "Parquet needs pyarrow. Write a .csv file; or, in the simfarkle folder, run: "
            'pip install ".[parquet]"'
        )
    return path


def read_back(path: Path) -> pd.DataFrame:
    import pandas as pd

    try:
        with open(path, "rb") as file:
            return pd.read_csv(file) if _is_csv(path) else pd.read_parquet(file)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SimfarkleError(f"Cannot read the games back from {path}: {reason}.") from None


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _csv_writer(file: Any, players: int) -> Write:
    import pandas as pd

    file.write(",".join(column_names(players)).encode() + b"\n")

    def write(columns: Columns) -> None:
        pd.DataFrame(columns).to_csv(file, header=False, index=False, lineterminator="\n")

    return write


@contextlib.contextmanager
def _parquet_writer(file: Any, players: int, about: Mapping[str, Any]) -> Iterator[Write]:
    import pyarrow as pa
    from pyarrow import parquet

    names = column_names(players)
    kinds = [(name, pa.float64() if name.startswith("share") else pa.int64()) for name in names]
    schema = pa.schema(kinds, metadata={"simfarkle": json.dumps(about)})
    waiting = schema.empty_table()
    encodings = {"use_dictionary": names[1:], "column_encoding": {"game": "DELTA_BINARY_PACKED"}}
    with parquet.ParquetWriter(file, schema, write_statistics=["game"], **encodings) as writer:

        def write(columns: Columns) -> None:
            """Row groups have one size, whatever sizes the clock gave the chunks."""
            nonlocal waiting
            waiting = pa.concat_tables([waiting, pa.table(columns, schema)])
            while len(waiting) >= ROW_GROUP:
                writer.write_table(waiting[:ROW_GROUP])
                waiting = waiting[ROW_GROUP:]

        yield write
        if len(waiting):
            writer.write_table(waiting)


def rows_of(columns: Columns) -> list[Row]:
    cells = zip(*(values.tolist() for values in columns.values()), strict=True)
    return [Row(zip(columns, row, strict=True)) for row in cells]


def check_listable(games: int) -> None:
    if games > limits.LISTED_GAMES:
        raise SimfarkleError(
            f"At most {limits.LISTED_GAMES:,} games can be listed. "
            "Write these to a file with --output FILE.csv, or use to_frame()."
        )


class GameRows(Result):
    """The games are held as columns; or, if they went to a file, not at all."""

    def __init__(self, games: Columns | Path, **content: Any) -> None:
        super().__init__(rows=[], **content)
        self._games = games
        del self.rows

    @functools.cached_property
    def rows(self) -> list[Row]:  # type: ignore[override]
        if isinstance(self._games, Path):
            return []
        check_listable(self.games)
        return rows_of(self._games)

    def to_frame(self) -> pd.DataFrame:
        """A row for each game, read back from the file if they went to one."""
        import pandas as pd

        if isinstance(self._games, Path):
            return read_back(self._games)
        return pd.DataFrame(self._games)

    def _keys(self) -> list[str]:
        return list(self._shown_rows()[0])
