"""Playing a job on a Dask cluster.

The job, tables and all, is sent to each worker once, and chunks name it by a token. A worker that
joins later, or comes back from the dead, says that it lacks the job and is then sent it.
"""

import contextlib
import functools
import io
import pickle
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from simfarkle import __version__
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.policies.base import GamePolicy
from simfarkle.core.run.jobs import POLL_SECONDS, STREAM_VERSIONS, Play, Tally, Timed, timed

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 8
LOST_WORKERS_SECONDS = 60
_CENSUS_SECONDS = 2
_JOBS_KEPT = 8

# On a worker: each job by its token, as the bytes that came until its first chunk unpacks them.
_jobs: dict[str, bytes | Play] = {}
_unpacking = threading.Lock()


@contextlib.contextmanager
def connected(executor: Any) -> Iterator[Any]:
    """A Dask client: the one given, which stays open, or a new one for a scheduler's address."""
    try:
        from distributed import Client
    except ImportError:
        raise SimfarkleError(
            'A cluster needs Dask. In the simfarkle folder, run: pip install ".[cluster]"'
        ) from None
    if isinstance(executor, Client):
        yield executor
        return
    # Given no address, Dask would start a cluster of its own.
    if not isinstance(executor, str) or not executor.strip():
        raise SimfarkleError(
            f"Give a Dask client or a scheduler's address, such as tcp://127.0.0.1:8786; "
            f"not {quoted(executor)}."
        )
    client = _connect(Client, executor.strip())
    try:
        yield client
    finally:
        with contextlib.suppress(Exception):
            client.close(timeout=1)


