"""Weighted dice and jokers, for points."""

import math
import random

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.loadouts import parse_loadouts
from simfarkle.farkle.turn.points import solve_turn
from tests.farkle import plain_weighted
from tests.farkle.house_rules import random_rules, with_further_keys

KC = farkle.Rules.load("kingdom-come")
THREE_KINDS = "2 Heavenly Kingdom, Odd"
SIX_KINDS = "Heavenly Kingdom, Odd, Lucky, Weighted, Favourable, Strip"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("loadout", "cap", "expected"),
    [
        (None, 4000, 564.053367),
        (THREE_KINDS, 4000, 816.238357),
        (THREE_KINDS, None, 820.107044),
        ("Devil's head", 4000, 653.446900),
        ("Devil's head", None, 654.217598),
        ("2 Devil's head", 4000, 755.799041),
        ("2 Devil's head", None, 757.694942),
        slow(SIX_KINDS, 4000, 1765.236723),
    ],
)
def test_reference_figures(loadout, cap, expected):
    result = farkle.thresholds(KC, loadout=loadout, cap=cap)
    assert result.expected == pytest.approx(expected, abs=1e-6)


def test_the_figures_of_kcd2dicesim():
    assert farkle.advise("122334", KC, cap=3000).best.value == pytest.approx(427.343828, abs=1e-6)
    best = farkle.advise("412233", KC, loadout="Aranka's", cap=3000).best
    assert (best.keep_dice, best.value) == ([2], pytest.approx(502.948319, abs=1e-6))


@pytest.mark.parametrize(
    ("roll", "keeps"),
    [
        ("J11xxx", {"1": 100, "11": 200, "11J": 1000}),
        ("JJ3xxx", {"3JJ": 300}),
        ("JJJxxx", {}),
        ("Jxx1xx", {"1": 100}),
        ("Jx2341", {"1": 100, "1234J": 500}),
        ("J23456", {"5": 50, "23456": 750, "23456J": 1500}
         | {f"{four}J": 750 for four in ("2345", "2346", "2356", "2456", "3456")}),
    ],
)  # fmt: skip
def test_what_jokers_score(roll, keeps):
    rows = farkle.advise(roll, KC, loadout=f"{roll.count('J')} devil's head", cap=4000).rows
    assert {"".join(map(str, r.keep)): r.value for r in rows if r.action == "bank"} == keeps


@pytest.mark.parametrize("seed", [0, *map(slow, (1, 2, 3, 4, 5, 6, 7, 9, 10, 14, 15, 18))])
def test_any_rules_agree_with_rolling_each_die(seed):
    count, unopened, cap = 3 + (seed > 0) + (seed > 16), seed % 2 == 1, 1000 + 35 * seed
    rules = with_further_keys(random_rules(seed, nothing=500 * (seed == 7)), seed, dice=count)
    if rules.exact_target:  # the cap is then to be landed on
        cap -= cap % 100
    dice = plain_weighted.random_dice(seed, count)
    asked = {"loadout": plain_weighted.text(dice), "cap": cap, "unopened": unopened}
    plain = plain_weighted.Turn(rules, dice, cap, 20_000, not unopened)
    assert farkle.thresholds(rules, **asked).expected == pytest.approx(plain.roll(0, ()), abs=1e-6)

    source = random.Random(seed)
    for _ in range(8):
        hand = sorted(source.sample(range(count), source.randint(1, count)))
        roll = {place: source.choice(plain_weighted._sides(dice[place]))[0] for place in hand}
        typed, keeps = "".join(str(roll.get(n, "x")) for n in range(count)), {}
        for places, (points, bankable) in plain_weighted.keeps(rules, roll).items():
            if rules.exact_target and points > cap:
                continue
            left = tuple(place for place in hand if place not in places)
            keeps[places] = plain.after(
                points, left, bankable, unopened and points >= rules.opening
            )
        best = farkle.advise(typed, rules, **asked).best
        assert (best is None) == (not keeps)
        if best:
            assert best.value == pytest.approx(max(keeps.values()), abs=1e-6)
            assert best.value == pytest.approx(
                keeps[tuple(n - 1 for n in best.keep_dice)], abs=1e-6
            )


@pytest.mark.slow
def test_six_unlike_dice_with_jokers_agree_with_rolling_each_die():
    dice = [
        ("J", 2, 1, 1, 1, 1, 1),
        ("J", 1, 1, 0, 2, 1, 0),
        (6, 0, 1, 1, 6, 4),
        (6, 1, 3, 3, 0, 0),
    ]
    dice += [(1, 5, 0, 0, 7, 1), (4, 0, 2, 2, 3, 0)]
    expected = plain_weighted.Turn(KC, dice, 1500, 1500).roll(0, ())
    result = farkle.thresholds(KC, loadout=plain_weighted.text(dice), cap=1500)
    assert result.expected == pytest.approx(expected, abs=1e-9)


