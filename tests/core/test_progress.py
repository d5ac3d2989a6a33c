import io
import time

import pytest

from simfarkle.core import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def shown(self):
        """The lines that are left, once each return has let later text cover earlier."""
        lines = []
        for line in self.getvalue().split("\n"):
            left = ""
            for text in line.split("\r"):
                left = text + left[len(text) :]
            lines.append(left.rstrip())
        return lines

    def wait_for(self, text):
        deadline = time.monotonic() + 30
        while text not in self.shown()[-1]:
            assert time.monotonic() < deadline
            time.sleep(0.001)


def watch(monkeypatch, stream):
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(progress, "_line", progress._Line())
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    return stream


def test_a_wait_is_counted_and_wiped_even_if_it_fails(monkeypatch):
    terminal = watch(monkeypatch, Terminal())
    with pytest.raises(KeyError), progress.waiting("Compiling"):
        terminal.wait_for("Compiling: ")
        raise KeyError
    assert terminal.shown() == [""]


def test_a_bar_a_wait_and_a_notice_leave_only_the_notice(monkeypatch):
    terminal = watch(monkeypatch, Terminal())
    with progress.progress("Solving", 4) as advance:
        advance(1)
        assert terminal.shown()[0].startswith("Solving [######---")
        with progress.waiting("Compiling"):
            terminal.wait_for("Compiling")
            assert terminal.shown()[0].endswith(" s")
            progress.notice("Hello.")
    assert terminal.shown() == ["Hello.", ""]


def test_waits_add_up_and_are_no_part_of_a_bars_pace(monkeypatch):
    terminal, now = watch(monkeypatch, Terminal()), [0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0] + time.perf_counter() / 1000)
    with progress.progress("Solving", 4) as advance:
        with progress.waiting("Compiling"):
            now[0] += 7
        now[0] += 2
        with progress.waiting("Compiling"):
            while not terminal.shown()[0]:
                time.sleep(0.001)
            assert terminal.shown() == ["Compiling: 7 s"]
        advance(1)
        assert terminal.shown()[0].endswith("25%, 6 s left")


def test_a_pipe_gets_nothing(monkeypatch):
    pipe = watch(monkeypatch, io.StringIO())
    with progress.progress("Solving", 1) as advance, progress.waiting("Compiling"):
        advance(1)
        progress.notice("Hello.")
    assert not pipe.getvalue()
