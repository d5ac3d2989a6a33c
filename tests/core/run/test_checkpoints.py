import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.core.run.jobs import STREAM_VERSIONS, Job
from simfarkle.core.run.runner import one_command, simulate

TRIALS = 10_000


class Summing:
    """Adds up the trials' numbers, and can be told to fail part of the way."""

    def __init__(self, fail_from=TRIALS, weight=1):
        self.fail_from, self.weight, self.played = fail_from, weight, 0

    def __call__(self, key, start, stop):
        if start >= self.fail_from:
            raise KeyboardInterrupt
        self.played += stop - start
        return {
            "sums": np.array(
                [self.weight * sum(range(start, stop)), int(key) % 97 * (stop - start)]
            )
        }


def run(play, path, seed=None, trials=TRIALS, **arguments):
    job = Job(play, trials, "games", {"command": "golf sum", "rules": {"target": 1, **arguments}})
    return simulate(job, seed=seed, workers=1, checkpoint=path)


@pytest.fixture
def interrupted(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(Summing(fail_from=100), tmp_path / "run.json")
    return tmp_path / "run.json"


def test_an_interrupted_run_goes_on_with_its_own_seed(interrupted):
    stored = json.loads(interrupted.read_text())
    assert (stored["format_version"], stored["stream_version"]) == (1, 1)
    (progress,) = stored["jobs"].values()
    assert 100 <= progress["done"] < TRIALS
    play = Summing()
    resumed = run(play, interrupted)
    assert resumed.seed == stored["seed"]
    assert play.played == TRIALS - progress["done"] + progress["sample"][0]
    assert (
        resumed.tally["sums"].tolist() == run(Summing(), None, resumed.seed).tally["sums"].tolist()
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 1}, "seed was"),
        ({"trials": 5}, "games was 10000, and is now 5"),
        ({"target": 2}, "target was 1, and is now 2"),
    ],
)
def test_other_arguments_are_refused(interrupted, changes, cause):
    before = interrupted.read_bytes()
    with pytest.raises(SimfarkleError, match=cause):
        run(Summing(), interrupted, **changes)
    assert interrupted.read_bytes() == before


def test_a_job_that_now_plays_differently_is_refused(interrupted):
    with pytest.raises(SimfarkleError, match="play differently"):
        run(Summing(weight=2), interrupted)


def test_an_edited_policy_table_is_refused(tmp_path):
    table, options = tmp_path / "t.csv", {"turns": 5000, "checkpoint": tmp_path / "run.json"}
    table.write_text("dice,bank_at\n" + "".join(f"{dice},300\n" for dice in range(1, 7)))
    first = farkle.compare(f"table:{table}", **options)
    assert farkle.compare(f"table:{table}", **options).rows == first.rows
    table.write_text(table.read_text().replace("3,300", "3,450"))
    with pytest.raises(SimfarkleError, match="checkpoint"):
        farkle.compare(f"table:{table}", **options)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-30], "cut short"),
        (lambda text: text.replace('"done": ', '"done": 1'), "damaged"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "Upgrade"),
        (lambda text: "My notes", "some other file"),
        (lambda text: "[]", "some other file"),
    ],
)
def test_a_bad_file_is_refused_and_kept(interrupted, damage, cause):
    interrupted.write_text(text := damage(interrupted.read_text()))
    with pytest.raises(SimfarkleError, match=cause):
        run(Summing(), interrupted)
    assert interrupted.read_text() == text


def test_a_file_that_an_editor_saved_again_still_opens(interrupted):
    interrupted.write_text(json.dumps(json.loads(interrupted.read_text()), indent=1), "utf-16")
    assert run(Summing(), interrupted).tally["sums"][0] == sum(range(TRIALS))


def test_other_streams_report_the_results_so_far(interrupted, monkeypatch):
    monkeypatch.setitem(STREAM_VERSIONS, "golf", 2)
    before = interrupted.read_bytes()
    with pytest.warns(UserWarning, match="so far"):
        partial = run(Summing(), interrupted)
    assert 100 <= partial.trials < TRIALS
    assert partial.tally["sums"][0] == sum(range(partial.trials))
    assert interrupted.read_bytes() == before


def test_another_games_streams_are_no_matter(interrupted, monkeypatch):
    monkeypatch.setitem(STREAM_VERSIONS, "farkle", 9)
    assert run(Summing(), interrupted).trials == TRIALS


def test_the_jobs_of_one_command_share_a_file(tmp_path):
    def command(second):
        with one_command(
            {"command": "golf two"}, seed=None, checkpoint=tmp_path / "run.json"
        ) as shared:
            first = run(Summing(), shared.checkpoint, shared.seed)
            return first, run(second, shared.checkpoint, shared.seed + 1, target=2)

    with pytest.raises(KeyboardInterrupt):
        command(Summing(fail_from=100))
    play = Summing()
    assert [result.tally["sums"][0] for result in command(play)] == [sum(range(TRIALS))] * 2
    assert play.played < TRIALS


@pytest.mark.slow
def test_a_killed_command_goes_on_to_the_same_result(cli):
    line = "farkle compare bank:300 max-points --turns 200M --seed 1"
    command = [sys.executable, "-m", "simfarkle", *line.split(), "--checkpoint", "run.json"]

    def done():
        jobs = json.loads(Path("run.json").read_text())["jobs"] if Path("run.json").exists() else {}
        return sum(job["done"] for job in jobs.values())

    with subprocess.Popen([*command, "--workers", "1"]) as process:
        while done() < 1000 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert 1000 <= done() < 200_000_000
    assert cli.json(f"{line} --checkpoint run.json")["rows"] == cli.json(line)["rows"]
