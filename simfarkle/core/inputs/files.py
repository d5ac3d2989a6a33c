"""Reading users' files however they were saved, and writing ours whole, and never over an input."""

import contextlib
import csv
import difflib
import io
import itertools
import json
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.parsing import plain_name
from simfarkle.core.inputs.scratch import scratch_in

Columns = Mapping[str, Sequence[str] | re.Pattern[str]]
"""Our columns, each with the words that would be slips for it, or a pattern for its synonyms."""

PathLike = str | os.PathLike[str]

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or word-processor file",
    b"\xd0\xcf\x11\xe0": "a workbook or word-processor file",
    b"{\\rtf": "rich text",
}


class _Claims(NamedTuple):
    """What each file is to the command, such as "rule file"."""

    inputs: dict[Path, str]
    outputs: dict[Path, str]


_claims: ContextVar[_Claims] = ContextVar("claims")


@contextlib.contextmanager
def guards_inputs() -> Iterator[None]:
    """Around a command, or on a verb that writes a file. A verb within a command is part of it."""
    token = _claims.set(_current())
    try:
        yield
    finally:
        _claims.reset(token)


def claim_input(path: Path, what: str) -> None:
    inputs, outputs = _current()
    for output in outputs:
        if _is_same(output, path):
            raise _taken(output, path, what)
    inputs[path] = what


def claim_output(path: Path, what: str) -> None:
    """One output may be claimed many times."""
    inputs, outputs = _current()
    others = {other: role for other, role in outputs.items() if role != what}
    for other, role in (inputs | others).items():
        if _is_same(path, other):
            raise _taken(path, other, role)
    outputs[path] = what


def _current() -> _Claims:
    return _claims.get(_Claims({}, {}))


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # not written yet
        return Path(os.path.realpath(one)) == Path(os.path.realpath(other))


def _taken(output: Path, other: Path, what: str) -> SimfarkleError:
    alias = "" if other == output else f", {other}"
    return SimfarkleError(
        f"Cannot write {output}: it is also this command's {what}{alias}. Choose another name."
    )


def column_named(heading: object, columns: Columns) -> str | None:
    """Our name for the column, however its words were joined; None for the user's own."""
    typed = _letters(heading)
    for name, others in columns.items():
        if typed == _letters(name) or (isinstance(others, re.Pattern) and others.fullmatch(typed)):
            return name
    return None


def refuse_slips(headings: Sequence[object], columns: Columns) -> None:
    """Refuse a heading that looks meant for a missing column, which would be left at a default."""
    found = [column_named(heading, columns) for heading in headings]
    own = dict.fromkeys(each for each, name in zip(headings, found, strict=True) if not name)
    missing = [name for name in columns if name not in found]
    for heading, name in itertools.product(own, missing):
        others = columns[name]
        words = map(_letters, (name, *(() if isinstance(others, re.Pattern) else others)))
        if any(_is_slip(_letters(heading), word) for word in words):
            raise SimfarkleError(
                f"Unknown column {quoted(heading)}. Did you mean {name!r}? "
                "Rename it, or drop it if it is your own."
            )


def _letters(name: object) -> str:
    return plain_name(name).replace("-", "")


def _is_slip(typed: str, word: str) -> bool:
    """Strict enough that `seed` is no slip for `need`, nor `file` for `filled`."""
    if len(typed) == len(word) and typed[0] == word[0]:
        changed = sum(a != b for a, b in zip(typed, word, strict=True))
        if changed <= 1 or (changed == 2 and sorted(typed) == sorted(word)):
            return True
    return difflib.SequenceMatcher(None, typed, word).ratio() >= 0.85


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
