import csv
import io
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pytest import approx

from simfarkle import farkle


@pytest.mark.parametrize(
    ("line", "headline", "keys"),
    [
        ("score 1 1 5", "points", "keep points dice_left"),
        ("odds", "", "dice farkle hot_dice mean_points"),
        ("thresholds --unopened", "expected long_run", "dice bank_at press_from"),
        (
            "compare --turns 1k",
            "differences seed seconds",
            "policy exact_mean mean se sd farkle_rate",
        ),
        ("advise 115 --turn-total 1,000", "objective", "keep action value loss farkle at_stake"),
        ("press --dice 3 --turn-total 700", "objective", "action value loss farkle at_stake"),
    ],
)
def test_every_verb_in_every_format(cli, line, headline, keys):
    printed = cli.json(f"farkle {line} --set opening=750")
    assert set(headline.split()) <= set(printed)
    assert printed["rules"] == farkle.Rules(opening=750).to_dict()
    assert list(printed["rows"][0]) == keys.split()
    assert cli(f"farkle {line} --format csv").splitlines()[0].split(",") == keys.split()
    assert "rules: miami" in cli(f"farkle {line}")
    assert "| ---" in cli(f"farkle {line} --format markdown")


def test_written_files_read_back(cli):
    Path("t.csv").write_text(cli("farkle thresholds --rules zilch --format csv"))
    Path("r.toml").write_text(cli("farkle rules --rules zilch --format toml"))
    (row,) = cli.json("farkle compare table:t.csv --rules r.toml --turns 10")["rows"]
    assert row["exact_mean"] == approx(623.017489, abs=1e-6)


def test_set_takes_lists_and_multiples(cli):
    line = "farkle score 222244 --set three_of_a_kind=1000,250,300,400,500,600"
    assert cli.json(f"{line} --set four-of-a-kind=x3")["points"] == 750


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("thresholds --plot c.png", b"\x89PNG"),
        ("odds --plot c.pdf", b"%PDF"),
        ("compare --turns 1k --plot c.SVG", b"<?xml"),
    ],
)
def test_charts_are_saved(cli, line, start):
    cli(f"farkle {line}")
    (chart,) = Path().iterdir()
    assert chart.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("score 117", "1 to 6"),
        ("score -2", "-2"),
        ("scor 1", "Did you mean"),
        ("odds --rules maimi", "Did you mean 'miami'"),
        ("odds --set opening", "key=value"),
        ("odds --format toml", "Unknown format"),
        ("compare --turns 0", "turns must be from 1"),
        ("compare --workers 0", "workers"),
        ("compare --seed -1", "seed"),
        ("compare --turns 1e12 --plot nowhere/c.png", "no folder"),
        ("compare --turns 1e12 --plot c.gif", ".png"),
        ("press --dice 3", "--turn-total"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cause in cli.error(f"farkle {line}")


@pytest.mark.parametrize("name", ["<script>", "=1+1", "$x_1$", "$\\bad{$", "[red]a|b\x1b[2J"])
def test_a_users_text_stays_text(name):
    from simfarkle.core.report import charts, table

    policy = farkle.BankAt(300)
    policy.name = name
    result = farkle.compare([policy], farkle.Rules(name=name), turns=10)
    shown = name.replace("\x1b", "\\x1b")
    assert shown in str(result)
    assert "<script>" not in result._repr_html_() + table.as_markdown(result)
    assert list(csv.reader(io.StringIO(table.as_csv(result))))[1][0] == shown.replace("=", "'=")
    figure = charts.figure_of(result)
    figure.draw_without_rendering()
    assert figure.axes[0].get_yticklabels()[0].get_text() == shown.replace("$", "\\$")


def test_quick_commands_import_nothing_heavy():
    program = (
        "import sys; from simfarkle.cli.app import run;"
        "run(['farkle', 'advise', '115234', '--rules', 'zilch']);"
        "assert not {'numba', 'pandas', 'matplotlib'} & set(sys.modules)"
    )
    assert b"Keep" in subprocess.check_output([sys.executable, "-c", program])


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_long_run(tmp_path):
    (tmp_path / "p.py").write_text(
        "from simfarkle import farkle\nprint('loaded', flush=True)\nMine = farkle.BankAt(300)\n"
    )
    line = f"-m simfarkle farkle compare {tmp_path}/p.py:Mine --turns 1e12"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stdout.readline()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, b"Interrupted.\n")
