import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, yahtzee
from simfarkle.yahtzee.boxes import parse_box
from tests.yahtzee import plain

HOUSE = yahtzee.Rules(full_house="sum", small_straight=7, large_straight=9, yahtzee=77)


@pytest.mark.parametrize("rules", [*yahtzee.Rules.PRESETS, HOUSE], ids=str)
def test_every_roll_scores_as_the_plain_scorer_says(rules):
    rules = yahtzee.Rules.load(rules)
    rolls = plain.rolls_of(rules.dice)
    expected = [[plain.points(rules, box, dice) for box in rules.boxes] for dice in rolls]
    shuffled = np.random.default_rng(1).permuted(rolls, axis=1)
    assert yahtzee.score_many(shuffled, rules).tolist() == expected
    assert yahtzee.score_many(shuffled, rules, box="Aces").tolist() == [row[0] for row in expected]


@pytest.mark.parametrize(
    ("dice", "box", "points"),
    [
        ("12334", "small-straight", 30),
        ("12346", "small-straight", 30),
        ("13456", "large-straight", 0),
        ("33333", "full-house", 0),
        ("33345", "three-of-a-kind", 18),
    ],
)
def test_rolls_that_scorers_get_wrong(dice, box, points):
    assert {row.box: row.points for row in yahtzee.score(dice).rows}[box] == points


@pytest.mark.parametrize(("pays", "points"), [("sum", 22), ("Matching", 16), (40, 40)])
def test_what_four_of_a_kind_pays(pays, points):
    rules = yahtzee.Rules(four_of_a_kind=pays, boxes="3ofk,4ofk")
    assert yahtzee.score_many([[4, 4, 4, 4, 6], [4, 4, 4, 6, 6]], rules).tolist() == [
        [22, points],
        [24, 0],
    ]


@pytest.mark.parametrize(("preset", "count"), [("basic", 7), ("yatzy", 9), ("yacht", 6)])
def test_lower_means_the_presets_own_lower_section(preset, count):
    assert len(yahtzee.Rules.load(preset, boxes="lower").boxes) == count


def test_a_released_file_that_extends_yatzy_scores_as_it_did(tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "yatzy"\nboxes = "3ofk,4ofk,small,large"')
    points = yahtzee.score_many([[4, 4, 4, 4, 6], [2, 3, 4, 5, 6]], tmp_path / "ours.toml")
    assert points.tolist() == [[12, 16, 0, 0], [0, 0, 0, 20]]


def test_boxes_go_by_their_usual_names():
    names = ["Aces", "1s", "3 of a kind", "3ofk", "Sm. Straight", "full_house", "YATZY"]
    boxes = "ones ones three-of-a-kind three-of-a-kind small-straight full-house yahtzee"
    assert [parse_box(name, yahtzee.Rules().boxes) for name in names] == boxes.split()


@pytest.mark.parametrize("preset", yahtzee.Rules.PRESETS)
def test_rules_survive_a_file(preset, tmp_path):
    rules = yahtzee.Rules.load(preset, boxes="chance, upper, 3ofk", upper_bonus=10)
    (tmp_path / "ours.toml").write_text(rules.to_toml())
    assert yahtzee.Rules.load(tmp_path / "ours.toml") == rules
    assert rules.to_dict()["extends"] == preset


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"boxes": ""}, "at least one"),
        ({"boxes": "ones,aces"}, "twice"),
        ({"rolls": 0}, "1 to 5"),
        ({"rolls": 6}, "1 to 5"),
        ({"straights": "fixd"}, "Did you mean 'fixed'"),
        ({"four_of_a_kind": "all"}, '"sum" or "matching"'),
        ({"boxes": "chanse"}, "Did you mean 'chance'"),
        ({"full_house": "lots"}, "sum"),
        ({"yahtzee": 5000}, "0 to 1,000"),
    ],
)
def test_bad_rules(keys, message):
    with pytest.raises(SimfarkleError, match=message):
        yahtzee.Rules(**keys)


def test_odds():
    rows = {row.box: row for row in yahtzee.odds().rows}
    assert rows["yahtzee"].probability == approx(0.04603, abs=1e-5)
    assert rows["large-straight"].probability == approx(0.261, abs=1e-3)
    assert rows["small-straight"].probability == approx(0.615, abs=1e-3)
    assert rows["chance"].mean_points == approx(70 / 3)
    rows = {row.box: row for row in yahtzee.odds("23455", rolls_left=1).rows}
    assert rows["large-straight"].probability == approx(1 / 3)
    assert rows["large-straight"].keep == [2, 3, 4, 5]
    assert rows["fives"].probability == approx(1 - (5 / 6) ** 3)
