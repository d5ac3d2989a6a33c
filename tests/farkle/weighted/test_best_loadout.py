"""The search for the best dice to carry."""

import itertools

import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.api import best_loadout
from simfarkle.farkle.turn import best_pools
from tests.farkle import plain_weighted
from tests.farkle.house_rules import random_rules, with_further_keys

KC = farkle.Rules.load("kingdom-come")
pytestmark = [pytest.mark.slow, pytest.mark.kernels]


@pytest.fixture
def no_wins(monkeypatch):
    monkeypatch.setattr(best_loadout, "QUICK_KEEPS", 0)


def test_the_reference_figure(no_wins):
    found = farkle.loadout("3 odd, 2 lucky, weighted, 2 heavenly kingdom", KC, cap=4000)
    best = found.rows[0]
    assert (best.loadout, found.proven) == ("3 Odd, Weighted, 2 Heavenly Kingdom", True)
    assert best.expected == pytest.approx(1714.052258, abs=1e-6)
    assert best.expected == farkle.thresholds(KC, loadout=best.loadout, cap=4000).expected
    assert best.win is None and "left out" in str(found)


def test_a_cap_under_an_exact_target_is_not_taken_for_a_ceiling():
    with pytest.raises(SimfarkleError, match="leave out --cap"):
        farkle.loadout("2 odd", farkle.Rules(exact_target=True), cap=1000)


@pytest.mark.parametrize("seed", range(8))
def test_the_bounds_drop_no_leader(seed, no_wins, monkeypatch):
    rules = with_further_keys(random_rules(seed, nothing=0), seed, dice=3 + seed % 2)
    dice, cap = (
        plain_weighted.random_dice(seed, 7),
        1200 if seed % 3 and not rules.exact_target else None,
    )
    picks = itertools.combinations([*dice, *[plain_weighted.FAIR] * rules.dice], rules.dice)
    every = {plain_weighted.text(sorted(pick, key=str)) for pick in picks}
    means = [farkle.thresholds(rules, loadout=each, cap=cap).expected for each in every]
    if seed % 2:  # with a poor start, the bounds alone must find them
        monkeypatch.setattr(best_pools._Search, "swap", lambda search: search._solve(()))
    found = farkle.loadout(plain_weighted.text(dice), rules, cap=cap)
    assert (found.proven, found.candidates) == (True, len(every))
    assert [row.expected for row in found.rows] == pytest.approx(sorted(means)[::-1][:5], abs=1e-6)


def test_leaders_have_their_chances_against_fair_dice():
    rules = farkle.Rules.load(KC, target=1000)
    rows = farkle.loadout(["lu, ci", "odd", "even"], rules).rows
    assert rows[0].loadout == "Odd, 5 fair"
    for row in rows:
        assert row.win == farkle.solve(rules, loadout=[row.loadout, "fair"]).win
        assert row.win_second == farkle.solve(rules, loadout=["fair", row.loadout]).wins[1]


def test_too_many_to_bound_are_not_called_proven(no_wins, monkeypatch):
    monkeypatch.setattr(best_pools, "MOST_BOUNDED", 10)
    found = farkle.loadout("2 odd, 2 even, pie", KC, cap=1000)
    assert not found.proven and "Not proven" in str(found)


def test_dice_that_never_farkle_need_a_cap(no_wins):
    with pytest.raises(SimfarkleError, match="--cap"):
        farkle.loadout("6 1:0:0:0:1:0, odd", KC)
    assert farkle.loadout("6 1:0:0:0:1:0, odd", KC, cap=500).rows[0].expected == pytest.approx(500)