def _connect(make_client: Any, address: str) -> Any:
    outcome: list[Any] = []

    def attempt() -> None:
        try:
            outcome.append(make_client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            outcome.append(error)

    # Dask's own timeout does not cover a server that accepts the call and then says nothing.
    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(CONNECT_SECONDS + 1)
    if outcome and not isinstance(outcome[0], Exception):
        return outcome[0]
    reason = f" ({outcome[0]})" if outcome and not isinstance(outcome[0], OSError) else ""
    raise SimfarkleError(
        f"Cannot reach a Dask scheduler at {quoted(address)}{reason}. "
        "Check the address, and that `dask scheduler` is running there."
    )


class Cluster:
    chunk_seconds = 0.3

    def __init__(self, play: Play, key: np.uint64, client: Any) -> None:
        self._client, self._key = client, key
        self._token, self._packed = uuid.uuid4().hex, _pack(play)
        self._sent_at: dict[str, float] = {}
        self._futures: set[Any] = set()
        self._threads: dict[str, int] = {}
        self._counted_at = -float("inf")

    def slots(self) -> int:
        with self._failures_explained():
            return 3 * sum(self._workers(LOST_WORKERS_SECONDS).values())

    def warm_up(self) -> Tally:
        with self._failures_explained():
            workers = list(self._workers(FIRST_WORKER_SECONDS))
            self._send(workers)
        firsts = [self.start(0, 1, workers=[name], allow_other_workers=True) for name in workers]
        return [result() for result in firsts][-1][0]

    def start(self, start: int, stop: int, **placing: Any) -> Callable[[], Timed]:
        arguments = (self._token, (__version__, STREAM_VERSIONS), self._key, start, stop)
        with self._failures_explained():
            future = self._client.submit(_play_chunk, *arguments, pure=False, **placing)
        self._futures.add(future)
        asked_at = time.monotonic()

        def result() -> Timed:
            with self._failures_explained():
                answer = self._wait_for(future)
                if not isinstance(answer, str):
                    return answer
                if self._sent_at.get(answer, -float("inf")) < asked_at:
                    self._send([answer])
            return self.start(start, stop)()

        return result

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the cluster may be the very thing that failed
            for future in self._futures:
                future.release()
            if self._client.status == "running":
                self._client.run(_forget, self._token, on_error="ignore", callback_timeout=0.5)

    def _wait_for(self, future: Any) -> Timed | str:
        # Not by short timeouts on `result`: one that ends as the answer comes makes Dask raise.
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not (future.done() or done.wait(POLL_SECONDS)):
            self._workers(LOST_WORKERS_SECONDS)
        answer: Timed | str = future.result(timeout=LOST_WORKERS_SECONDS)
        self._futures.discard(future)
        return answer

    def _workers(self, patience: float) -> dict[str, int]:
        """The threads of each worker. If there is no worker, wait a while for one."""
        if time.monotonic() > self._counted_at + _CENSUS_SECONDS:
            deadline = time.monotonic() + patience
            while not (threads := self._count_threads()):
                if time.monotonic() > deadline:
                    raise SimfarkleError(
                        "The Dask scheduler has no workers. Start one: dask worker ADDRESS"
                    )
                time.sleep(POLL_SECONDS)
            self._threads, self._counted_at = threads, time.monotonic()
        return self._threads

    def _count_threads(self) -> dict[str, int]:
        if self._client.status != "running":
            raise ConnectionError("the client is not connected")
        return dict(self._client.nthreads(callback_timeout=LOST_WORKERS_SECONDS))

    def _send(self, workers: list[str]) -> None:
        answers = self._client.run(
            _keep, self._token, self._packed, workers=workers, on_error="return"
        )
        for name, answer in answers.items():
            if isinstance(answer, ImportError):
                raise SimfarkleError(f"The worker {name} cannot run simfarkle: {answer}.")
            self._sent_at[name] = time.monotonic()

    @contextlib.contextmanager
    def _failures_explained(self) -> Iterator[None]:
        try:
            yield
        except SimfarkleError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
            raise SimfarkleError(
                f"The Dask cluster failed ({cause}).\nCheck the scheduler and the workers. "
                "With a checkpoint, the same command goes on from where it stopped."
            ) from error


def _pack(play: Play) -> bytes:
    """The job as bytes. Users' policies travel as code, since workers lack their files."""
    import cloudpickle

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            # Left to themselves, the first travels as a name and the second holds a lock.
            if isinstance(value, functools._lru_cache_wrapper) and is_sent(value.__module__):
                return _cached, (value.__wrapped__, value.cache_parameters())
            if isinstance(value, functools.cached_property):
                return type(value), (value.func,), {"attrname": value.attrname}
            return super().reducer_override(value)

    def is_sent(home: str) -> bool:
        by_value = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
        return home in by_value or home not in sys.modules

    kinds, homes = [GamePolicy], set()
    while kinds:
        kind = kinds.pop()
        kinds += kind.__subclasses__()
        if not kind.__module__.startswith("simfarkle.") and kind.__module__ in sys.modules:
            homes.add(kind.__module__)
    homes -= cloudpickle.list_registry_pickle_by_value()
    try:
        for home in homes:
            cloudpickle.register_pickle_by_value(sys.modules[home])
        packed = io.BytesIO()
        Packer(packed).dump(play)
        return packed.getvalue()
    except Exception as error:
        raise SimfarkleError(f"A policy cannot be sent to the cluster: {error}.") from error
    finally:
        for home in homes:
            cloudpickle.unregister_pickle_by_value(sys.modules[home])


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _unpack(packed: bytes) -> Play:
    try:
        play: Play = pickle.loads(packed)
    except Exception as error:
        raise SimfarkleError(
            f"A worker cannot load a policy ({type(error).__name__}: {error}).\n"
            "Put what the policy uses in the policy's own file, or install it on every worker."
        ) from error
    return play


def _keep(token: str, packed: bytes) -> None:
    _jobs.setdefault(token, packed)
    for abandoned in list(_jobs)[:-_JOBS_KEPT]:
        _forget(abandoned)


def _forget(token: str) -> None:
    _jobs.pop(token, None)


def _play_chunk(
    token: str, versions: tuple[str, dict[str, int]], key: np.uint64, start: int, stop: int
) -> Timed | str:
    """The chunk's tally and time; or, if this worker lacks the job, its address."""
    from distributed import get_worker

    if tuple(versions) != (__version__, STREAM_VERSIONS):
        raise SimfarkleError(
            f"A worker has simfarkle {__version__}, but this is {versions[0]}. "
            "Install the same version everywhere."
        )
    with _unpacking:
        play = _jobs.get(token)
        if play is None:
            return str(get_worker().address)
        if isinstance(play, bytes):
            play = _jobs[token] = _unpack(play)
    return timed(play, key, start, stop)
