"""Rivals as people type them, cards between turns, and the verdicts."""

import itertools
import random

import pytest
from pytest import approx

from simfarkle import SimfarkleError, yahtzee
from simfarkle.yahtzee.model.state import check_score, parse_scorecard
from tests.yahtzee import plain
from tests.yahtzee.test_house_rules import house
from tests.yahtzee.value.test_wins import SMALL, player

OWN = {"open": "large-straight,sixes", "upper": 48, "score": 180}
RIVAL = "score=210; open=chance,full-house; upper=55; has-yahtzee"


@pytest.mark.parametrize(
    "rivals",
    [
        RIVAL,
        (" Open = Full House, chance ;SCORE=210;;upper=55; has_yahtzee=yes; ",),
        {"score": 210, "open": ["chance", "full-house"], "upper": 55, "has_yahtzee": True},
        [{"score": "210", "filled": "upper,3k,4k,ss,ls,yz", "has-yahtzee": 1, "upper": None}],
    ],
)
def test_a_rival_in_any_form(rivals):
    found, expected = (yahtzee.solve("official", **OWN, rivals=each) for each in (rivals, [RIVAL]))
    assert found.to_dict() == expected.to_dict()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rivals": []}, "--score matters only against rivals"),
        ({"score": None}, "your own points so far as --score"),
        ({"need": 31}, "--need or --rival, not both"),
        ({"score": 47}, "47 is impossible with those boxes filled and an upper .* nearest is 53"),
        ({"score": 400}, "nearest is 243"),
        ({"score": 240, "rules": "official"}, "add --has-yahtzee"),
        ({"score": 60, "has_yahtzee": True}, "nearest is 103"),
        ({"open": None, "upper": None}, "No box is filled, so the score cannot be 180"),
        ({"rivals": [RIVAL] * 8}, "1 to 7 rivals, not 8"),
        ({"rivals": {RIVAL, "score=200"}}, "a set has none"),
        ({"rivals": [210]}, "Rival 1: Give text"),
        ({"rivals": "210"}, "Cannot read '210'"),
        ({"rivals": "score=210, open=chance"}, "semicolons"),
        ({"rivals": "scroe=210"}, "Did you mean 'score'"),
        ({"rivals": "score=210; score=200"}, "score is given twice"),
        ({"rivals": "open=chance"}, "Rival 1: Give their points"),
        ({"rivals": "score=-5"}, "score must be from 0"),
        ({"rivals": "score=0"}, "finished card. If boxes are still open, list them with open"),
        ({"rivals": "score=376"}, "nearest is 375"),
        ({"rivals": [RIVAL, "score=99; open=chanse"]}, "Rival 2: Unknown box"),
        ({"rivals": "score=99; open=sixes"}, "Rival 1: The bonus depends .* as upper"),
        ({"rivals": "score=99; open=sixes; upper=76"}, "Rival 1: An upper subtotal of 76"),
        ({"rivals": "score=99; open=yahtzee; has-yahtzee"}, "Rival 1: has-yahtzee says"),
        ({"rivals": "score=99; open=chance,3k,4k"}, "Rival 1 has 3 boxes open and you have 2"),
        ({"rivals": ["score=99; open=chance", RIVAL]}, "rival 2 moves sooner"),
        ({"rivals": "score=200"}, "(?s)Rival 1 is out of turn.*open=.*--need 21 "),
        ({"open": "large", "rivals": ["score=200", "score=99; open=chance"]}, "2 moves sooner"),
    ],
)
def test_a_bad_position_is_refused(changes, message):
    with pytest.raises(SimfarkleError, match=message):
        yahtzee.advise("23366", **{**OWN, "rivals": RIVAL, **changes})


@pytest.mark.parametrize("preset", yahtzee.Rules.PRESETS)
def test_no_score_from_play_is_refused(preset):
    rules, chooser = yahtzee.Rules.load(preset), random.Random(1)
    for left in [*range(len(rules.boxes))] * 10:
        sheet, score = player(rules, chooser, left)
        card = parse_scorecard(rules, sheet.open, None, sheet.upper, sheet.has_yahtzee, True)
        check_score(rules, card, score)
        with pytest.raises(SimfarkleError, match="impossible"):
            check_score(rules, card, sheet.upper - 1)


def test_the_scores_allowed_are_those_that_play_reaches():
    rules = yahtzee.Rules(boxes="twos,full-house,yahtzee,large", upper_threshold=6)
    reached = {(plain.Sheet(rules.boxes), 0)}
    for box in ("twos", "full-house", "yahtzee"):
        ends = itertools.product(reached, plain.ROLLS)
        fills = {(score, *plain.fill(rules, sheet, dice, box)) for (sheet, score), dice in ends}
        reached = {(sheet, score + points) for score, points, sheet in fills}
    card, allowed = parse_scorecard(rules, "large", None, None, False), set()
    for score in range(200):
        try:
            check_score(rules, card, score)
        except SimfarkleError:
            continue
        allowed.add(score)
    assert allowed == {score for _, score in reached}


@pytest.mark.parametrize("seed", range(6))
def test_a_card_between_turns(seed):
    rules = SMALL if seed < 2 else house(seed)
    sheet, _ = player(rules, random.Random(seed), min(2, len(rules.boxes) - 1))
    result = yahtzee.solve(rules, **sheet._asdict())
    assert result.expected == approx(plain.Solver(rules).start(sheet, None))
    assert sum(n * p for n, p in enumerate(result.distribution)) == approx(result.expected)
    assert tuple(row.box for row in result.rows) == sheet.open
    bonuses = result.bonus_rate * rules.upper_bonus + result.yahtzee_bonuses * rules.yahtzee_bonus
    assert sum(row.mean for row in result.rows) + bonuses == approx(result.expected)


@pytest.mark.parametrize(
    ("score", "rivals", "verdict"),
    [
        (
            200,
            ["score=200; open=chance"],
            "Keep 5 5 6: your chance to win is 43.12%, against 30.89%",
        ),
        (200, ["score=231"], "No play can win or tie. For the most points, keep 5 5 6."),
        (200, ["score=200"], "Keep 5 5 6: the win is certain. Other moves win as often, but"),
        (200, ["score=200; open=chance"] * 2, "your chance to win is about 2"),
        (100, ["score=200; open=chance"] * 2, "your chance to win is under 0.01%"),
        (260, ["score=200; open=chance"] * 2, "your chance to win is over 99.99%"),
    ],
)
def test_verdicts(score, rivals, verdict):
    advice = yahtzee.advise("22556", rolls_left=1, open="chance", score=score, rivals=rivals)
    assert verdict in advice.verdict


def test_a_yahtzee_taken_for_a_zero_is_pointed_out():
    rivals = ["score=150; open=chance", "score=150"]
    text = str(yahtzee.solve("official", open="chance", score=150, rivals=rivals))
    assert "The Yahtzee box is taken to hold 0" in text
    assert "Rival 1's Yahtzee box" in text
    assert "Rival 2's" not in text
