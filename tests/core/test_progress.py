import io
import re
import time

import pytest

from simfarkle.core import progress

ERASE_LINE, SHOW_CURSOR = "\x1b[2K", "\x1b[?25h"


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def wait_for(self, pattern):
        deadline = time.monotonic() + 30
        while not re.search(pattern, self.getvalue()):
            assert time.monotonic() < deadline
            time.sleep(0.001)

    def last_drawn(self):
        return self.getvalue().rpartition(ERASE_LINE)[2]


def watch(monkeypatch, stream):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", stream)
    return stream


def test_a_wait_is_shown_and_wiped_even_if_it_fails(monkeypatch):
    terminal = watch(monkeypatch, Terminal())
    with pytest.raises(KeyError), progress.waiting("Compiling"):
        terminal.wait_for("Compiling")
        raise KeyError
    assert "Compiling" not in terminal.last_drawn()
    assert SHOW_CURSOR in terminal.getvalue()


def test_a_bar_a_wait_and_a_notice_keep_their_text(monkeypatch):
    terminal = watch(monkeypatch, Terminal())
    with progress.progress("Solving [red]", 4, delay=0) as advance:
        advance(1)
        terminal.wait_for(r"Solving \[red\].*25%")
        with progress.waiting("Compiling"):
            terminal.wait_for("Compiling")
            progress.notice("Hello [bold].")
    assert "Hello [bold].\n" in terminal.getvalue()
    assert "Solving" not in terminal.last_drawn()


def test_quick_work_draws_nothing(monkeypatch):
    terminal = watch(monkeypatch, Terminal())
    with progress.progress("Solving", 1, delay=60) as advance:
        advance(1)
    assert not terminal.getvalue()


def test_a_pipe_gets_nothing(monkeypatch):
    pipe = watch(monkeypatch, io.StringIO())
    with progress.progress("Solving", 1, delay=0) as advance, progress.waiting("Compiling"):
        advance(1)
        progress.notice("Hello.")
    assert not pipe.getvalue()
