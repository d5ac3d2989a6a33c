import subprocess
import sys
from pathlib import Path

import pytest

from simfarkle import yahtzee

SMALL = "--set boxes=fives,sixes,yahtzee,chance --set upper_threshold=30"
RIVAL = "--filled 5s --upper 15 --score 15 --rival 'score=70; open=5s,6s; has-yahtzee'"


@pytest.mark.parametrize(
    ("line", "headline", "keys"),
    [
        ("score 2 2 3 3 3", "", "box points"),
        ("solve", "expected sd median bonus_rate", "box mean zero_rate"),
        (
            "advise 22333 --rolls-left 1",
            "objective",
            "action keep box value loss now later bonus_chance",
        ),
        (
            "advise 22333 --filled 5s --upper 15 --need 60",
            "objective",
            "action keep box value loss",
        ),
        (f"advise 22333 {RIVAL}", "objective method se", "action keep box value loss"),
        ("solve --open chance,sixes --upper 15", "expected method", "box mean zero_rate"),
        (
            f"solve {RIVAL} --rival 'score=80; open=5s,6s; has-yahtzee'",
            "expected win wins method se",
            "player score open expected win",
        ),
        ("odds 22333", "", "box probability mean_points keep mean_keep"),
        ("compare --games 1k", "differences seed seconds", "policy exact_mean mean se sd"),
        ("tournament optimal target:80 --games 1k", "seats seed", "policy win_share se"),
        (
            "replay optimal random --seed 1 --game 3",
            "seed scores scorecards",
            "round policy play rolls keeps box points upper_bonus yahtzee_bonus score",
        ),
    ],
)
def test_every_verb_in_every_format(cli, line, headline, keys):
    line = f"yahtzee {line} {SMALL}"
    printed = cli.json(line)
    assert set(headline.split()) <= set(printed)
    assert printed["rules"]["boxes"] == ["fives", "sixes", "yahtzee", "chance"]
    assert list(printed["rows"][0]) == keys.split()
    assert cli(f"{line} --format csv").splitlines()[0].split(",") == keys.split()
    assert "rules: basic" in cli(line)
    assert "| ---" in cli(f"{line} --format markdown")


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("solve", "Final score"),
        ("solve --chart boxes", "Mean points a game"),
        ("solve --chart zeros", "Round"),
        ("advise 22333", "Expected points lost"),
        (f"advise 22333 {RIVAL}", "Chance to win (%)"),
        (
            f"solve {RIVAL} --rival 'score=80; open=5s,6s; has-yahtzee'",
            "Chance to win (%), estimated",
        ),
        ("solve --open chance,yahtzee", "Score still to come"),
        ("solve --open chance,yahtzee --chart boxes", "Mean points to come"),
        ("solve --open chance,yahtzee --chart zeros", "Round"),
        ("odds", "Chance when played for"),
        ("compare optimal greedy --games 100", "95% intervals"),
    ],
)
def test_charts(cli, line, label):
    cli(f"yahtzee {line} {SMALL} --plot chart.svg")
    assert label in Path("chart.svg").read_text("utf-8")


@pytest.mark.parametrize("preset", yahtzee.Rules.PRESETS)
def test_rules_in_words(cli, preset):
    words = cli(f"yahtzee rules --rules {preset}")
    assert ("Two pairs" in words) == ("yatzy" in preset)
    assert ("must go in its own upper box" in words) == (preset == "official")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("rolls=1", "Roll five dice, with no reroll, and"),
        ("rolls=2", "reroll any of them once,"),
        ("rolls=5", "up to four times"),
        ("three_of_a_kind=matching", "Three alike: their sum"),
        ("four_of_a_kind=40", "Four alike: 40"),
        ("straights=fixed", "2-6: 40"),
        ("five_alike_full_house=yes", "or five alike: 25"),
        ("boxes=two-pairs", "Two different pairs"),
    ],
)
def test_house_rules_in_words(cli, setting, words):
    assert words in " ".join(
        row["text"] for row in cli.json(f"yahtzee rules --set {setting}")["rows"]
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("score 1234", "Give 5 dice"),
        ("advise 12345 --open chanse", "Did you mean 'chance'"),
        ("advise 12345 --filled sixes --upper 7", "impossible"),
        ("odds --rolls-left 1", "needs dice"),
        ("advise 12345 --rolls-left 2 --set rolls=2", "(with rolls=2) must be from 0 to 1"),
        ("odds 12345 --rolls-left 1 --set rolls=1", "(with rolls=1)"),
        (
            "solve --open chance --score 200 --rival score=200 --chart zeros --plot c.png",
            "Leave out --chart",
        ),
        ("solve --open chance --score 200 --rival score=2000", "Rival 1: A score of 2,000"),
        ("solve --chart pie --plot c.png", "Choose from"),
        ("compare optimum", "Did you mean 'optimal'"),
        ("compare target:250 --checkpoint nowhere/run", "no folder"),
        ("compare target", "needs a value, as in target:250"),
        ("compare target:1,000", "thousands comma"),
        ("tournament optimal", "2 to 8"),
        ("tournament" + " random" * 9, "2 to 8"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli.error(f"yahtzee {line}")


def test_warm_advice_needs_no_compiler():
    yahtzee.advise("22333")
    code = "import sys; from simfarkle import yahtzee; yahtzee.advise('22333', rolls_left=2); "
    code += "sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
