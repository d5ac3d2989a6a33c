"""No output replaces an input of its command, or another output."""

import os
import sys
from pathlib import Path

import pytest

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.publish import publish
from simfarkle.publish.folder import write_site
from tests.records import FARKLE

FILES = {
    "mine.csv": "dice,bank_at\n" + "".join(f"{dice},300\n" for dice in range(1, 7)),
    "dice.csv": "name,w1,w2,w3,w4,w5,w6\nMine,3,1,1,1,2,1",
    "mine.py": "import numbers_of_mine\nfrom simfarkle import farkle\nMine = farkle.BankAt(300)",
    "numbers_of_mine.py": "LIMIT = 300",
    "rules.csv": 'name = "Ours"',
    "ours.toml": 'extends = "base.svg"',
    "base.svg": 'name = "Ours"',
    "game.svg": FARKLE.read_text("utf-8"),
    "style.svg": "font.size: 9",
}
ENDLESS = "--games 1e12"


@pytest.fixture(autouse=True)
def _inputs_stay_whole(cli, tmp_path):
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    yield
    assert {name: (tmp_path / name).read_text("utf-8") for name in FILES} == FILES


@pytest.mark.parametrize(
    ("line", "what"),
    [
        (f"farkle games table:mine.csv random {ENDLESS} --output mine.csv", "threshold table"),
        ("farkle games random random --loadout a --catalogue dice.csv --output dice.csv", "catal"),
        ("farkle replay mine.py:Mine random --record mine.py", "policy file"),
        ("farkle replay random random --rules ours.toml --record ours.toml", "rule file"),
        ("yahtzee replay greedy --rules ours.toml --record base.svg", "rule file"),
        ("golf card --rules ours.toml --output base.svg", "rule file"),
        ("farkle review game.svg --plot game.svg", "record"),
        ("farkle odds --style style.svg --plot style.svg", "style"),
        ("farkle compare table:mine.csv --checkpoint mine.csv", "threshold table"),
        (f"trash tournament {ENDLESS} --plot new.png --checkpoint ./new.png", "chart"),
    ],
)
def test_a_command_is_refused(cli, line, what):
    assert f"it is also this command's {what}" in cli.error(line)
    assert set(os.listdir()) - {"__pycache__"} == set(FILES)


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
@pytest.mark.parametrize("other", ["~/mine.csv", "here/sub/../mine.csv", "soft.csv", "hard.csv"])
def test_however_the_file_is_named(cli, tmp_path, monkeypatch, other):
    monkeypatch.setenv("HOME", str(tmp_path))
    os.mkdir("sub")
    os.symlink(".", "here")
    os.symlink("mine.csv", "soft.csv")
    os.link("mine.csv", "hard.csv")
    for read, written in (("mine.csv", other), (other, "mine.csv")):
        line = f"farkle games table:{read} random {ENDLESS} --output {written}"
        assert "threshold table" in cli.error(line)


@pytest.mark.parametrize(
    "call",
    [
        lambda: farkle.games(["table:mine.csv", "random"], games=1e12, output="mine.csv"),
        lambda: yahtzee.games(["greedy", "random"], "rules.csv", games=1e12, output="rules.csv"),
        lambda: golf.games(["random", "random"], "rules.csv", games=1e12, output="rules.csv"),
        lambda: trash.games(rules="rules.csv", games=1e12, output="rules.csv"),
        lambda: farkle.replay(["mine.py:Mine", "random"], record="mine.py"),
        lambda: farkle.replay(["mine.py:Mine", "random"], record="numbers_of_mine.py"),
        lambda: yahtzee.replay(["greedy"], "ours.toml", record="base.svg"),
        lambda: farkle.card("ours.toml", output="base.svg"),
        lambda: yahtzee.card("ours.toml", output="base.svg"),
        lambda: golf.card("ours.toml", output="base.svg"),
    ],
)
def test_a_call_is_refused(call):
    with pytest.raises(SimfarkleError, match="it is also this command's"):
        call()


def test_a_later_call_may_write_what_an_earlier_read(cli):
    Path("spare.csv").write_text(FILES["mine.csv"])
    rules, how = farkle.Rules(target=500), {"games": 5, "seed": 1}
    farkle.games(["table:spare.csv", "random"], rules, **how)
    cli("farkle evaluate table:spare.csv")
    farkle.games(["random", "random"], rules, output="spare.csv", **how)
    assert Path("spare.csv").read_text().startswith("game,")


def test_a_site_does_not_rewrite_the_rules_that_it_is_made_from():
    write_site(Path("site"), {"golf-rules.toml": golf.Rules().to_toml().encode()})
    Path("short.toml").write_text('extends = "site/golf-rules.toml"\nholes = 3')
    with pytest.raises(SimfarkleError, match=r"golf-rules\.toml: it is also this command's rule"):
        publish("site", golf_rules="short.toml")
