"""A simulation as seeded trials whose integer tallies add up exactly, and its run options."""

import functools
import os
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ParamSpec, Protocol, TypeVar

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import check_output
from simfarkle.core.inputs.parsing import Count, parse_count

STREAM_VERSIONS = {"farkle": 2, "yahtzee": 1, "trash": 1, "golf": 1}
"""Raise a game's whenever the same seed would play it differently: checkpoints record it."""

Bits = np.uint64

Tally = dict[str, Ints]
"""Named counts or sums. The tallies of two runs of trials add up to the tally of both."""
Play = Callable[[np.uint64, int, int], Tally]
Timed = tuple[Tally, float]

POLL_SECONDS = 0.2
"""Waits are cut this short because an endless one hides Ctrl-C on Windows."""
_FIRST_CHUNK = 16
_MOST_GROWTH = 16
_LARGEST_CHUNK = 2**62

P = ParamSpec("P")
R = TypeVar("R")

_verbs_workers: ContextVar[int | None] = ContextVar("workers", default=None)


def resolve_seed(seed: Count | None) -> int:
    """The seed given, or a fresh one small enough for any JSON reader to hold exactly."""
    return secrets.randbelow(2**53) if seed is None else parse_count(seed, "seed", 0, limits.SEED)


def seed_key(seed: int) -> Bits:
    """What kernels take in place of a seed. Neighbouring seeds get unrelated keys."""
    return np.uint64(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])


@dataclass(frozen=True)
class Job:
    """A simulation, ready to run anywhere."""

    play: Play
    """Tallies the trials from `start` up to `stop`, given (key, start, stop). It must pickle, be
    safe on several threads at once, and give the same total however the trials are divided."""
    trials: int
    unit: str
    """What a trial is, in the plural: "turns", "games"."""
    arguments: Mapping[str, Any]
    """As JSON, everything but the seed and the trials that the tally depends on."""
    least_chunk: int = 1
    """For a job with a fixed cost for each call: the fewest trials worth calling it for."""


class Pool(Protocol):
    """Somewhere to play one job's trials."""

    chunk_seconds: float

    def slots(self) -> int:
        """How many chunks to keep under way."""

    def warm_up(self) -> Tally:
        """The tally of trial 0. Playing it compiles the kernels, so it stays off the clock."""

    def start(self, start: int, stop: int) -> Callable[[], Timed]:
        """Begin a chunk, and return the function that waits for it."""

    def close(self) -> None: ...


class Threads:
    chunk_seconds = 0.05

    def __init__(self, play: Play, key: np.uint64, workers: int) -> None:
        self._play, self._key, self._workers = play, key, workers
        self._executor = ThreadPoolExecutor(workers)

    def slots(self) -> int:
        return 3 * self._workers

    def warm_up(self) -> Tally:
        return self.start(0, 1)()[0]

    def start(self, start: int, stop: int) -> Callable[[], Timed]:
        future = self._executor.submit(timed, self._play, self._key, start, stop)

        def result() -> Timed:
            while not future.done():
                wait([future], POLL_SECONDS)
            return future.result()

        return result

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


def timed(play: Play, key: np.uint64, start: int, stop: int) -> Timed:
    began = time.perf_counter()
    return play(key, start, stop), time.perf_counter() - began


def chunks(
    pool: Pool, start: int, stop: int, least: int, most: int = _LARGEST_CHUNK
) -> Iterator[tuple[int, Tally]]:
    """Each chunk's size and tally, in trial order. The clock sets the sizes, so that a slow policy
    never keeps Ctrl-C waiting and a fast one never waits on Python."""
    waiting: deque[tuple[int, Callable[[], Timed]]] = deque()
    size = _FIRST_CHUNK
    while waiting or start < stop:
        while start < stop and len(waiting) < pool.slots():
            count = min(max(size, least), most, stop - start)
            waiting.append((count, pool.start(start, start + count)))
            start += count
        count, result = waiting.popleft()
        part, seconds = result()
        size = int(count * min(_MOST_GROWTH, pool.chunk_seconds / max(seconds, 1e-6)))
        yield count, part


def merge(total: Tally, part: Tally) -> Tally:
    """The sum of two tallies."""
    return {name: exact(total[name] + part[name]) for name in total}


def exact(sums: Ints) -> Ints:
    """The sums in 64 bits, or as Python integers once they near that limit."""
    sums = np.asarray(sums)
    large = sums.size and np.abs(sums).max() >= 2**62
    return sums.astype(object if large else np.int64, copy=False)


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
