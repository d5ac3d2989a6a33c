"""Scratch files go with their process, and nothing else goes with them."""

import contextlib
import os
import platform
import signal
import subprocess
import sys
import tempfile

import pytest

from simfarkle import farkle
from simfarkle.core.inputs.files import replacing
from simfarkle.core.inputs.scratch import scratch_in
from simfarkle.publish.helpers import Helpers

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
WRITER = """
import pathlib, signal, sys
from simfarkle.core.inputs.scratch import scratch_in
if sys.platform != "win32":
    signal.signal(signal.SIGHUP, signal.Handlers[sys.argv[2]])
with scratch_in(pathlib.Path(sys.argv[1])) as file, scratch_in(file.parent) as folder:
    file.write_text("half")
    (folder / "inner").mkdir(parents=True)
    print(flush=True)
    sys.stdin.read()
"""


@contextlib.contextmanager
def writer(folder, on_hangup="SIG_DFL"):
    command, pipe = [sys.executable, "-c", WRITER, folder, on_hangup], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as process:
        process.stdout.readline()
        assert len(list(folder.glob(".simfarkle-*"))) == 2
        yield process


def write(path):
    with replacing(path) as scratch:
        scratch.touch()


@POSIX
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_ends_the_process_and_leaves_nothing(tmp_path, name):
    with writer(tmp_path) as process:
        process.send_signal(signal.Signals[name])
        assert process.wait() == -signal.Signals[name]
    assert os.listdir(tmp_path) == []


@POSIX
def test_nohup_still_works(tmp_path):
    with writer(tmp_path, "SIG_IGN") as process:
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 0


def test_a_program_keeps_its_own_handlers(tmp_path):
    for handler in (signal.SIG_DFL, signal.default_int_handler):
        earlier = signal.signal(signal.SIGTERM, handler)
        write(tmp_path / "file")
        assert signal.signal(signal.SIGTERM, earlier) == handler


def test_a_later_run_clears_what_a_dead_process_left_and_only_that(tmp_path):
    mine = {".notes.part", f".{'a' * 32}.part", "film.part", "file"}
    with writer(tmp_path) as process:
        for name in mine:
            (tmp_path / name).touch()
        for path in tmp_path.iterdir():
            os.utime(path, (0, 0))
        write(tmp_path / "file")
        assert len(os.listdir(tmp_path)) == len(mine) + 2
        process.kill()
    farkle.replay(["random", "random"], farkle.Rules(target=500), record=tmp_path / "file")
    assert set(os.listdir(tmp_path)) == mine


def test_another_machines_file_stays_while_it_may_be_in_use(tmp_path, monkeypatch):
    with scratch_in(tmp_path) as theirs:
        theirs.touch()
        monkeypatch.setattr(platform, "node", lambda: "another machine")
        write(tmp_path / "file")
        assert theirs.exists()
        os.utime(theirs, (0, 0))
        write(tmp_path / "file")
        assert not theirs.exists()


def test_clearing_the_cache_and_ending_a_site_clear_up_too(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    for name, clear in (("cache", lambda: cli("cache clear")), ("temp", Helpers({}).close)):
        (tmp_path / name).mkdir()
        with writer(tmp_path / name) as process:
            process.kill()
        clear()
        assert os.listdir(tmp_path / name) == []
