import json
import os
import re
import shlex

import pytest
from hypothesis import HealthCheck, settings

from simfarkle.cli.app import run
from simfarkle.farkle.policies import card_plan

pytest.register_assert_rewrite("tests.publish")
os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

LONGEST = [
    r"maxi-yatzy",
    r"test_facebook_agrees_with_busche",
    r"test_reference_chances\[miami",
    r"test_tuning_learns",
    r"test_every_word_is_printed_and_fits\[(rules3|keys2|yatzy|official|free-joker)",
    r"test_the_first_zeros_are_those_of_best_play\[(yatzy|official|free-joker)",
    r"test_no_first_roll_is_played_far_from_advice.*(free-joker|yacht)",
    r"test_the_short_\w+\[whole (yatzy|official|free-joker|yacht)",
    r"test_every_option_agrees_with_the_peer\[(yatzy|free-joker)",
    r"Chaser random --exact --set target=1[25]00",
    r"read_through_a_copy\[<lambda>",
    r"agree_with_plain_value_iteration\[11-True",
    r"confessions_are_right\[(playmonster|busche)",
    r"test_a_shorter_game_stands_in_for_one_too_large",
    r"as_near_the_exact_chances_as_it_says\[[23]",
    r"under_all_the_keys_at_once\[8",
    r"beat_expected_under_house_rules\[(six|four|two who|values|a peek)",
    r"test_every_verb_under_each_preset\[eight-card",
    r"test_farkle_alone_and_for_two\[([3-9]|1\d)",
    r"test_farkle_at_a_table\[[458]",
    r"test_yahtzee\[([3-9]|1[23])",
]
"""What CI has no time for: the largest solves, and further cases of tests that it runs."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow") and re.search("|".join(LONGEST), item.name):
            item.add_marker("longest")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Each run solves its tables afresh, once for all its workers, and not in the user's cache."""
    folder = tmp_path_factory.getbasetemp()
    shared = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    os.environ["SIMFARKLE_CACHE"] = str(shared / "cache")


@pytest.fixture(scope="session", autouse=True)
def _rough_cards():
    """The Farkle card is fitted on an eighth of its positions; its strength is a benchmark."""
    card_plan.STATES //= 8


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
