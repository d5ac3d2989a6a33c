"""Other processes that fill the disk cache with later pages while the first is made.

A first site is mostly compiling, which keeps one core busy in each process. Nothing depends on the
helpers: whatever they have not done, or cannot do, is done when the site needs it.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import cloudpickle

from simfarkle.core.inputs.scratch import clear_abandoned
from simfarkle.core.progress import waiting
from simfarkle.core.run import cache
from simfarkle.core.run.jobs import POLL_SECONDS, resolve_workers
from simfarkle.publish.sources import style_settings

_NICENESS = 5
"""The first page takes longest, so helpers leave it a core."""


class Helpers:
    """Starts the tasks in order, each in a process of its own, and one a core at a time."""

    def __init__(self, tasks: Mapping[str, Callable[[], object]]) -> None:
        cores = resolve_workers(None)
        self._pool, self._lock = ThreadPoolExecutor(cores), threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._closed = False
        messages = {}
        if tasks and cores > 1 and sys.executable and cache.is_writable():
            with contextlib.suppress(pickle.PicklingError, TypeError):  # an object in the style
                style = style_settings()
                messages = {name: cloudpickle.dumps((style, task)) for name, task in tasks.items()}
        self._tasks = {name: self._pool.submit(self._run, each) for name, each in messages.items()}

    def _run(self, message: bytes) -> None:
        # -P: a file of the user's must not pass for a module.
        command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
        with self._lock:
            if self._closed:
                return
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere
            )
            self._processes.append(process)
        process.communicate(message)

    def take_back(self, name: str) -> bool:
        """Whether no helper has begun this task. None will, then."""
        return name not in self._tasks or self._tasks[name].cancel()

    def wait_for(self, name: str) -> None:
        """If a helper has begun this task."""
        if not self.take_back(name):
            with waiting(f"Waiting for {name}, from another process"):
                while not self._tasks[name].done():
                    wait([self._tasks[name]], POLL_SECONDS)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._processes:
            process.kill()
        self._pool.shutdown(cancel_futures=True)
        for folder in (Path(tempfile.gettempdir()), cache.cache_folder()):
            clear_abandoned(folder)


def _help() -> None:
    import matplotlib

    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    style, task = pickle.load(sys.stdin.buffer)
    matplotlib.rcParams.update(style)
    task()


if __name__ == "__main__":
    _help()
