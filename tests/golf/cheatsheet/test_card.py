import re

import pytest

from simfarkle import golf
from simfarkle.golf.cheatsheet import card, card_sentences
from tests.golf.house_rules import FAMILIES, HOUSES
from tests.proofreading import HOSTILE_NAMES, proofread

ODD = {"values": range(-100, 100, 16), "flip_on_discard": "optional", "pair_of_twos": -200}


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {**ODD, "holes": 1, "players": 2, "name": HOSTILE_NAMES[1]},
        {**HOUSES["every further rule"].to_dict(), "flip_on_discard": "must", "holes": 1},
        {"extends": "four-card", "holes": 1},
        {**FAMILIES["lines and a knock"].to_dict(), "flip_on_discard": "must", "holes": 1},
    ],
)
def test_every_word_is_printed_and_fits(keys):
    rules = golf.Rules(**keys)
    printed = card(rules)
    assert min(proofread(printed, paper) for paper in ("a4", "letter")) >= 9
    advice = " ".join(row.advice for row in printed.rows)
    assert all(line in advice for lines in card_sentences(rules).values() for line in lines)


@pytest.mark.slow
def test_the_cost_is_that_of_a_tournament(cli):
    cost = cli.json("golf card")
    played = f"golf tournament card strong strong --games {cost['games']} --seed {cost['seed']}"
    assert cli.json(played)["rows"][0]["win_share"] == cost["win_share"]


@pytest.mark.slow
def test_a_family_can_read_it(cli):
    printed = cli("golf card")
    assert len(set(re.findall(r"face-down card as (\d+)", printed))) == 1
    assert "For example" in printed and "Against two ordinary players" in printed
    assert not re.search(r"\b(seed|strong|par|500 turns|lowest number)\b", printed)