def test_odds_agree_with_rolling_each_die():
    rules, dice = (
        farkle.Rules(dice=3, last_die_tries=2),
        [("J", 3, 1, 1, 1, 1, 1), (4, 1, 0, 1, 2, 1)],
    )
    offers = plain_weighted.offers(rules, [*dice, plain_weighted.FAIR])
    rows = {row.hand: row for row in farkle.odds(rules, loadout=plain_weighted.text(dice)).rows}
    names = [*plain_weighted.text(dice).split(", "), "fair"]
    assert len(rows) == len(offers) == 7
    for hand, rolls in offers.items():
        row = rows[", ".join(names if hand == 3 else [names[place] for place in hand])]
        assert [row.farkle, row.hot_dice, row.mean_points] == pytest.approx(
            [
                sum(chance for options, chance in rolls if not options),
                sum(chance for options, chance in rolls if any(not o[1] for o in options)),
                sum(chance * max(options)[0] for options, chance in rolls if options),
            ]
        )


@pytest.mark.parametrize("keys", [{}, {"bank_step": 100, "bank_needs_single": True}])
@pytest.mark.slow
def test_far_thresholds_are_those_of_solving_every_total(keys):
    rules = farkle.Rules.load(KC, dice=4, **keys)
    loadout = "2 8:1:0:0:4:1, 5:1:0:1:3:0" if keys else "2 odd, favourable, 9:1:0:0:9:0"
    (dice,) = parse_loadouts(rules, loadout, None)
    low = solve_turn(rules, pool=dice.pool)
    found = low.bank_at()
    highest = max(filter(None, found))
    assert highest > 1.5 * low.levels * 50
    assert found == solve_turn(rules, pool=dice.pool, total=highest + 1000).bank_at()
    assert found == solve_turn(rules, pool=dice.pool, cap=highest + 200_000).bank_at()


def test_advice_and_thresholds_agree_on_each_hand():
    rows = farkle.thresholds(KC, loadout="2 odd").rows
    assert len(rows) == 14
    for hand, roll in (("2 Odd", "231xxx"), ("Odd, fair", "21x3xx"), ("2 fair", "1x23xx")):
        (total,) = (row.bank_at for row in rows if row.hand == hand)
        best = [
            farkle.advise(roll, KC, loadout="2 odd", turn_total=total - n).best for n in (150, 100)
        ]
        assert [move.action for move in best] == ["roll", "bank"]


def test_advice_says_which_of_two_like_faces_to_keep():
    advice = farkle.advise("112346", KC, loadout="weighted, misfortune")
    assert (advice.best.keep, advice.best.keep_dice) == ([1], [2])
    assert advice.verdict.startswith("Keep 1 (die 2: Misfortune) and roll 5 dice.")
    assert "Loadout: Weighted, Misfortune, 4 fair." in str(advice)


@pytest.mark.parametrize("loadout", ["fair", "6 ordinary dice", "2 3:3:3:3:3:3, fair"])
def test_fair_dice_as_a_loadout_change_nothing(loadout):
    for verb in (farkle.odds, farkle.thresholds):
        assert verb(loadout=loadout).to_dict() == verb().to_dict()
    for typed, places in (("5x12xx", [3]), ("512", [2])):
        rows = farkle.advise(typed, loadout=loadout, turn_total=200).rows
        assert [row.pop("keep_dice") for row in rows if row.keep == [1]] == [places] * 2
        assert [row.value for row in rows] == [
            row.value for row in farkle.advise("512", turn_total=200).rows
        ]


def test_every_hand_s_chances_add_up():
    graph = turn_graph(KC, pool=parse_loadouts(KC, "2 tengri, pie, favourable", None)[0].pool)
    assert np.bincount(graph.class_phase, graph.edges.class_chance) == pytest.approx(1)
    assert len(graph.phases) == math.prod([3, 2, 2, 3]) - 1


def test_dice_that_never_farkle_need_a_cap():
    with pytest.raises(SimfarkleError, match="--cap"):
        farkle.thresholds(KC, loadout="6 1:0:0:0:1:0")
    assert farkle.thresholds(KC, loadout="6 1:0:0:0:1:0", cap=9000).expected == pytest.approx(9000)
    with pytest.raises(SimfarkleError, match="No first roll of these dice can score"):
        farkle.odds(KC, loadout="2 0:1:0:0:0:0, 2 0:0:1:0:0:0, 2 0:0:0:1:0:0")


def test_a_cap_is_banked_at_once():
    assert [row.bank_at for row in farkle.thresholds(KC, cap=400).rows][3:] == [350, 400, 400]
    best = farkle.advise("1", KC, turn_total=1000, cap=400).best
    assert (best.action, best.value) == ("bank", 400)
