"""Solved tables on disk: arrays only, checksummed, written by rename, rebuilt when in doubt.

A file is a zip of `.npy` arrays, as `np.savez` writes it. The last says what the table is. Those
that are small and slow to make for the presets come with the package, from `scripts/make_shipped`.
"""

import contextlib
import hashlib
import json
import os
import re
import threading
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import replacing
from simfarkle.core.inputs.scratch import clear_abandoned
from simfarkle.core.progress import notice, waiting

Arrays = dict[str, NDArray[Any]]

SHIPPED = Path(__file__).parents[2] / "shipped"

_ABOUT = "about this table"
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


def is_writable() -> bool:
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return os.path.isdir(cache_folder()) and os.access(cache_folder(), os.W_OK)


class Slot:
    """A table's place in the cache.

    `key` holds, as JSON, all that the arrays depend on, the solver's version included.
    """

    def __init__(self, kind: str, key: Mapping[str, Any], label: str = "") -> None:
        self._identity = json.dumps([kind, key], sort_keys=True)
        self._label = label
        digest = hashlib.sha256(self._identity.encode()).hexdigest()
        self.path = cache_folder() / f"{kind}-{digest[:24]}.table"

    def is_filled(self) -> bool:
        return os.path.isfile(self.path)

    def load(self) -> Arrays:
        """Empty if there is none, or it is damaged."""
        if arrays := self._read_from(self.path):
            with contextlib.suppress(OSError):
                os.utime(self.path)
        return arrays

    def shipped(self) -> Arrays:
        """As `load`, from the package."""
        return self._read_from(SHIPPED / self.path.name)

    def _read_from(self, path: Path) -> Arrays:
        try:
            with zipfile.ZipFile(path) as archive:
                arrays = {name[: -len(".npy")]: _read(archive, name) for name in archive.namelist()}
            identity, _ = arrays.pop(_ABOUT)
        except Exception:  # damage shows as errors of many kinds
            return {}
        return arrays if identity == self._identity else {}

    def save(self, arrays: Arrays) -> bool:
        """Whether the folder could be written to."""
        size = sum(array.nbytes for array in arrays.values())
        if size > limits.CACHE_BYTES:
            return True
        contents: dict[str, Any] = {**arrays, _ABOUT: [self._identity, self._label]}
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            _shrink_to(limits.CACHE_BYTES - size)
            with replacing(self.path) as scratch, open(scratch, "wb") as file:
                np.savez(file, **contents)
        except (OSError, SimfarkleError):
            return False
        return True

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """So that programs which need a table at once solve it once."""
        from filelock import FileLock

        with contextlib.ExitStack() as held:
            # Without a lock, the worst is that the work is done twice.
            with contextlib.suppress(OSError, NotImplementedError):
                (folder := self.path.parent / "locks").mkdir(parents=True, exist_ok=True)
                with waiting("Waiting for another program that is solving this"):
                    held.enter_context(FileLock(folder / self.path.stem))
            yield


def cached(kind: str, key: Mapping[str, Any], label: str, build: Callable[[], Arrays]) -> Arrays:
    """The read-only arrays of this `Slot`: from disk if they are there and whole, else built."""
    slot = Slot(kind, key, label)
    if not (arrays := slot.shipped() or slot.load()):
        with slot.locked():
            if not (arrays := slot.load()):
                arrays = {name: np.asarray(array, order="C") for name, array in build().items()}
                if not slot.save(arrays):
                    folder = slot.path.parent
                    notice(f"Cannot write to {folder}, so this will be solved again next time.")
    for array in arrays.values():
        array.flags.writeable = False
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


def _read(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as member:
        array: NDArray[Any] = np.lib.format.read_array(member)
        member.read()  # the checksum is tested at the end
    return array


def entries() -> list[Entry]:
    """The cached tables, the most recently used first. Other files in the folder are not ours."""
    found = []
    for path in cache_folder().glob("*.table"):
        name = _TABLE_NAME.fullmatch(path.name)
        if not name:
            continue
        label = "(old or damaged)"
        with contextlib.suppress(Exception), zipfile.ZipFile(path) as archive:
            label = str(_read(archive, f"{_ABOUT}.npy")[1])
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
    """Remove the least recently used tables. Windows refuses those that are being read."""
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
