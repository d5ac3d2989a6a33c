import numpy as np
import pytest
from pytest import approx

from simfarkle import yahtzee
from simfarkle.core.inputs import limits
from simfarkle.yahtzee.value.points import optimum
from tests.yahtzee import plain

CLUBHOUSE = {
    "boxes": "upper,4ofk,full-house,small,large,yahtzee,chance",
    "full_house": "sum",
    "five_alike_full_house": True,
    "small_straight": 15,
    "large_straight": 30,
}


@pytest.mark.parametrize(
    ("preset", "keys", "expected"),
    [
        ("basic", {}, 245.8707745141),
        ("basic", {"upper_bonus": 0}, 229.6384995505),
        ("official", {}, 254.5877287345),
        ("free-joker", {}, 254.5896094820),
        ("yatzy", {}, 248.4399893779),
        ("yacht", {}, 166.9550677046),
        ("basic", {"rolls": 4}, 290.6199548534),
        ("basic", {"three_of_a_kind": "matching", "four_of_a_kind": "matching"}, 237.0274493263),
        ("basic", CLUBHOUSE, 191.7743691883),
    ],
)
def test_the_optimum(preset, keys, expected):
    assert optimum(yahtzee.Rules.load(preset, **keys)) == approx(expected, abs=1e-10)


@pytest.mark.slow
def test_the_figures_of_basic():
    result = yahtzee.solve()
    assert (result.sd, result.median) == (approx(39.820843, abs=1e-6), 247)
    assert result.bonus_rate == approx(0.6898, abs=1e-4)
    rows = {row.box: row for row in result.rows}
    for box, mean, zeros in [
        ("ones", 1.82, 0.0919),
        ("four-of-a-kind", 13.04, 0.3938),
        ("large-straight", 33.04, 0.1740),
        ("yahtzee", 15.89, 0.6821),
        ("chance", 22.26, 0),
    ]:
        assert rows[box].mean == approx(mean, abs=0.005)
        assert rows[box].zero_rate == approx(zeros, abs=0.00005)


SMALL = [
    yahtzee.Rules.load("official", boxes="twos,full-house,yahtzee", upper_threshold=6),
    yahtzee.Rules.load("free-joker", boxes="sixes,large-straight,yahtzee", upper_threshold=12),
    yahtzee.Rules.load("yatzy", boxes="two-pairs,yahtzee", joker="forced", yahtzee_bonus=20),
    yahtzee.Rules(boxes="ones,twos", upper_threshold=9),
    yahtzee.Rules(boxes="yahtzee,fives", yahtzee=0, yahtzee_bonus=30),
]


@pytest.mark.kernels
@pytest.mark.parametrize("rules", SMALL, ids=lambda rules: ",".join(rules.boxes))
def test_small_games_against_plain_recursion(rules):
    result = yahtzee.solve(rules)
    assert result.expected == approx(plain.Solver(rules).start(plain.Sheet(rules.boxes), None))
    chances = np.array(result.distribution)
    scores = np.arange(len(chances))
    assert chances.sum() == approx(1, abs=1e-12)
    assert chances @ scores == approx(result.expected, abs=1e-9)
    assert chances @ (scores - result.expected) ** 2 == approx(result.sd**2)
    bonuses = result.bonus_rate * rules.upper_bonus + result.yahtzee_bonuses * rules.yahtzee_bonus
    assert sum(row.mean for row in result.rows) + bonuses == approx(result.expected, abs=1e-9)


def test_what_a_preset_sets_is_part_of_the_cache_key():
    basic, yatzy = (yahtzee.Rules.load(preset, boxes="3ofk") for preset in ("basic", "yatzy"))
    assert optimum(basic) > optimum(yatzy)


def test_a_distribution_too_large_to_hold_leaves_the_other_figures(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 100)
    result = yahtzee.solve(yahtzee.Rules(boxes="chance,yahtzee", yahtzee=999))
    assert (result.median, result.distribution) == (None, None)
    assert result.sd > 100
