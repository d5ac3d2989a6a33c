"""Putting a site into a folder that may also hold the user's own files.

A ledger in the folder lists the checksums of what was written. A file is ours only while it matches
one of them, so a file that the user has edited is the user's.
"""

import contextlib
import hashlib
import json
import os
import re
import signal
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike, patiently, replacing
from simfarkle.core.inputs.scratch import ENDING_SIGNALS, handling, scratch_in

LEDGER = ".simfarkle-site.json"
_FORMAT = "simfarkle site 1"
_PLAIN_NAME = re.compile(r"\.?[a-z0-9-]+\.[a-z]+")
_MOST_NAMED = 3

Ledger = dict[str, list[str]]
"""By file name, the checksums that mark it as ours: two while it is being replaced."""


def check_folder(directory: PathLike, names: Iterable[str]) -> Path:
    """Refuse, before any work starts, a folder in which these files cannot be written."""
    text = os.fspath(directory) if isinstance(directory, str | os.PathLike) else ""
    if not text or "\0" in text:
        raise SimfarkleError(f"{quoted(directory)} is not the name of a folder.")
    folder = Path(os.path.expanduser(text))
    with _explained(folder):
        nearest = next(path for path in (folder, *folder.parents) if _exists(path))
        if not nearest.is_dir():
            raise SimfarkleError(f"Cannot publish to {folder}: {nearest} is not a folder.")
        with scratch_in(nearest) as probe:
            probe.touch()
        _check_free(folder, _read_ledger(folder), names)
    return folder


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the earlier site with these files, wholly or not at all."""
    with _uninterrupted(), _explained(folder), scratch_in(folder) as scratch:
        earlier = _read_ledger(folder)
        _check_free(folder, earlier, files)  # again: the work took minutes
        before = {
            name: (folder / name).read_bytes()
            for name in earlier
            if _is_ours(folder, earlier, name)
        }
        # All that needs room on the disk is written first, the way back included.
        changed = [name for name in {**before, **files} if before.get(name) != files.get(name)]
        new, old = scratch / "new", scratch / "old"
        for store, contents in ((new, files), (old, before)):
            store.mkdir(parents=True)
            for name in contents.keys() & changed:
                (store / name).write_bytes(contents[name])
        # If the process is killed from here on, the next run knows every file for its own.
        _write_ledger(folder, before, files)
        done: list[str] = []
        try:
            for name in changed:
                _move(new / name, folder / name)
                done.append(name)
            _write_ledger(folder, files)
        except BaseException:
            for name in done:
                _move(old / name, folder / name)
            with contextlib.suppress(SimfarkleError):
                _write_ledger(folder, before)
            raise


def _move(source: Path, target: Path) -> None:
    """With no source, the target goes."""
    if _exists(source):
        patiently(os.replace, source, target)
    else:
        patiently(os.unlink, target)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _exists(path: Path) -> bool:
    """True of a broken link too. A name that the system cannot take raises."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _is_ours(folder: Path, ledger: Ledger, name: str) -> bool:
    path = folder / name
    return name in ledger and _is_plain_file(path) and _checksum(path.read_bytes()) in ledger[name]


def _check_free(folder: Path, ledger: Ledger, names: Iterable[str]) -> None:
    taken = [
        f"{name} ({'edited since publish ran' if name in ledger else 'not written by publish'})"
        for name in sorted(names)
        if _exists(folder / name) and not _is_ours(folder, ledger, name)
    ]
    if taken:
        more = f" and {len(taken) - _MOST_NAMED} more" if len(taken) > _MOST_NAMED else ""
        raise SimfarkleError(
            f"Publishing to {folder} would overwrite {', '.join(taken[:_MOST_NAMED])}{more}.\n"
            f"Move {'it' if len(taken) == 1 else 'them'} away, or choose another folder."
        )


def _read_ledger(folder: Path) -> Ledger:
    path = folder / LEDGER
    if not _exists(path):
        return {}
    if _is_plain_file(path) and path.stat().st_size <= limits.FILE_BYTES:
        with contextlib.suppress(ValueError, RecursionError):
            match json.loads(path.read_bytes()):
                case {"format": kind, "files": dict(files)} if kind == _FORMAT and all(
                    _PLAIN_NAME.fullmatch(name) and isinstance(sums, list)
                    for name, sums in files.items()
                ):
                    return files
    raise SimfarkleError(
        f"{path} is damaged, so publish cannot tell its own files from yours.\n"
        "Move it and the earlier site away, or choose another folder."
    )


def _write_ledger(folder: Path, *versions: Mapping[str, bytes]) -> None:
    ledger: Ledger = {}
    for files in versions:
        for name, content in files.items():
            ledger.setdefault(name, []).append(_checksum(content))
    if not ledger:
        (folder / LEDGER).unlink(missing_ok=True)
        return
    text = json.dumps({"format": _FORMAT, "files": ledger}, indent=1, sort_keys=True)
    with replacing(folder / LEDGER) as scratch:
        scratch.write_bytes(text.encode())


@contextlib.contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SimfarkleError(f"Cannot publish to {folder}: {error.strerror}.") from None


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a request to end, for the moment that the files take to move."""
    arrived: list[int] = []
    try:
        with handling([signal.SIGINT, *ENDING_SIGNALS], lambda sent, _: arrived.append(sent)):
            yield
    finally:
        if arrived:
            signal.raise_signal(arrived[0])
