"""A result whose rows are too many to hold as dictionaries."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simfarkle.core.games.columns import Columns
from simfarkle.core.games.files import read_back
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Row

if TYPE_CHECKING:
    import pandas as pd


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
