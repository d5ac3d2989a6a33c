"""The shells of Windows hand `*.txt` over as it is."""

import shutil
from pathlib import Path

from tests.records import FARKLE


def test_records_are_found_by_a_pattern(cli):
    folder = Path("$games [1]")
    folder.mkdir()
    for name in ("b.txt", "a.txt"):
        shutil.copy(FARKLE, folder / name)
    named = cli(f"farkle review '{folder}/a.txt' '{folder}/b.txt' --by points")
    for pattern in ("*.txt", "?.txt"):
        assert cli(f"farkle review '{folder}/{pattern}' --by points") == named


def test_rule_files_to_sweep_are_found_by_a_pattern(cli):
    for target in (1000, 2000):
        Path(f"to{target}.toml").write_text(f"target = {target}")
    assert len(cli.json("farkle sweep rules *.toml --by points")["rows"]) == 2


def test_a_pattern_that_finds_nothing_says_so(cli):
    assert "No file matches *.txt" in cli.error("yahtzee review *.txt")


def test_cards_are_no_patterns(cli):
    before = cli("golf score '**2345' --set jokers=2")
    Path("12345").touch()
    assert cli("golf score '**2345' --set jokers=2") == before
