import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from simfarkle import farkle
from simfarkle.core.printing.marks import copyable
from simfarkle.core.printing.result import card_command
from simfarkle.core.report.phrases import command_line

NAMES = ["Mum's rules", "a & b | c > d ^ (e)", "$HOME `id` %PATH% !!", 'a "b" “c”', "'a'", "a\\"]
NAMES += ["Zoë 🎲", "a\nb\u202e", "\\u0041"]


def test_only_words_that_need_them_get_quotes():
    words = ["--set", "values=-1,2", "--set", "name=Mum's rules"]
    assert command_line(words) == """--set values=-1,2 --set "name=Mum's rules\""""


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_text_in_every_shell(cli, name):
    command = card_command(farkle.Rules(name=name), "a4", "pdf")
    quoted = re.fullmatch(r'[a-z -]+ "([^"$`%!“”„\n]+)" --output farkle.pdf', command)[1]
    assert not re.search(r"\\(?!u)", quoted)
    assert cli.json(f"farkle rules --set {shlex.quote(quoted)}")["rules"]["name"] == name
    if shutil.which("sh"):
        echoed = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {command}"])
        assert quoted in echoed.decode().splitlines()


@pytest.mark.parametrize("die", ['Ca$h 100% "die" `a` \\u0041!', "骰子 🎲 น้ำ نرد"])
def test_the_command_on_a_card_makes_that_card(cli, die):
    catalogue = Path("$my dice", "100%.csv")
    catalogue.parent.mkdir()
    cell = die.replace('"', '""')
    catalogue.write_text(f'name,w1,w2,w3,w4,w5,w6\n"{cell}",3,1,1,1,2,1', "utf-8")
    rules = farkle.Rules.load("kingdom-come", target=500, name=die)
    card = farkle.card(rules, loadout=f"6 {die}", catalogue=catalogue)
    printed = copyable(card.command)
    assert printed.isascii()
    line = printed.removeprefix("simfarkle ").removesuffix(" --output farkle.pdf")
    again = cli.json(line)
    assert (again["command"], again["sections"]) == (card.command, card.sections)


def test_a_path_that_only_seems_to_hold_an_escape_is_read_as_typed(cli):
    path = Path("home\\u1234\\dice.csv")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("name,w1,w2,w3,w4,w5,w6\nMine,3,1,1,1,2,1")
    assert "Mine" in cli(f"farkle dice --catalogue '{path}'")


@pytest.mark.parametrize("line", ["four_of_a_kind = 2", "streak_penalty = 500"])
def test_the_command_runs_for_a_rule_that_only_a_file_may_hold(cli, line):
    Path("old.toml").write_text(line)
    rules = farkle.Rules.load("old.toml")
    options = shlex.join(shlex.split(card_command(rules, "a4", "pdf"))[3:-2])
    again = cli.json(f"farkle rules {options}")["rules"]
    assert (again["name"], again["four_of_a_kind"]) == ("old", rules.four_of_a_kind)
