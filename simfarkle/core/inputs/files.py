"""Reading text however it was saved, and writing files whole or not at all."""

import contextlib
import csv
import io
import itertools
import json
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.claims import claim_input, claim_output
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.headings import Columns, column_named, refuse_slips
from simfarkle.core.inputs.scratch import scratch_in

PathLike = str | os.PathLike[str]

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or word-processor file",
    b"\xd0\xcf\x11\xe0": "a workbook or word-processor file",
    b"{\\rtf": "rich text",
}


def read_text(path: PathLike, what: str, most_bytes: int = limits.FILE_BYTES) -> str:
    """The text of a small file, with plain newlines. `what` names the file's job in errors."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise SimfarkleError(f"Cannot read the {what} {os.fspath(path)}: {reason}.") from None
    if what != "checkpoint":  # which is there to be both read and written
        claim_input(Path(os.path.expanduser(path)), what)
    if len(data) > most_bytes:
        raise SimfarkleError(f"The {what} {path} is over {most_bytes:,} bytes long.")
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise SimfarkleError(f"The {what} {path} is {kind}. Save it as plain text or CSV.")
    text = _decode(data) if data else ""
    if text is None or "\0" in text:
        raise SimfarkleError(f"The {what} {path} is not text. Save it as UTF-8.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str | None:
    from bs4.dammit import UnicodeDammit

    # A fixed order, as guessing by statistics garbles short files. Latin-1 takes any bytes at all.
    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    return None if read.original_encoding == "latin-1" else read.unicode_markup


def read_csv(
    path: PathLike, what: str, columns: Columns, needed: Sequence[str], large: Sequence[str]
) -> list[tuple[int, dict[str, str]]]:
    """The line number and cells of each row under the header that has the `needed` columns.

    Titles above the header and empty rows are skipped. `large` columns may run to thousands.
    """
    text, wanted = read_text(path, what), f"a header row with the columns {', '.join(needed)}"
    if not text.strip():
        raise SimfarkleError(f"The {what} {path} is empty. It needs {wanted}.")
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error:
            continue
        for index, (_, cells) in enumerate(lines):
            if len(cells) < len(needed):
                continue
            header = [cell and (column_named(cell, columns) or cell) for cell in cells]
            if set(needed) <= set(header):
                try:
                    refuse_slips(header, columns)
                except SimfarkleError as error:
                    raise SimfarkleError(f"{path}: {error}") from None
                blank = {name: "" for name in columns if name in header}
                rows = _records(path, header, lines[index + 1 :], large if delimiter == "," else ())
                return [(number, blank | row) for number, row in rows]
    raise SimfarkleError(f"The {what} {path} needs {wanted}.")


def _records(
    path: PathLike, header: list[str], lines: list[tuple[int, list[str]]], large: Sequence[str]
) -> list[tuple[int, dict[str, str]]]:
    for name, count in Counter(header).items():
        if name and count > 1:
            raise SimfarkleError(f"{path} has two columns named {quoted(name)}. Remove one.")
    width = max(index for index, name in enumerate(header) if name) + 1
    records = []
    for number, cells in lines:
        if not any(cells) or re.match("#( |$)", cells[0]):
            continue
        if len(cells) > len(header) and any(cells[width:]):
            raise SimfarkleError(
                f"{path}, line {number}: more cells than the header has. "
                'Write a number such as 1,050 as 1050 or "1,050".'
            )
        if split := _split_number(header, cells, large):
            raise SimfarkleError(
                f"{path}, line {number}: {split} could be one number or two cells. "
                "Write one number without the comma, or part the cells with semicolons."
            )
        records.append((number, dict(zip(header, cells, strict=False))))
    return records


def _split_number(header: list[str], cells: list[str], large: Sequence[str]) -> str | None:
    """A number that its thousands comma seems to have cut in two."""
    for (name, cell), (after, rest) in itertools.pairwise(zip(header, cells, strict=False)):
        # In a full row, 1 beside another of our numbers is somebody's way to say "always".
        always = cell == "1" and after in large and len(cells) == len(header)
        pattern = "[0-9]+,0[0-9]{2}" if always else "[0-9]+,0[0-9]{2}|[1-9],[0-9]{3}"
        if name in large and re.fullmatch(pattern, f"{cell},{rest}"):
            return f"{cell},{rest}"
    return None


def check_output(path: PathLike, suffixes: Sequence[str] = (), what: str = "output") -> Path:
    """Refuse, before any work starts, a path that cannot be written.

    `what` tells the outputs of one command apart.
    """
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise SimfarkleError(f"{quoted(path)} is not the name of a file.")
    target = Path(os.path.expanduser(path))
    if suffixes and target.suffix.lower() not in suffixes:
        raise SimfarkleError(f"Cannot write {target}: end the name in {', '.join(suffixes)}.")
    if os.path.isdir(target):
        raise SimfarkleError(f"Cannot write {target}: it is a folder. Name a file.")
    if not os.path.isdir(target.parent):
        raise SimfarkleError(f"Cannot write {target}: there is no folder {target.parent}.")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise SimfarkleError(f"Cannot write {target}: it is read-only.")
    claim_output(target, what)
    with _scratch_beside(target) as scratch:
        scratch.touch()
        if target.is_file():  # Windows will not replace a file that a spreadsheet has open
            patiently(lambda: open(target, "r+b").close())
    return target


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once the block has ended without error."""
    with _scratch_beside(path) as scratch:
        yield scratch
        patiently(os.replace, scratch, path)


def patiently(change: Callable[..., object], *paths: Path) -> None:
    """Change a file. Windows refuses to while a scanner or sync client has it open."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            change(*paths)
            return
        time.sleep(pause)
    change(*paths)


@contextlib.contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    try:
        with scratch_in(path.parent) as scratch:
            yield scratch
    except OSError as error:
        is_held = isinstance(error, PermissionError) and os.access(path, os.W_OK)
        advice = " If another program has it open, close it." if is_held else ""
        raise SimfarkleError(f"Cannot write {path}: {error.strerror}.{advice}") from None
