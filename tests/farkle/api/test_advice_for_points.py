"""Advice without the scores never throws a game away, and no option changes its question."""

import functools
import itertools
import os
import pickle
import re
import subprocess
import sys
from collections import Counter

import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle
from simfarkle.core.report import charts
from tests.farkle import plain

load = farkle.Rules.load
SHORT, EXACT = load(target=2000), load("kingdom-come", exact_target=True)


def move(advice):
    return advice.best.keep, advice.best.action


def bank_column(result):
    return re.findall(r"^ +\d  .*?([\d,]+|never)$", repr(result), re.MULTILINE)


@pytest.mark.parametrize(
    ("keys", "total", "asked", "best"),
    [
        ({}, 4000, {}, ([1, 5], "bank")),
        ({}, 3850, {}, ([1, 5], "bank")),
        ({}, 3800, {}, ([1, 5], "roll")),
        ({}, 3850, {"cap": 9000}, ([1, 5], "bank")),
        ({"hot_dice": "forced"}, 3900, {}, ([1], "bank")),
        ({"hot_dice": "forced", "nothing": 500}, 3900, {}, ([1], "bank")),
        ({"bank_step": 100}, 3900, {}, ([1], "bank")),
        ({"min_bank": 4500}, 4000, {}, ([1, 5], "roll")),
        ({"opening": 4500}, 4000, {"unopened": True}, ([1, 5], "roll")),
        ({"opening": 500}, 4000, {"unopened": True}, ([1, 5], "bank")),
        ({"final_round": True}, 4000, {}, ([1, 5], "roll")),
        ({"final_round": True, "equal_turns": True}, 4000, {}, ([1, 5], "roll")),
        ({"exact_target": True}, 3900, {}, ([1], "bank")),
    ],
)
def test_a_bank_that_wins_from_any_score_comes_first(keys, total, asked, best):
    advice = farkle.advise("15", load("kingdom-come", **keys), turn_total=total, **asked)
    assert move(advice) == best
    assert [row.loss for row in advice.rows] == approx(
        [advice.best.value - row.value for row in advice.rows], abs=1e-9
    )


def test_a_winning_bank_with_weighted_dice_and_from_below_zero():
    advice = farkle.advise("15xxxx", "kingdom-come", turn_total=4000, loadout="2 odd")
    assert advice.verdict == "Keep 1 5 and bank 4,150: that wins the game."
    ask = functools.partial(farkle.advise, "15", "zilch")
    assert ask(turn_total=10_000).best.action == "bank"
    actions = [ask(turn_total=n, unopened=True).best.action for n in (12_300, 12_350)]
    assert actions == ["roll", "bank"]


def test_tables_for_people_stop_at_the_target_and_the_keys_do_not():
    result = farkle.thresholds("kingdom-come")
    assert (result.rows[5].bank_at, result.expected) == (12_950, approx(564.43762))
    assert bank_column(result) == ["300", "250", "450", "1,050", "3,400", "4,000"]
    assert "12,950" not in result.to_markdown()
    labels = [text.get_text() for text in charts.figure_of(result).axes[0].texts]
    assert "4,000" in labels and "12,950" not in labels
    assert bank_column(farkle.thresholds("kingdom-come", loadout="odd"))[-1] == "4,000"


@pytest.mark.parametrize(
    ("keys", "hot_dice"),
    [
        ({"bank_step": 150, "target": 1000}, "1,050"),
        ({"min_bank": 4500}, "4,500"),
        ({"hot_dice": "forced"}, "never"),
        ({"exact_target": True}, "4,000"),
        ({"final_round": True}, "12,950"),
    ],
)
def test_a_table_stops_only_where_a_bank_is_legal_and_final(keys, hot_dice):
    assert bank_column(farkle.thresholds(load("kingdom-come", **keys)))[-1] == hot_dice


@pytest.mark.slow
@pytest.mark.parametrize("loadout", [None, "odd"])
def test_a_card_stops_at_the_target(loadout):
    text = repr(farkle.card(load("kingdom-come", target=2000), loadout=loadout))
    assert re.search(r"^ *6 .* 2,000\b", text, re.MULTILINE)
    assert not re.search(r"\bnever\b", text)


def test_an_exact_target_binds_every_keep_under_a_cap():
    @functools.cache
    def rolling(total, dice):
        rolls, worth = itertools.product(range(1, 7), repeat=dice), 0
        for roll, ways in Counter(tuple(sorted(roll)) for roll in rolls).items():
            keeps = plain.keeps(EXACT, roll).items()
            worths = [after(total + points, dice - len(keep)) for keep, points in keeps]
            worth += ways / 6**dice * max(worths, default=0)
        return worth

    def after(total, dice):
        if total >= 300:
            return 300 if total == 300 else 0
        return max(total, rolling(total, dice or 6))

    advice = farkle.advise("111234", EXACT, cap=300)
    assert {(len(row.keep), row.action): row.value for row in advice.rows} == approx(
        {
            (1, "bank"): 100,
            (2, "bank"): 200,
            (1, "roll"): rolling(100, 5),
            (2, "roll"): rolling(200, 4),
        }
    )
    table = farkle.thresholds(EXACT, cap=300)
    assert table.expected == approx(rolling(0, 6))
    assert "also bank" not in repr(table)
    weighted = farkle.advise("111234", EXACT, cap=300, loadout="odd")
    assert {len(row.keep) for row in weighted.rows} == {1, 2}
    assert "pass the exact target" in farkle.advise("12", EXACT, turn_total=250, cap=300).verdict


