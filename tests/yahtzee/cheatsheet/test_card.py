import pytest

from simfarkle import yahtzee
from simfarkle.yahtzee.cheatsheet import card
from simfarkle.yahtzee.policies.card_fitting import card_plan
from tests.proofreading import HOSTILE_NAMES, proofread


@pytest.mark.parametrize(
    "rules",
    [
        yahtzee.Rules.load(boxes=["ones", "twos", "threes"], upper_threshold=18),
        yahtzee.Rules.load(boxes=["chance"], name=HOSTILE_NAMES[0]),
        yahtzee.Rules.load(boxes="pair,full-house", rolls=1, five_alike_full_house=True),
        pytest.param(yahtzee.Rules.load("yatzy", rolls=5, joker="forced"), marks=pytest.mark.slow),
        *(pytest.param(preset, marks=pytest.mark.slow) for preset in yahtzee.Rules.PRESETS),
    ],
)
def test_every_word_is_printed_and_fits(rules):
    printed = card(rules)
    assert min(proofread(printed, paper) for paper in ("a4", "letter")) >= 7
    plan, advice = card_plan(printed.rules, False), " ".join(row.advice for row in printed.rows)
    assert all(line.text() in advice for line in plan.lines)
    mean, best = yahtzee.evaluate("card", rules).expected, yahtzee.solve(rules).expected
    assert (printed.mean, printed.best_mean) == pytest.approx((mean, best))
    assert f"averages {mean:.1f} " in printed.verdict


def test_the_command(cli, tmp_path):
    assert cli.json("yahtzee card --set boxes=chance --output a.svg")["title"]
    assert (tmp_path / "a.svg").exists()
