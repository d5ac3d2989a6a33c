"""The one runner of every simulation: trials in chunks, whose integer tallies add up exactly."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core import limits
from simfarkle.core.arrays import Ints
from simfarkle.core.files import PathLike
from simfarkle.core.parsing import Count, parse_count
from simfarkle.core.progress import progress
from simfarkle.core.streams import Bits, resolve_seed, seed_key

Tally = dict[str, Ints]
"""Named counts or sums. The tallies of two runs of trials add up to the tally of both."""

_CHUNK_SECONDS = 0.05
_FIRST_CHUNK = 16


@dataclass(frozen=True)
class Job:
    """A simulation, ready to run anywhere."""

    play: Callable[[Bits, int, int], Tally]
    """Tallies the trials from `start` up to `stop`, given (key, start, stop). It must pickle, be
    safe on several threads at once, and give the same total however the trials are divided."""
    trials: int
    unit: str
    """What a trial is, in the plural: "turns", "games"."""
    arguments: Mapping[str, Any]
    """As JSON, everything but the seed and the trials that the tally depends on."""


@dataclass(frozen=True)
class Run:
    """A finished simulation."""

    tally: Tally
    trials: int
    seed: int
    seconds: float

    def headline(self) -> dict[str, Any]:
        return {"seed": self.seed, "seconds": self.seconds}


def parse_trials(value: Count, what: str) -> int:
    return parse_count(value, what, 1, limits.TRIALS)


def resolve_workers(workers: Count | None) -> int:
    """The number of threads: as given, or one for each core that this process may use."""
    if workers is not None:
        return parse_count(workers, "workers", 1, limits.WORKERS)
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def simulate(
    job: Job,
    *,
    seed: Count | None,
    workers: Count | None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Run:
    """Play every trial of a job."""
    seed, workers = resolve_seed(seed), resolve_workers(workers)
    key = seed_key(seed)
    pool = ThreadPoolExecutor(workers)
    try:
        # The first trial compiles the kernels, so it stays off the clock.
        tally = pool.submit(job.play, key, 0, 1).result()
        began = time.perf_counter()
        with progress(f"Simulating {job.unit}", job.trials) as advance:
            for count, part in _chunks(job, key, pool, workers):
                tally = merge(tally, part)
                advance(count)
        return Run(tally, job.trials, seed, time.perf_counter() - began)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _chunks(
    job: Job, key: Bits, pool: ThreadPoolExecutor, workers: int
) -> Iterator[tuple[int, Tally]]:
    """Tallies in trial order. Chunks are sized by the clock, so Ctrl-C never waits long."""
    waiting: deque[tuple[int, Future[tuple[Tally, float]]]] = deque()
    start, size = 1, _FIRST_CHUNK
    while waiting or start < job.trials:
        while start < job.trials and len(waiting) < 2 * workers:
            count = min(size, job.trials - start)
            waiting.append((count, pool.submit(_timed, job, key, start, start + count)))
            start += count
        count, future = waiting.popleft()
        part, seconds = future.result()
        size = max(1, int(count * min(16, _CHUNK_SECONDS / max(seconds, 1e-6))))
        yield count, part


def _timed(job: Job, key: Bits, start: int, stop: int) -> tuple[Tally, float]:
    began = time.perf_counter()
    return job.play(key, start, stop), time.perf_counter() - began


def merge(total: Tally, part: Tally) -> Tally:
    """The sum of two tallies. Sums that near 64 bits go on as Python integers."""
    merged = {name: total[name] + part[name] for name in total}
    return {
        name: sums.astype(object) if sums.size and np.abs(sums).max() >= 2**62 else sums
        for name, sums in merged.items()
    }
