import re
import shlex
import shutil
import subprocess

import pytest

from simfarkle import farkle
from simfarkle.core.report.commands import command_line
from simfarkle.core.report.printing.result import card_command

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
