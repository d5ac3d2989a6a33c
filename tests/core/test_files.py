import os

import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.core import files

WESTERN = ["Zoë", "Müller’s", "Ÿ€", "£$%^&*()!!", "“×2” – 1½", "<meta charset=koi8-r> é", "a"]
SHAPES = ['name="{}"', "# {}\ntarget = 5000\n", "dice;bank_at\n" + "1;{}\n" * 40, "#{}"]
UNICODE = [
    *((mark, name) for mark in ("", "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be")),
    ("\ufeff", "utf-32-le"),
    ("\ufeff", "utf-32-be"),
]


@pytest.mark.parametrize(("mark", "encoding"), [*UNICODE, ("", "cp1252")])
def test_short_files_read_back_exactly(tmp_path, mark, encoding):
    words = WESTERN if encoding == "cp1252" else [*WESTERN, "Игра", "一日", "🎲", "Ã©"]
    for text in ["", "#", *(shape.replace("{}", word) for shape in SHAPES for word in words)]:
        (tmp_path / "file").write_bytes((mark + text).encode(encoding))
        assert files.read_text(tmp_path / "file", "file") == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0", b"a=\x81\x8d", b"\xff\xfea\0b"])
def test_other_bytes_are_refused(tmp_path, caplog, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(SimfarkleError, match="not text"):
        files.read_text(tmp_path / "file", "file")
    assert not caplog.records


def hold_files(monkeypatch, tries):
    """As Windows does while a scanner reads: each move succeeds only after so many tries."""
    replace, refused = os.replace, []

    def held(source, target):
        refused.append(target)
        if len(refused) % (tries + 1):
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(files, "_PAUSES", [0] * len(files._PAUSES))


def test_a_run_outlasts_a_hold_on_its_checkpoint(tmp_path, monkeypatch):
    expected = farkle.compare("bank:300", turns=100, seed=1).rows
    hold_files(monkeypatch, 3)
    farkle.compare("bank:300", turns=100, seed=1, checkpoint=tmp_path / "run")
    assert farkle.compare("bank:300", turns=100, checkpoint=tmp_path / "run").rows == expected


def test_a_file_held_for_good_is_left_as_it_was(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("old")
    hold_files(monkeypatch, 100)
    with pytest.raises(SimfarkleError, match="denied"), files.replacing(tmp_path / "file") as new:
        new.write_text("new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
