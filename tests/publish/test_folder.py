import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from simfarkle import SimfarkleError
from simfarkle.publish.folder import LEDGER, check_folder, write_site

FIRST = {"index.html": b"first", "same.css": b"same", "gone.csv": b"gone"}
SECOND = {"index.html": b"second", "same.css": b"same", "new.svg": b"new"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != LEDGER}


@pytest.fixture
def site(tmp_path):
    folder = check_folder(tmp_path / "blog" / "site", FIRST)
    assert not list(tmp_path.iterdir())
    write_site(folder, FIRST)
    return folder


def test_replaces_and_removes_its_own_files_only(site):
    (site / "notes.txt").write_bytes(b"mine")
    write_site(site, SECOND)
    assert contents(site) == SECOND | {"notes.txt": b"mine"}


def test_a_deleted_file_comes_back(site):
    (site / "same.css").unlink()
    write_site(site, FIRST)
    assert contents(site) == FIRST


@pytest.mark.parametrize(
    ("name", "why"), [("index.html", "edited since"), ("new.svg", "not written by publish")]
)
def test_refuses_to_overwrite_the_users_file(site, name, why):
    (site / name).write_bytes(b"mine")
    for attempt in (check_folder, write_site):
        with pytest.raises(SimfarkleError, match=f"{name} .{why}"):
            attempt(site, SECOND)
    assert contents(site) == FIRST | {name: b"mine"}


def test_an_edited_file_that_is_no_longer_needed_stays_the_users(site):
    (site / "gone.csv").write_bytes(b"mine")
    write_site(site, SECOND)
    assert contents(site) == SECOND | {"gone.csv": b"mine"}
    with pytest.raises(SimfarkleError, match=r"gone\.csv"):
        write_site(site, FIRST)


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
@pytest.mark.parametrize("target", ["copy.html", "nowhere"])
def test_a_link_is_the_users_even_to_the_same_bytes(site, target):
    (site / "index.html").rename(site / "copy.html")
    (site / "index.html").symlink_to(target)
    with pytest.raises(SimfarkleError, match=r"index\.html"):
        write_site(site, SECOND)
    assert (site / "index.html").is_symlink()


def test_a_folder_in_a_files_place_is_refused(site):
    (site / "new.svg").mkdir()
    with pytest.raises(SimfarkleError, match=r"new\.svg"):
        check_folder(site, SECOND)


@pytest.mark.parametrize("text", ["", "[]", '{"format": "other", "files": {}}', "\xff{"])
def test_a_damaged_ledger_is_refused_and_kept(site, text):
    (site / LEDGER).write_text(text, "latin-1")
    with pytest.raises(SimfarkleError, match="damaged"):
        write_site(site, SECOND)
    assert (site / LEDGER).read_text("latin-1") == text


def test_a_ledger_cannot_reach_outside_its_folder(site):
    outside = site.parent / "outside.csv"
    outside.write_bytes(FIRST["gone.csv"])
    ledger = json.loads((site / LEDGER).read_text())
    ledger["files"]["../outside.csv"] = ledger["files"]["gone.csv"]
    (site / LEDGER).write_text(json.dumps(ledger))
    with pytest.raises(SimfarkleError, match="damaged"):
        write_site(site, SECOND)
    assert outside.exists()


@pytest.mark.parametrize("name", ["", "a\0b", "file", "file/below", "x" * 5000, 7])
def test_what_cannot_be_a_folder_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    with pytest.raises(SimfarkleError):
        check_folder(name, FIRST)


def on_call(monkeypatch, owner, name, number, action):
    original, calls = getattr(owner, name), []

    def counted(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            action()
        return original(*arguments)

    monkeypatch.setattr(owner, name, counted)


def fill_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("owner", "name", "number"),
    [(os, "replace", n) for n in range(1, 5)] + [(Path, "write_bytes", n) for n in range(1, 7)],
)
def test_a_failure_at_any_step_leaves_the_earlier_site(site, monkeypatch, owner, name, number):
    ledger = (site / LEDGER).read_bytes()
    on_call(monkeypatch, owner, name, number, fill_disk)
    with pytest.raises(SimfarkleError, match="No space left"):
        write_site(site, SECOND)
    assert contents(site) == FIRST
    assert (site / LEDGER).read_bytes() == ledger


def test_ctrl_c_waits_until_the_files_have_moved(site, monkeypatch):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    on_call(monkeypatch, os, "replace", 3, lambda: signal.raise_signal(signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            write_site(site, SECOND)
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert contents(site) == SECOND


def test_the_next_run_mends_a_site_whose_writer_was_killed(site):
    script = f"""
import os, pathlib, sys
from simfarkle.publish.folder import write_site
replace = os.replace
os.replace = lambda old, new: os._exit(9) if new.name == "new.svg" else replace(old, new)
write_site(pathlib.Path(sys.argv[1]), {SECOND})
"""
    assert subprocess.run([sys.executable, "-c", script, site]).returncode == 9
    assert ((site / "index.html").read_bytes(), (site / "new.svg").exists()) == (b"second", False)
    write_site(site, FIRST)
    assert contents(site) == FIRST
