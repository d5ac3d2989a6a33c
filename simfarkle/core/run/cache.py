"""Solved tables on disk: arrays only, checksummed, written by rename, rebuilt when in doubt.

A file is `_MAGIC`, the header's length and checksum, the header (JSON), then each array's bytes.
"""

import contextlib
import hashlib
import json
import mmap
import os
import re
import struct
import threading
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import replacing
from simfarkle.core.inputs.scratch import clear_abandoned
from simfarkle.core.progress import notice

Arrays = dict[str, NDArray[Any]]

_MAGIC = b"simfarkle table 1\n"
_PREFIX = struct.Struct(f"<{len(_MAGIC)}sII")
_ALIGNMENT = 64
_TABLE_NAME = re.compile(r"([a-z-]+)-[0-9a-f]{24}\.table")
_RECENT_TABLES = 4

_recent: dict[str, Arrays] = {}
_recent_lock = threading.RLock()


@dataclass(frozen=True)
class Entry:
    path: Path
    kind: str
    label: str
    size: int
    used: float


def cache_folder() -> Path:
    import platformdirs

    chosen = os.environ.get("SIMFARKLE_CACHE")
    return Path(os.path.expanduser(chosen or platformdirs.user_cache_dir("simfarkle")))


def _place(kind: str, key: Mapping[str, Any]) -> tuple[Path, str]:
    identity = json.dumps([kind, key], sort_keys=True)
    name = f"{kind}-{hashlib.sha256(identity.encode()).hexdigest()[:24]}.table"
    return cache_folder() / name, identity


def is_cached(kind: str, key: Mapping[str, Any]) -> bool:
    return os.path.isfile(_place(kind, key)[0])


def is_writable() -> bool:
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return os.path.isdir(cache_folder()) and os.access(cache_folder(), os.W_OK)


class Slot:
    """A place in the cache that its user fills: with a solve half done, or a page of the site."""

    def __init__(self, kind: str, key: Mapping[str, Any], label: str) -> None:
        (self._path, self._identity), self._label = _place(kind, key), label

    def load(self) -> Arrays:
        """Empty if there is none, or it is damaged. Copies, as Windows locks a mapped file."""
        with contextlib.suppress(OSError, ValueError):
            return {name: array.copy() for name, array in _read(self._path, self._identity).items()}
        return {}

    def save(self, arrays: Arrays) -> None:
        with contextlib.suppress(OSError, SimfarkleError):
            _write(self._path, self._identity, self._label, arrays)

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()


def cached(kind: str, key: Mapping[str, Any], label: str, build: Callable[[], Arrays]) -> Arrays:
    """The read-only arrays for `key`, from disk if they are there and whole, else from `build`.

    `key` holds, as JSON, all that the arrays depend on, the solver's version included.
    """
    path, identity = _place(kind, key)
    with contextlib.suppress(OSError, ValueError):
        return _read(path, identity)
    arrays = {name: np.asarray(array, order="C") for name, array in build().items()}
    for array in arrays.values():
        array.flags.writeable = False
    try:
        _write(path, identity, label, arrays)
    except (OSError, SimfarkleError):
        with contextlib.suppress(OSError, ValueError):
            return _read(path, identity)  # another process was first, and has it mapped
        notice(f"Cannot write to {path.parent}, so this table will be solved again next time.")
    return arrays


def remembered(
    kind: str, key: Mapping[str, Any], label: str, build: Callable[[], Arrays]
) -> Arrays:
    """As `cached`, but the last few tables stay in memory, and threads build each only once."""
    identity = json.dumps([kind, key, os.environ.get("SIMFARKLE_CACHE")], sort_keys=True)
    with _recent_lock:
        arrays = _recent.pop(identity) if identity in _recent else cached(kind, key, label, build)
        _recent[identity] = arrays
        while len(_recent) > _RECENT_TABLES:
            del _recent[next(iter(_recent))]
    return arrays


def _padded(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT


def _header(path: Path) -> tuple[dict[str, Any], int]:
    with open(path, "rb") as file:
        magic, length, checksum = _PREFIX.unpack(file.read(_PREFIX.size).ljust(_PREFIX.size))
        text = file.read(min(length, limits.FILE_BYTES))
    if magic != _MAGIC or zlib.crc32(text) != checksum:
        raise ValueError("damaged header")
    return json.loads(text), _padded(_PREFIX.size + length)


def _read(path: Path, identity: str) -> Arrays:
    header, offset = _header(path)
    if header["identity"] != identity:
        raise ValueError("another table")
    with open(path, "rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    arrays = {}
    for name, dtype, shape, checksum in header["arrays"]:
        array = np.frombuffer(mapped, dtype, int(np.prod(shape)), offset).reshape(shape)
        if zlib.crc32(array.data) != checksum:
            raise ValueError("damaged array")
        arrays[name] = array
        offset += _padded(array.nbytes)
    with contextlib.suppress(OSError):
        os.utime(path)
    return arrays


def _write(path: Path, identity: str, label: str, arrays: Arrays) -> None:
    size = sum(array.nbytes for array in arrays.values())
    if size > limits.CACHE_BYTES:
        return
    layout = [[name, a.dtype.str, a.shape, zlib.crc32(a.data)] for name, a in arrays.items()]
    header = json.dumps({"identity": identity, "label": label, "arrays": layout}).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    _shrink_to(limits.CACHE_BYTES - size)
    with replacing(path) as scratch, open(scratch, "wb") as file:
        file.write(_PREFIX.pack(_MAGIC, len(header), zlib.crc32(header)) + header)
        for array in arrays.values():
            file.write(bytes(_padded(file.tell()) - file.tell()))
            file.write(array.data)


def entries() -> list[Entry]:
    """The cached tables, the most recently used first. Other files in the folder are not ours."""
    found = []
    for path in cache_folder().glob("*.table"):
        name = _TABLE_NAME.fullmatch(path.name)
        if not name:
            continue
        label = "(damaged)"
        with contextlib.suppress(OSError, ValueError):
            label = _header(path)[0]["label"]
        with contextlib.suppress(OSError):  # another process may have just removed it
            status = path.stat()
            found.append(Entry(path, name[1], label, status.st_size, status.st_mtime))
    return sorted(found, key=lambda entry: -entry.used)


def clear() -> list[Entry]:
    """Remove every cached table, and return those removed."""
    clear_abandoned(cache_folder())
    removed, refusals = _shrink_to(-1)
    if refusals:
        raise SimfarkleError(
            f"Cannot remove {refusals[0].filename}: {refusals[0].strerror}.\n"
            f"Tables left: {len(refusals)}. If another program is using them, close it."
        )
    return removed


def _shrink_to(size: int) -> tuple[list[Entry], list[OSError]]:
    """Remove the least recently used tables. Windows refuses those that a process has mapped."""
    tables, removed, refusals = entries(), [], []
    excess = sum(entry.size for entry in tables) - size
    while tables and excess > 0:
        entry = tables.pop()
        try:
            entry.path.unlink(missing_ok=True)
        except OSError as error:
            refusals.append(error)
        else:
            removed.append(entry)
            excess -= entry.size
    return removed, refusals
