import contextlib
import functools
import subprocess
import sys
import time

import matplotlib
import pytest

from simfarkle import farkle, yahtzee
from simfarkle.publish import helpers, pages, parts
from simfarkle.publish.helpers import Helpers
from simfarkle.publish.site import publish_pages
from tests.publish.test_site import contents, light_page

ENDLESS = functools.partial(time.sleep, 600)


def yahtzee_odds():
    page = pages.yahtzee_page(yahtzee.Rules(boxes="ones,twos"), "a4")
    odds = [chart for chart in page.charts if chart.exhibit.slug == "odds"]
    return pages.Page(page.rules, page.summary, odds)


@pytest.fixture
def started(monkeypatch, tmp_path):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(helpers, "resolve_workers", lambda _: 2)
    processes, start = [], subprocess.Popen

    def watched(command, **options):
        process = start(command, **options)
        processes.extend([process] * (helpers.__name__ in command))
        return process

    monkeypatch.setattr(subprocess, "Popen", watched)
    return processes


def test_a_helper_draws_a_page_as_this_process_would(started, tmp_path, monkeypatch):
    def published(name):
        monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / f"{name}-cache"))
        with matplotlib.rc_context({"font.size": 12, "axes.facecolor": "wheat"}):
            publish_pages(tmp_path / name, [light_page(farkle.Rules(), "odds"), yahtzee_odds()])
        return contents(tmp_path / name)

    made, make = [], parts.Part.make
    monkeypatch.setattr(parts.Part, "make", lambda *both: made.append(both[0].stem) or make(*both))
    helped = published("helped")
    assert made == ["farkle-odds"]
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert published("alone") == helped
    assert made[1:] == ["farkle-odds", "yahtzee-odds"]


def test_no_more_run_than_there_are_cores_and_none_outlives_the_run(started):
    with contextlib.closing(Helpers(dict.fromkeys("abcd", ENDLESS))) as running:
        while len(started) < 2:
            time.sleep(0.01)
        assert [running.take_back(name) for name in "abc"] == [False, False, True]
    assert [process.poll() is None for process in started] == [False, False]


def test_none_starts_if_its_work_would_be_lost(started, tmp_path):
    (tmp_path / "cache").touch()
    with contextlib.closing(Helpers({"a": ENDLESS})) as running:
        running.wait_for("a")
    assert started == []
