"""The options of a simulation, checked without loading anything that runs one."""

import os

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.files import check_output
from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.run.seeds import resolve_seed


def parse_trials(value: Count, what: str) -> int:
    return parse_count(value, what, 1, limits.TRIALS)


def resolve_workers(workers: Count | None) -> int:
    """The number of threads: as given, or one for each core that this process may use."""
    if workers is not None:
        return parse_count(workers, "workers", 1, limits.WORKERS)
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def check_run(seed: Count | None, workers: Count | None, checkpoint: object) -> None:
    """Refuse bad options before any solving that comes ahead of a simulation."""
    resolve_seed(seed)
    resolve_workers(workers)
    if isinstance(checkpoint, str | os.PathLike):
        check_output(checkpoint)
