import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from simfarkle.core.inputs import limits
from simfarkle.core.run import cache


@pytest.fixture
def builds(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / "tables"))
    return []


def fetch(builds, size=100):
    def build():
        builds.append(size)
        return {"odd": np.arange(3, dtype=np.int8), "values": np.arange(size) / 2}

    arrays = cache.cached("toy", {"size": size}, f"size {size}", build)
    assert np.array_equal(arrays["values"], np.arange(size) / 2)
    assert arrays["odd"].tolist() == [0, 1, 2]


def test_a_table_is_built_once(builds):
    for size in (100, 100, 5, 100):
        fetch(builds, size)
    assert builds == [100, 5]


def test_no_damage_gives_a_wrong_table(builds):
    fetch(builds)
    path = cache.entries()[0].path
    whole = path.read_bytes()
    for place in range(0, len(whole), 13):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :],
        ):
            path.write_bytes(damaged)
            fetch(builds)


def test_programs_that_need_a_table_at_once_build_it_once(builds):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: fetch(builds, 100_000), range(8)))
    assert builds == [100_000]
    assert len([path for path in cache.cache_folder().iterdir() if path.is_file()]) == 1


def test_processes_that_write_and_read_at_once_all_get_the_right_table(builds):
    program = (
        "from tests.core.run.test_cache import cache, fetch\n"
        "for _ in range(30): fetch([], 200_000); cache.clear(); fetch([], 200_000)"
    )
    processes = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]


def test_the_least_recently_used_tables_make_room(builds, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", 20_000)
    for size in (1000, 1001, 1002):
        fetch(builds, size)
    assert len(cache.entries()) == 2
    assert "size 1002" in [entry.label for entry in cache.entries()]


def test_damage_to_the_shape_of_a_large_array_is_seen(builds):
    fetch(builds, 90_000)
    path = cache.entries()[0].path
    path.write_bytes(path.read_bytes().replace(b"(90000,)", b"(10000,)"))
    fetch(builds, 90_000)
    assert builds == [90_000, 90_000]


def test_a_draft_can_be_changed_and_saved_again(builds):
    slot = cache.Slot("draft", {}, "")
    slot.save({"step": np.array([1])})
    draft = slot.load()
    draft["step"] += 1
    slot.save(draft)
    assert slot.load()["step"].tolist() == [2]


def test_a_table_that_cannot_be_removed_holds_up_no_other(builds, monkeypatch, cli):
    monkeypatch.setattr(limits, "CACHE_BYTES", 22_000)
    fetch(builds, 1000)
    in_use, unlink = cache.entries()[0].path, Path.unlink
    os.utime(in_use, (0, 0))

    def refusing(path, **options):
        if path == in_use:
            raise PermissionError(13, "Access is denied", os.fspath(path))
        unlink(path, **options)

    with monkeypatch.context() as windows:
        windows.setattr(Path, "unlink", refusing)
        for size in (1001, 1002):
            fetch(builds, size)
        assert [entry.label for entry in cache.entries()] == ["size 1002", "size 1000"]
        assert "Tables left: 1" in cli.error("cache clear")
        assert [entry.label for entry in cache.entries()] == ["size 1000"]
    assert "removed: 1" in cli("cache clear")


def test_an_unwritable_cache_is_no_error(builds):
    cache.cache_folder().touch()
    fetch(builds)
    fetch(builds)
    assert builds == [100, 100]


def test_list_and_clear_leave_other_files_alone(builds, cli):
    fetch(builds)
    (cache.cache_folder() / "mine.table").touch()
    assert "size 100" in cli("cache list")
    assert "removed: 1" in cli("cache clear")
    assert cli.json("cache list")["rows"] == []
    assert (cache.cache_folder() / "mine.table").exists()
