import subprocess

import pytest

from simfarkle import golf, trash, yahtzee
from simfarkle.core.run import cache
from simfarkle.publish import head_start

RULES = yahtzee.Rules(boxes="chance"), trash.Rules(), golf.Rules(players=2)


@pytest.fixture
def started(monkeypatch, tmp_path):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path))
    monkeypatch.setattr(head_start, "resolve_workers", lambda _: 2)
    processes, start = [], subprocess.Popen

    def watched(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", watched)
    return processes


@pytest.mark.slow
def test_it_fills_the_cache(started):
    with head_start.head_start(*RULES):
        assert started[0].wait() == 0
    assert cache.entries()


def test_it_never_outlives_the_run(started):
    with pytest.raises(KeyboardInterrupt), head_start.head_start(*RULES):
        raise KeyboardInterrupt
    assert started[0].poll() is not None
