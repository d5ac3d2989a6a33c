import pytest

from simfarkle import yahtzee
from simfarkle.yahtzee.printed.content import card_page
from simfarkle.yahtzee.printed.page import card
from tests.proofreading import HOSTILE_NAMES, proofread


@pytest.mark.parametrize(
    "rules",
    [
        yahtzee.Rules.load(boxes=["ones", "twos", "threes"], upper_threshold=18),
        yahtzee.Rules.load(boxes=["chance"], name=HOSTILE_NAMES[0]),
        *(pytest.param(preset, marks=pytest.mark.slow) for preset in yahtzee.Rules.PRESETS),
    ],
)
def test_every_word_is_printed_and_fits(rules):
    printed = card(rules)
    assert min(proofread(printed, paper) for paper in ("a4", "letter")) >= 7
    words, advice = card_page(rules), " ".join(row.advice for row in printed.rows)
    for section in words.sections:
        for sentence in (section.intro, *section.notes, *(line.text for line in section.lines)):
            assert sentence in advice
    assert (printed.mean, printed.best_mean) == (words.mean, words.optimum)
    assert f"{words.mean:.1f} points" in printed.verdict


def test_the_command(cli, tmp_path):
    assert cli.json("yahtzee card --set boxes=chance --output a.svg")["title"]
    assert (tmp_path / "a.svg").exists()
