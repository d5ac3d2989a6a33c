import builtins
import os

import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.core.inputs import files
from simfarkle.farkle.policies.base import read_thresholds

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
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)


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


def test_a_file_that_a_spreadsheet_holds_is_refused_before_the_work(cli, monkeypatch):
    def held(path, mode="r", *more, **options):
        if os.fspath(path) == "games.csv" and mode != "rb":
            raise PermissionError(13, "Permission denied")
        return plain_open(path, mode, *more, **options)

    plain_open = open
    plain_open("games.csv", "w").close()
    monkeypatch.setattr(builtins, "open", held)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    assert "close it" in cli.error("farkle games random random --games 1e12 --output games.csv")


def table(folder, header, fourth):
    rows = [header, "1,300", "2,300", "3,400", fourth, "5,3000", "6,never"]
    (folder / "table.csv").write_text("\n".join(rows))
    return read_thresholds(folder / "table.csv")


@pytest.mark.parametrize(
    ("header", "fourth", "cause"),
    [
        ("dice,bank_at,press_from", "4,1,050", "line 5: 1,050 could be one number"),
        ("dice,bank_at,press_from", "4,1,500,", "1,500 could be"),
        ("dice,bank_at,press_from", "4,3,100", "3,100 could be"),
        ("dice,bank_at,press_from,notes", "4,900,1,200", "1,200 could be"),
        ("dice,bank_at,notes", "4,10,000", "10,000 could be"),
        ("dice,bank_at,,", "4,1,500,", "1,500 could be"),
        ("dice,bank_at,press_form", "4,900,500", "'press_form'. Did you mean 'press_from'"),
        ("dice,bank_at,Press at", "4,900,500", "Did you mean 'press_from'"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, header, fourth, cause):
    with pytest.raises(SimfarkleError, match=f"table.csv.*{cause}"):
        table(tmp_path, header, fourth)


@pytest.mark.parametrize(
    ("fourth", "read"),
    [('4,"1,050",500', (1050, 500)), ("4,50,500", (50, 500)), ("4,1,500", (1, 500))],
)
def test_a_clear_table_is_read(tmp_path, fourth, read):
    bank_at, press_from = table(tmp_path, "Dice,BankAt,Press from", fourth)
    assert (bank_at[3], press_from[3]) == read


def test_short_rows_under_a_wide_header_hold_only_their_cells_and_ours(tmp_path):
    own = ",".join(f"note{number}" for number in range(2000))
    (path := tmp_path / "wide.csv").write_text(f"dice,bank_at,{own},press_from\n1,300,mine\n")
    columns = dict.fromkeys(("dice", "bank_at", "press_from"), ())
    assert files.read_csv(path, "table", columns, ["dice"], ()) == [
        (2, {"dice": "1", "bank_at": "300", "press_from": "", "note0": "mine"})
    ]
