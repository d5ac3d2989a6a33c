"""Output that cannot be written, and names that cannot be shown."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, and raw names")


def run(line, stdout):
    command = [sys.executable, "-m", "simfarkle", *line.split()]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("line", ["--version", "--help", "trash rules"])
def test_a_full_disk(line):
    with open("/dev/full", "w") as full:
        done = run(line, full)
    assert done.stderr == "Error: Cannot write the output: No space left on device.\n"
    assert done.returncode == 2


def test_a_reader_that_has_left_is_no_error_to_report():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        assert run("trash rules", pipe).stderr == ""


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_latin_1_file_names(cli, tmp_path, kind):
    name = os.fsdecode(b"caf\xe9")
    (tmp_path / f"{name}.toml").write_text("opening = 0")
    (tmp_path / f"{name}.csv").write_text("dice,bank_at\n1,1\n2,1\n3,1\n4,1\n5,1\n6,1")
    options = f"--rules {name}.toml --turns 100 --seed 1 --plot {name}.{kind}"
    assert r"table:caf\udce9.csv" in cli(f"farkle compare table:{name}.csv bank:300 {options}")
    assert (tmp_path / f"{name}.{kind}").stat().st_size > 1000


def test_help_gives_a_verbs_own_options_first(cli):
    own, shared = cli("golf tournament --help").split("Shared options:")
    assert "--games N" in own and "[default: 3,000]" in own and "--no-shuffle" in own
    assert "--seed" in shared and "--rules" in shared and "--seed" not in own


def test_an_unknown_verb_gets_a_suggestion(cli):
    assert "Did you mean 'advise'" in cli.error("farkle advice 115")
