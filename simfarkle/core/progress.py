"""Progress and notices on stderr, shown on a terminal or in a notebook only."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_lock = threading.RLock()


def _watched() -> bool:
    if os.environ.get("TERM") == "dumb":
        return False
    if type(sys.stderr).__module__.startswith("ipykernel"):
        return importlib.util.find_spec("ipywidgets") is not None  # Rich draws in one
    return sys.stderr is not None and sys.stderr.isatty()


@functools.lru_cache(maxsize=1)
def _bars(stream: object) -> Progress:
    """Those of this stderr."""
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(24),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )


def notice(message: str) -> None:
    if _watched():
        _bars(sys.stderr).console.out(message, highlight=False)


@contextlib.contextmanager
def progress(
    label: str, total: float | None, delay: float = 0.5
) -> Iterator[Callable[[float], None]]:
    """Yields `advance(amount)`. The bar appears after `delay` seconds, and is wiped at the end."""
    if not _watched():
        yield lambda amount: None
        return
    with _lock:
        bars = _bars(sys.stderr)
        task = bars.add_task(label, total=total, visible=False)

    def show() -> None:
        with _lock:
            bars.update(task, visible=True)
            bars.start()

    timer = threading.Timer(delay, show)
    timer.start()
    try:
        yield functools.partial(bars.advance, task)
    finally:
        timer.cancel()
        timer.join()
        with _lock:
            bars.remove_task(task)
            if not bars.tasks and bars.live.is_started:
                bars.stop()


def waiting(label: str) -> contextlib.AbstractContextManager[object]:
    """For work that cannot tell how far it has got."""
    return progress(label, None, delay=0.1)
