"""Functions that serve NumPy as they stand and kernels too, without importing Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

unregistered: list[tuple[Callable[..., Any], bool]] = []
"""Each with whether it is inlined. `jit` tells Numba of them before it compiles a kernel."""


def part(function: F) -> F:
    """A helper that is merged into the kernels that call it. It may allocate nothing."""
    unregistered.append((function, True))
    return function


def separate_part(function: F) -> F:
    """As `part`, but left a function of its own, so that its loop has the registers to itself."""
    unregistered.append((function, False))
    return function


@part
def pick(condition: Any, chosen: Any, otherwise: Any) -> Any:
    """A conditional for whole numbers and arrays of them alike, with no branch to mispredict."""
    return otherwise + condition * (chosen - otherwise)
