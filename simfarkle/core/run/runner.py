"""The one runner of every simulation: on threads or a cluster, with or without a checkpoint."""

import contextlib
import time
import warnings
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.progress import progress
from simfarkle.core.run.cache import Slot
from simfarkle.core.run.checkpoints import Checkpoint, Progress, tally_digest
from simfarkle.core.run.cluster import Cluster, connected
from simfarkle.core.run.jobs import (
    STREAM_VERSIONS,
    Job,
    Pool,
    Tally,
    Threads,
    chunks,
    merge,
    resolve_seed,
    resolve_workers,
    seed_key,
)

_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Run:
    """A finished simulation."""

    tally: Tally
    trials: int
    """Fewer than the job's only where a checkpoint is frozen, and cannot go on."""
    seed: int
    seconds: float

    def headline(self) -> dict[str, Any]:
        return {"seed": self.seed, "seconds": self.seconds}


@dataclass(frozen=True)
class Shared:
    """What the jobs of one command have in common."""

    seed: int
    executor: Any
    checkpoint: Checkpoint | None


@contextlib.contextmanager
def one_command(
    arguments: Mapping[str, Any],
    *,
    seed: Count | None,
    executor: Any = None,
    checkpoint: PathLike | Checkpoint | None = None,
) -> Iterator[Shared]:
    """One seed, connection and checkpoint for all the jobs of a command.

    With no seed given, a run that resumes takes its checkpoint's.
    """
    seed = None if seed is None else resolve_seed(seed)
    with contextlib.ExitStack() as stack:
        if checkpoint is not None and not isinstance(checkpoint, Checkpoint):
            checkpoint = Checkpoint(checkpoint, arguments, seed)
            stack.callback(checkpoint.save)
        if executor is not None:
            executor = stack.enter_context(connected(executor))
        if seed is None:
            seed = checkpoint.seed if checkpoint else resolve_seed(None)
        yield Shared(seed, executor, checkpoint)


def simulate(
    job: Job,
    *,
    seed: Count | None,
    workers: Count | None,
    executor: Any = None,
    checkpoint: PathLike | Checkpoint | None = None,
) -> Run:
    """Play every trial of a job. `executor` is a Dask client or a scheduler's address."""
    threads = resolve_workers(workers)
    arguments = {**job.arguments, job.unit: job.trials}
    if run := shipped_run(arguments, job.unit, seed, executor, checkpoint):
        return run
    with one_command(arguments, seed=seed, executor=executor, checkpoint=checkpoint) as shared:
        with contextlib.closing(_pool(job, shared, threads)) as pool:
            reached = _play(job, pool, shared)
        return Run(reached.tally, reached.done, shared.seed, reached.seconds)


def run_slot(arguments: Mapping[str, Any], seed: int) -> Slot:
    streams = STREAM_VERSIONS[arguments["command"].split()[0]]
    return Slot("run", {**arguments, "seed": seed, "streams": streams}, arguments["command"])


def shipped_run(
    arguments: Mapping[str, Any], unit: str, seed: Count | None, executor: Any, checkpoint: object
) -> Run | None:
    """One of the default site's, if this is the same. The `arguments` count its trials."""
    if seed is None or executor is not None or checkpoint is not None:
        return None
    tally = run_slot(arguments, resolve_seed(seed)).shipped()
    return Run(tally, arguments[unit], resolve_seed(seed), 0.0) if tally else None


def stream(
    job: Job, most: int, *, seed: Count, workers: Count | None, executor: Any = None
) -> Generator[Tally, None, None]:
    """What each chunk of up to `most` trials returns, in order. Play waits for the reader."""
    threads = resolve_workers(workers)
    with (
        one_command(job.arguments, seed=seed, executor=executor) as shared,
        contextlib.closing(_pool(job, shared, threads)) as pool,
    ):
        yield pool.warm_up()
        with progress(f"Simulating {job.unit}", job.trials - 1) as advance:
            for count, part in chunks(pool, 1, job.trials, job.least_chunk, most):
                yield part
                advance(count)


def _pool(job: Job, shared: Shared, threads: int) -> Pool:
    key = seed_key(shared.seed)
    if shared.executor is None:
        return Threads(job.play, key, threads)
    return Cluster(job.play, key, shared.executor)


def _play(job: Job, pool: Pool, shared: Shared) -> Progress:
    checkpoint = shared.checkpoint
    reached = checkpoint.progress(job, shared.seed) if checkpoint else None
    if checkpoint and reached and checkpoint.frozen:
        stopped = ", so it cannot go on" * (reached.done < job.trials)
        warnings.warn(
            f"{checkpoint.path} was made with {checkpoint.frozen}{stopped}. "
            f"These are the results of its {reached.done:,} {job.unit} so far.",
            stacklevel=2,
        )
        return reached
    first = pool.warm_up()
    if checkpoint and reached and not checkpoint.sampled:
        _check_sample(job, pool, first, reached, checkpoint)
    reached = reached or Progress(1, first, 0.0, (1, tally_digest(first) if checkpoint else ""))

    began = time.perf_counter() - reached.seconds
    with progress(f"Simulating {job.unit}", job.trials - reached.done) as advance:
        if checkpoint:
            checkpoint.record(job, shared.seed, reached)
        for count, part in chunks(pool, reached.done, job.trials, job.least_chunk):
            sampling = reached.seconds < _SAMPLE_SECONDS
            tally, seconds = merge(reached.tally, part), time.perf_counter() - began
            reached = Progress(reached.done + count, tally, seconds, reached.sample)
            if checkpoint:
                if sampling:
                    reached = replace(reached, sample=(reached.done, tally_digest(tally)))
                checkpoint.record(job, shared.seed, reached)
            advance(count)
    return reached


def _check_sample(
    job: Job, pool: Pool, tally: Tally, reached: Progress, checkpoint: Checkpoint
) -> None:
    trials, expected = reached.sample
    for _, part in chunks(pool, 1, trials, job.least_chunk):
        tally = merge(tally, part)
    if tally_digest(tally) != expected:
        raise checkpoint.refusal(
            f"holds {job.unit} that now play differently: a policy has changed"
        )
    checkpoint.sampled = True
