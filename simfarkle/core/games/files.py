"""Games written to CSV or Parquet as they come, in memory that does not grow with them."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.games.columns import Columns, column_names
from simfarkle.core.games.shares import WHOLE_WIN, share_table
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import replacing

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".csv", ".parquet")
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


def read_back(path: Path) -> pd.DataFrame:
    from pyarrow import csv, parquet

    try:
        with open(path, "rb") as file:
            table = csv.read_csv(file) if _is_csv(path) else parquet.ParquetFile(file).read()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SimfarkleError(f"Cannot read the games back from {path}: {reason}.") from None
    frame: pd.DataFrame = table.to_pandas()
    return frame


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _csv_writer(file: Any, players: int) -> Write:
    import pyarrow as pa
    from pyarrow import csv

    # Arrow would write a whole share as "1", and a reader would take the column for integers.
    shares = np.unique(share_table(players)) / WHOLE_WIN
    texts = pa.array([repr(share) for share in shares.tolist()])
    options = csv.WriteOptions(include_header=False, quoting_style="none")
    file.write(",".join(column_names(players)).encode() + b"\n")

    def write(columns: Columns) -> None:
        cells = {
            name: texts.take(shares.searchsorted(values)) if name.startswith("share") else values
            for name, values in columns.items()
        }
        csv.write_csv(pa.table(cells), file, options)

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
