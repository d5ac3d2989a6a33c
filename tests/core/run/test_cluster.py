import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.core.run import cluster
from simfarkle.core.run.jobs import Job
from simfarkle.core.run.runner import simulate
from tests.local_cluster import LocalDask, free_port

pytestmark = pytest.mark.slow

SIMULATIONS = [
    "farkle compare max-points random --turns 3M",
    "farkle tournament max-wins bank:300 --games 20k --set target=2000",
    "farkle tournament bank:300 bank:500 random --round-robin --games 2k",
    "farkle advise 115234 --scores 500,1000,2000 --rollouts 2k",
    "farkle search --family threshold --players 3 --games 2k --set target=2000",
    "farkle sweep opening 0 500 --set target=1500 --games 2k",
    "yahtzee compare optimal random --games 3k --set boxes=upper",
    "yahtzee tournament optimal greedy to-win --games 3k --set boxes=upper",
    "trash simulate take draw --hands 20k",
    "trash tournament --games 2k",
    "trash sweep goal 8 9 --games 2k",
    "golf compare threshold:4 expected random --deals 5k",
    "golf tournament threshold:4 expected random --games 500",
]


@pytest.fixture(scope="module")
def dask():
    with LocalDask(workers=2) as running:
        yield running


def timeless(printed):
    return {key: value for key, value in printed.items() if key != "seconds"}


@pytest.mark.parametrize(
    "line",
    [
        "farkle games bank:300 random --scores 0,500 --set target=2000",
        "yahtzee games optimal greedy --set boxes=upper",
        "trash games take draw",
        "golf games threshold:4 expected --set holes=1",
    ],
)
def test_a_cluster_streams_the_games_of_one_thread(dask, cli, tmp_path, line):
    cli(f"{line} --games 3k --seed 5 --workers 1 --output alone.csv")
    cli(f"{line} --games 3k --seed 5 --scheduler {dask.address} --output spread.csv")
    assert (tmp_path / "spread.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


@pytest.mark.parametrize("line", SIMULATIONS)
def test_a_cluster_and_a_checkpoint_give_the_bits_of_one_thread(dask, cli, line):
    alone = timeless(cli.json(f"{line} --seed 5 --workers 1"))
    spread = cli.json(f"{line} --seed 5 --scheduler {dask.address} --checkpoint run.json")
    assert timeless(spread) == alone
    assert timeless(cli.json(f"{line} --checkpoint run.json")) == alone


SCRIPT = """
import sys
from distributed import Client
from simfarkle import farkle
from beside import Beside

class Here(farkle.Policy):
    def bank(self, turn):
        return turn.total >= (300 if turn.score > turn.opponents[0] else 500)

def rows(**where):
    return farkle.tournament([Here(), Beside()], games=2000, seed=1, **where).rows

with Client(sys.argv[1]) as client:
    print(rows(executor=client) == rows(workers=1))
"""
BESIDE = """
from simfarkle import farkle

class Beside(farkle.Policy):
    def bank(self, turn):
        return turn.total + turn.score // 20 >= 500
"""


def test_policies_from_the_calling_script_and_a_file_beside_it(dask, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "beside.py").write_text(BESIDE)
    command = [sys.executable, tmp_path / "script.py", dask.address]
    assert subprocess.check_output(command, text=True, timeout=300) == "True\n"


CACHING = """
import functools
from simfarkle import trash

@functools.cache
def steps(card):
    return 0 if card < 2 else 1 + steps(card // 2)

class Caching(trash.Policy):
    @functools.cached_property
    def limit(self):
        return 2

    @functools.lru_cache(maxsize=4)
    def likes(self, card):
        return steps(card) <= self.limit

    def take(self, view):
        return self.likes(view.card)
"""
RUN_CACHING = """
import sys
from simfarkle import SimfarkleError, trash
def rows(**where):
    return trash.simulate([POLICY, "take"], hands=200, seed=1, **where).rows
try:
    print(rows(executor=sys.argv[1]) == rows(workers=1))
except SimfarkleError as error:
    print(error)
"""


def run_script(folder, source, *arguments):
    (folder / "script.py").write_text(source)
    command = [sys.executable, "script.py", *arguments]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=300)


