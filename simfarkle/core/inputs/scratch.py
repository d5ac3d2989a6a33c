"""Scratch files and folders, which do not outlast their process.

Each is named after its machine and its process, so that a later run can tell which were left by
one that was killed outright.
"""

import contextlib
import os
import platform
import re
import shutil
import signal
import threading
import time
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]

_NAME = re.compile(r"\.simfarkle-([0-9a-f]{8})-([0-9]{1,9})-[0-9a-f]{32}\.part")
_ABANDONED_SECONDS = 7 * 24 * 3600
"""For those of another machine, whose processes cannot be seen from here."""

_in_use: set[Path] = set()


@contextlib.contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A free, hidden name for a file or a folder, which is removed after the block."""
    clear_abandoned(folder)
    path = folder / f"{_own_prefix()}{uuid.uuid4().hex}.part"
    unhandled = [each for each in ENDING_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    with handling(unhandled, _end):
        _in_use.add(path)
        try:
            yield path
        finally:
            _remove(path)
            _in_use.remove(path)


@contextlib.contextmanager
def handling(signals: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    """Does nothing outside the main thread, which alone may handle signals."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in signals:
                if signal.getsignal(number) is not None:
                    stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def clear_own() -> None:
    """For a process that is about to end without leaving its blocks."""
    for path in _in_use.copy():
        if path.name.startswith(_own_prefix()):  # a forked process also lists its parent's
            _remove(path)


def clear_abandoned(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for name in filter(None, map(_NAME.fullmatch, os.listdir(folder))):
            with contextlib.suppress(OSError):
                if _is_abandoned(folder / name[0], name[1], int(name[2])):
                    _remove(folder / name[0])


def _is_abandoned(path: Path, machine: str, process: int) -> bool:
    import psutil

    if machine == _machine():
        return not psutil.pid_exists(process)
    return time.time() - path.lstat().st_mtime > _ABANDONED_SECONDS


def _end(number: int, _: object) -> None:
    clear_own()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # the first process of a container survives its own signal


def _own_prefix() -> str:
    return f".simfarkle-{_machine()}-{os.getpid()}-"


def _machine() -> str:
    """Containers may share a host's name, but each numbers its own processes."""
    name = platform.node()
    with contextlib.suppress(OSError):
        name += os.readlink("/proc/self/ns/pid")
    return f"{zlib.crc32(os.fsencode(name)):08x}"


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
