"""Combinations of a family's own."""

import itertools

import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.scoring import keeps_of
from tests.farkle import plain
from tests.farkle.house_rules import random_rules, with_further_keys, with_inventions

load = farkle.Rules.load


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("AABB:250", 552.819562),
        ({"1234": 300, "2345": 300, "3456": 300}, 505.959676),
        ("AABBCC:1500,123456:1500", 537.495424),
    ],
)
def test_points_a_turn(extra, expected):
    rules = load("busche-neller", extra=extra)
    assert farkle.thresholds(rules).expected == approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_every_roll_offers_what_the_plain_scorer_says(seed):
    rules = with_inventions(with_further_keys(random_rules(seed), seed), seed)
    for dice in range(1, rules.dice + 1):
        for roll in itertools.combinations_with_replacement(range(1, 7), dice):
            offered = {keep.dice: keep.points for keep in keeps_of(rules, roll)}
            assert offered == plain.keeps(rules, roll), roll


def test_four_alike_are_not_two_pairs():
    rules = load("busche-neller", extra="AABB:250")
    assert [farkle.score(roll, rules).points for roll in ("223346", "222246")] == [250, 200]


def test_a_file_keeps_them_and_a_setting_adds_to_them(tmp_path):
    (file := tmp_path / "ours.toml").write_text(load(extra="bbaa:250,4321:300").to_toml())
    assert load(file).extra == (("1234", 300), ("AABB", 250))
    assert load(file, extra="AABB:0,66:50").extra == (("1234", 300), ("66", 50))


def test_a_pattern_can_be_swept():
    rows = farkle.sweep("extra.AABB", [0, 250], "busche-neller", by="points").rows
    assert [row.expected for row in rows] == approx([446.571440, 552.819562], abs=1e-5)


def test_only_a_player_who_has_opened_presses():
    rules = load(target=2000, press_unopened="own")
    assert farkle.press(3, 1350, rules, scores="500,1850").best.action == "press"
    with pytest.raises(SimfarkleError, match="have a score"):
        farkle.press(3, 1350, rules, scores="0,1850")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"extra": "AABBCCD:100"}, "needs 7 dice, and these rules have 6"),
        ({"extra": "1237:100"}, "faces are 1 to 6"),
        ({"extra": "AABB:100,BBAA:200"}, "AABB twice"),
        ({"extra": "A+B:100"}, "as a pattern"),
        ({"extra": "A:50"}, "need never end"),
        ({"turns": 10}, "set rounds"),
        ({"sides": 8}, "not modelled"),
        ({"rounds": 51}, "0 to 50"),
        ({"rounds": 5, "target": 3000}, "rounds"),
    ],
)
def test_refusals(keys, cause):
    with pytest.raises(SimfarkleError, match=cause):
        load(**keys)