@pytest.mark.parametrize(
    "start",
    [
        f"{CACHING}\nPOLICY = Caching()",
        "from caching import Caching as POLICY",
        "POLICY = 'caching.py:Caching'",
    ],
    ids=["script", "module", "file"],
)
def test_a_policys_cached_helpers_travel_with_it(dask, tmp_path, start):
    (tmp_path / "caching.py").write_text(CACHING)
    assert run_script(tmp_path, start + RUN_CACHING, dask.address) == "True\n"


def test_a_policy_file_travels_with_its_sibling_and_remembers_alike(dask, tmp_path):
    (folder := tmp_path / "policies").mkdir()
    (folder / "habit.py").write_text("def takes(seen): return sum(seen) % 3 > 0")
    (folder / "mine.py").write_text(
        "import habit, simfarkle.trash\n"
        "class Mine(simfarkle.trash.Policy):\n"
        "    def __init__(self): self.seen = []\n"
        "    def take(self, view): return self.seen.append(view.card) or habit.takes(self.seen)"
    )
    start = "POLICY = 'policies/mine.py:Mine'"
    assert run_script(tmp_path, start + RUN_CACHING, dask.address) == "True\n"


def test_a_module_that_workers_lack_is_named(dask, tmp_path):
    (tmp_path / "aside.py").write_text("def take(self, view): return True")
    start = "import aside, simfarkle.trash\nclass POLICY(simfarkle.trash.Policy): take = aside.take"
    printed = run_script(tmp_path, start + RUN_CACHING, dask.address)
    assert re.match("A worker cannot load a policy .*'aside'", printed)


def test_the_manuals_example_runs_as_a_script(tmp_path):
    page = (Path(__file__).parents[3] / "docs/clusters.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert "max-points" in run_script(tmp_path, example)


def test_tables_travel_once_to_each_worker(dask, monkeypatch):
    sent, send = [], cluster.Cluster._send
    monkeypatch.setattr(
        cluster.Cluster, "_send", lambda self, workers: (sent.extend(workers), send(self, workers))
    )
    farkle.compare("max-points", turns=20_000_000, executor=dask.client)
    assert sorted(sent) == sorted(dask.client.nthreads())
    assert set(dask.client.run(lambda: len(cluster._jobs)).values()) == {0}


def numbering(on_chunk):
    """A job that sums its trials' numbers, slowly."""

    def play(key, start, stop):
        on_chunk(start, stop)
        time.sleep((stop - start) / 1000)
        return {"sums": np.array([stop - start, sum(range(start, stop))])}

    return Job(play, 3000, "games", {})


def test_a_worker_killed_midway_and_one_that_joins_change_nothing():
    with LocalDask(workers=2) as dask:
        victim = dask.workers[0].pid

        def die(start, stop):
            if os.getpid() == victim and start > 500:
                os.kill(victim, 9)

        dask.add_worker()
        run = simulate(numbering(die), seed=1, workers=None, executor=dask.client)
        assert dask.workers[0].poll() == -9
    assert run.tally["sums"].tolist() == [3000, sum(range(3000))]


def test_a_worker_that_lost_the_job_is_sent_it_again(dask):
    def forget(start, stop):
        if start <= 1000 < stop:
            cluster._jobs.clear()

    run = simulate(numbering(forget), seed=1, workers=None, executor=dask.client)
    assert run.tally["sums"].tolist() == [3000, sum(range(3000))]


def test_a_scheduler_that_dies_or_has_no_workers_is_an_error(monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.5)
    with LocalDask(workers=0) as dask:
        with pytest.raises(SimfarkleError, match="no workers"):
            farkle.compare(turns=10, executor=dask.address)
        dask.add_worker()
        dask.client.wait_for_workers(1, timeout=60)
        scheduler = dask.scheduler.pid
        job = numbering(lambda start, stop: start <= 500 < stop and os.kill(scheduler, 9))
        with pytest.raises(SimfarkleError, match="cluster failed"):
            simulate(job, seed=1, workers=None, executor=dask.address)


def test_an_unreachable_scheduler_is_an_error(cli):
    assert "Cannot reach" in cli.error(f"farkle compare --scheduler 127.0.0.1:{free_port()}")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        command = [sys.executable, "-m", "simfarkle", "farkle", "compare", "--scheduler", address]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert ended.stderr.startswith("Error: Cannot reach")
    assert len(ended.stderr.splitlines()) == 1
    assert "address" in cli.error("farkle compare --scheduler ''")
    with pytest.raises(SimfarkleError, match="Dask client"):
        farkle.compare(turns=10, executor=2)
