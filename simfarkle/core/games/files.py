"""Games written to CSV or Parquet as they come, in memory that does not grow with them."""

from __future__ import annotations

import contextlib
import importlib.util
import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simfarkle.core.games.columns import Columns, column_names
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike, check_output, replacing

if TYPE_CHECKING:
    import pandas as pd

ROW_GROUP = 2**18

Write = Callable[[Columns], None]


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
            if _is_csv(path):
                return pd.read_csv(file, float_precision="round_trip")
            return pd.read_parquet(file)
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
