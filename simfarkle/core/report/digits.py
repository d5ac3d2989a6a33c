"""How many digits a figure is shown with. A result's table, verdict and chart all ask here."""

import heapq
import math
from collections.abc import Iterable

FINEST = 1e-7
"""Exact figures that are nearer than this are too close to call."""


def lead(figures: Iterable[float]) -> float:
    """By how much the highest figure tops the next; infinite if it stands alone."""
    best, *others = heapq.nlargest(2, figures) or [0]
    return best - others[0] if others else math.inf


def too_close(figures: Iterable[float]) -> bool:
    return lead(figures) < FINEST


def enough_digits(spec: str, figures: Iterable[float]) -> str:
    """A format such as ",.2f" or ".2%", widened to tell the highest figure from the next."""
    gap, (start, rest) = lead(figures), spec.split(".")
    if not FINEST <= gap < math.inf:
        return spec
    needed = math.floor(-math.log10(gap)) + 1 - 2 * (rest[-1] == "%")
    return f"{start}.{max(int(rest[:-1]), needed)}{rest[-1]}"


def chance_digits(spec: str, chance: float) -> str:
    """The format, widened so that a chance does not pass for none or for a certainty."""
    return enough_digits(spec, (min(chance, 1 - chance), 0))
