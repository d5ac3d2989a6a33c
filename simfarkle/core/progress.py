"""Progress and notices on stderr, shown on a terminal or in a notebook only."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.2
_WIDTH = 24


def _watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def notice(message: str) -> None:
    if _watched():
        print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields `advance(amount)`. The bar appears only if the work lasts, and is wiped after it."""
    start = time.monotonic()
    next_draw = start + _QUIET_SECONDS if _watched() else float("inf")
    done, drawn = 0.0, 0

    def advance(amount: float) -> None:
        nonlocal done, drawn, next_draw
        done += amount
        now = time.monotonic()
        if now < next_draw or not done:
            return
        share = min(done / total, 1.0)
        bar = ("#" * int(share * _WIDTH)).ljust(_WIDTH, "-")
        left = (now - start) * (1 - share) / share
        line = f"{label} [{bar}] {share:4.0%}, {left:,.0f} s left".ljust(drawn)
        print(f"\r{line}", end="", file=sys.stderr, flush=True)
        drawn, next_draw = len(line), now + _REDRAW_SECONDS

    try:
        yield advance
    finally:
        if drawn:
            print(f"\r{' ' * drawn}\r", end="", file=sys.stderr, flush=True)