def test_a_press_that_stops_paying_near_an_exact_target_is_named():
    rules = load(exact_target=True)
    assert "1 die, also press at these totals: 1,250–2,900." in repr(
        farkle.thresholds(rules, cap=3000)
    )


@pytest.mark.slow
def test_under_the_press_the_verdict_follows_the_card():
    advice = farkle.advise("15", turn_total=2000)
    assert move(advice) == ([1, 5], "roll")
    assert "game of two, the card says to keep 1 5 and bank 2,150. Rolling on" in advice.verdict
    assert pickle.loads(pickle.dumps(advice)).verdict == advice.verdict
    assert farkle.advise("123446").verdict == (
        "Keep 1 and roll 5 dice. That puts 100 at stake, and the next roll farkles 8% of the time."
    )


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_a_press_is_advised_from_the_totals_on_that_tables_card(players):
    rules = load(target=3000)
    for row in farkle.card(rules, players=players).rows[:4]:
        for total, said in ((row.press_from - 50, "start fresh"), (row.press_from, "press")):
            verdict = farkle.press(row.dice, total, rules, players=players).verdict
            assert re.search(f"^{said}:|says to {said}\\.", verdict, re.IGNORECASE)


@pytest.mark.slow
def test_past_the_target_of_a_final_round_the_verdict_follows_the_card():
    advice = farkle.advise("15", load(target=2000, press=False), turn_total=6000)
    assert move(advice) == ([1, 5], "roll")
    assert "the card says to keep 1 5 and bank 6,150. Rolling on" in advice.verdict


@pytest.mark.slow
def test_only_a_verdict_that_needs_a_new_card_loads_numba(tmp_path):
    def loads_numba(asks):
        start = "import sys; from simfarkle.farkle import Rules, advise; short = Rules(target=1000)"
        program = f"{start}; {asks}; print('numba' in sys.modules)"
        environment = os.environ | {"SIMFARKLE_CACHE": str(tmp_path)}
        return b"True" in subprocess.check_output([sys.executable, "-c", program], env=environment)

    assert not loads_numba("advise('115234', short).to_dict(), advise('223466', short).verdict")
    assert [loads_numba("advise('115234', short).verdict") for _ in range(2)] == [True, False]


def test_a_penalty_is_minded_with_no_farkles_given():
    rules = load("zilch", farkle_streak=1)
    minding = farkle.advise("1234", rules, turn_total=300, farkles=0)
    assert move(minding) == ([1], "bank")
    assert (
        farkle.advise("1234", rules, turn_total=300)
        .verdict.split(". ")[0]
        .endswith("keep 1 and bank 400")
    )
    table, told = farkle.thresholds(rules), farkle.thresholds(rules, farkles=0)
    assert bank_column(table) == bank_column(told) != bank_column(farkle.thresholds("zilch"))
    assert table.expected == approx(623.017489)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"rollouts": 100}, "--rollouts is for playing to win"),
        ({"against": "random"}, "--against is for playing to win"),
        ({"method": "estimate"}, "--method is for playing to win"),
        ({"checkpoint": "run.json"}, "--checkpoint is for playing to win"),
        ({"scores": "500,600", "checkpoint": "run.json"}, "--checkpoint is for a simulation"),
        ({"scores": "500,500,600", "checkpoint": "run.json"}, "--checkpoint is for a simulation"),
        ({"scores": "500,500,600", "executor": object()}, "--scheduler is for a simulation"),
        ({"scores": "500,600", "players": 3}, "3 players need 3 scores, not 2"),
        ({"scores": "500,600", "seat": 2}, "only under equal_turns"),
        ({"scores": "500,600", "farkles": "1,0"}, "no penalty for farkles"),
        ({"farkles": 2}, "no penalty for farkles"),
        ({"farkles": "0,0"}, "Give just your own"),
        ({"players": 9}, "players must be from 2 to 8"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(asked, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SimfarkleError, match=message):
        farkle.advise("115234", SHORT, **asked)
    with pytest.raises(SimfarkleError, match=message):
        farkle.press(3, 600, SHORT, **asked)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"cap": 325}, "Nobody needs exactly 325"),
        ({"cap": 300, "turn_total": 300}, "With 300 to go"),
        ({"turn_total": 4000}, "With 4,000 to go"),
        ({"loadout": "odd", "players": 3}, "the same at any table"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(asked, message):
    with pytest.raises(SimfarkleError, match=message):
        farkle.advise("115234", EXACT, **asked)


@pytest.mark.slow
def test_rollouts_are_played_for_two_as_well():
    advice = farkle.advise("115234", SHORT, scores="500,600", rollouts=50, seed=1)
    assert (advice.method, advice.rollouts) == ("rollouts", 50)
