import json
import os
import shlex

import pytest
from hypothesis import HealthCheck, settings

from simfarkle.cli.app import run
from simfarkle.farkle.policies import card_plan

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Tests solve their tables afresh, and never touch the user's cache."""
    os.environ["SIMFARKLE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def _rough_cards():
    """The Farkle card is fitted on an eighth of its positions; its strength is a benchmark."""
    card_plan.SCENES //= 8


class Cli:
    """The command line, run in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def _run(self, line, status):
        self._capsys.readouterr()
        actual = run(shlex.split(line))
        printed = self._capsys.readouterr()
        assert actual == status, printed.err
        return printed

    def __call__(self, line):
        printed = self._run(line, 0)
        assert printed.err == ""
        return printed.out

    def json(self, line):
        return json.loads(self(f"{line} --format json"))

    def error(self, line):
        printed = self._run(line, 2)
        assert printed.out == ""
        assert 1 <= len(printed.err.splitlines()) <= 2
        return printed.err


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs commands in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Cli(capsys)
