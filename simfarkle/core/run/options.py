"""The options of a simulation, checked without loading anything that runs one."""

import functools
import os
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import check_output
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.run.seeds import resolve_seed

P = ParamSpec("P")
R = TypeVar("R")

_verbs_workers: ContextVar[int | None] = ContextVar("workers", default=None)


def parse_trials(value: Count, what: str) -> int:
    return parse_count(value, what, 1, limits.TRIALS)


def resolve_workers(workers: Count | None) -> int:
    """The number of threads: as given here or to the verb, or one for each core."""
    if workers is not None:
        return parse_count(workers, "workers", 1, limits.WORKERS)
    if threads := _verbs_workers.get():
        return threads
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def keeps_to_workers(verb: Callable[P, R]) -> Callable[P, R]:
    """Make a verb's `workers` bind every table that is solved for it, however indirectly."""

    @functools.wraps(verb)
    def bound(*arguments: P.args, **keywords: P.kwargs) -> R:
        workers: Any = keywords.get("workers")
        token = _verbs_workers.set(resolve_workers(workers))
        try:
            return verb(*arguments, **keywords)
        finally:
            _verbs_workers.reset(token)

    return bound


def refuse_simulation(asked: str, **options: object) -> None:
    """Where what was `asked` is answered exactly, a simulation's options would do nothing."""
    flags = [
        "--scheduler" if name == "executor" else f"--{name}"
        for name, value in options.items()
        if value is not None
    ]
    if flags:
        raise SimfarkleError(f"{asked} simulates nothing. Leave out {' and '.join(flags)}.")


def check_run(seed: Count | None, workers: Count | None, checkpoint: object) -> None:
    """Refuse bad options before any solving that comes ahead of a simulation."""
    resolve_seed(seed)
    resolve_workers(workers)
    if isinstance(checkpoint, str | os.PathLike):
        check_output(checkpoint)
