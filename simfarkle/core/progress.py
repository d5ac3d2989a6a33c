"""Progress and notices on stderr, shown on a terminal or in a notebook only."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.2
_WIDTH = 24


class _Line:
    """The one line that is drawn over and over, by any thread."""

    def __init__(self) -> None:
        self.lock, self._drawn = threading.RLock(), 0
        self.waited = 0.0
        """The seconds spent in `waiting`, which say nothing of a bar's pace."""

    def draw(self, text: str) -> None:
        with self.lock:
            print(f"\r{text.ljust(self._drawn)}", end="", file=sys.stderr, flush=True)
            self._drawn = max(self._drawn, len(text))

    def wipe(self) -> None:
        with self.lock:
            if self._drawn:
                print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)
            self._drawn = 0


_line = _Line()


def _watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def notice(message: str) -> None:
    if _watched():
        with _line.lock:
            _line.wipe()
            print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields `advance(amount)`. The bar appears only if the work lasts, and is wiped after it."""
    start = time.monotonic() - _line.waited
    next_draw = _QUIET_SECONDS if _watched() else float("inf")
    done, drawn = 0.0, False

    def advance(amount: float) -> None:
        nonlocal done, drawn, next_draw
        done += amount
        seconds = time.monotonic() - _line.waited - start
        if seconds < next_draw or not done:
            return
        share = min(done / total, 1.0)
        bar = ("#" * int(share * _WIDTH)).ljust(_WIDTH, "-")
        _line.draw(f"{label} [{bar}] {share:4.0%}, {seconds * (1 - share) / share:,.0f} s left")
        drawn, next_draw = True, seconds + _REDRAW_SECONDS

    try:
        yield advance
    finally:
        if drawn:
            _line.wipe()


@contextlib.contextmanager
def waiting(label: str) -> Iterator[None]:
    """Counts the seconds of work that cannot tell how far it has got.

    Each wait goes on from the last, so that many short ones show as the long one that they are.
    """
    if not _watched():
        yield
        return
    start, over = time.monotonic() - _line.waited, threading.Event()

    def count() -> None:
        while not over.is_set():
            if (seconds := time.monotonic() - start) >= _QUIET_SECONDS:
                _line.draw(f"{label}: {seconds:.0f} s")
            over.wait(_REDRAW_SECONDS)

    counter = threading.Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        over.set()
        counter.join()
        _line.waited = time.monotonic() - start
        _line.wipe()
