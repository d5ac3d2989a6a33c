"""Long runs: a Dask cluster, and ten times the trials"""

from collections.abc import Iterator

from benchmarks.measure import at_most, best_seconds, rate, run_command
from simfarkle import farkle
from simfarkle.core.run import cluster
from tests.local_cluster import LocalDask

JOB_SECONDS = 30
FIELD = ["max-wins", "max-points"]


def figures() -> Iterator[str]:
    farkle.tournament(FIELD, games=1000)
    games = int(JOB_SECONDS * 1e6 / farkle.tournament(FIELD, games=1e6, workers=2).seconds)
    threads = best_seconds(lambda: farkle.tournament(FIELD, games=games, workers=2), repeats=1)

    parcels: list[int] = []
    send = cluster.Cluster._send

    def counting_send(self: cluster.Cluster, workers: list[str]) -> None:
        parcels.extend([len(self._packed)] * len(workers))
        send(self, workers)

    with LocalDask(workers=2) as dask:
        farkle.tournament(FIELD, games=1000, executor=dask.client)
        cluster.Cluster._send = counting_send
        workers = best_seconds(
            lambda: farkle.tournament(FIELD, games=games, executor=dask.client), repeats=1
        )
        cluster.Cluster._send = send
    name = f"games on two Dask workers ({workers:.0f} s)"
    yield rate(name, games / workers, "two threads", games / threads, 0.8)
    yield at_most(f"sendings of the job, {parcels[0]:,} bytes", len(parcels), "in all", 2)

    few = run_command("farkle compare max-points --turns 4e8", repeats=2)
    many = run_command("farkle compare max-points --turns 4e9")
    yield at_most("ten times the turns take", many[0] / few[0], "times as long", 11)
    yield f"their memory: {many[1]:.0f} MB, against {few[1]:.0f} MB"
