"""Two perfect players with weighted dice."""

import functools

import pytest

from simfarkle import SimfarkleError, farkle
from tests.farkle import plain_duel, plain_weighted
from tests.farkle.house_rules import tiny_rules

KC = farkle.Rules.load("kingdom-come", target=2000)
RIVALS = ["2 Heavenly Kingdom, Odd", "2 Odd"]
pytestmark = pytest.mark.kernels


def test_the_reference_figure():
    solved = farkle.solve(KC, loadout=RIVALS)
    assert solved.win == pytest.approx(0.657720, abs=1e-6)
    assert solved.loadouts == ["2 Heavenly Kingdom, Odd, 3 fair", "2 Odd, 4 fair"]
    assert f"win {farkle.solve(KC, loadout=RIVALS[::-1]).wins[1]:.4%}" in str(solved)

    # A farkle hands the same scores to the other's dice.
    advice = farkle.advise("223346", KC, loadout=RIVALS, scores=[500, 800])
    theirs = farkle.solve(KC, loadout=RIVALS[::-1], scores=[800, 500])
    assert f"now {theirs.wins[1]:.2%}" in advice.verdict
    cell = [r for r in farkle.solve(KC, loadout=RIVALS[::-1], grid=True).rows if r.score == 800][10]
    assert (cell.rival_score, cell.win) == (500, theirs.win)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "final_round", "keys"),
    [
        (1, False, {}),
        (5, True, {}),
        (2, True, {"equal_turns": True}),
        (3, False, {"target": 700, "bank_step": 200, "instant_win": (2,)}),
        (9, False, {"exact_target": True, "target": 800, "bank_needs_single": True}),
        (0, True, {"press": True}),
        (1, False, {"press": True, "press_unopened": True, "last_die_tries": 2}),
    ],
)
def test_any_rules_agree_with_rolling_each_die(seed, final_round, keys, monkeypatch):
    monkeypatch.setattr(plain_duel, "HIGHEST_TOTAL", 4500)
    rules = farkle.Rules.load(tiny_rules(seed, final_round), **{"dice": 3, "press": False} | keys)
    dice = [plain_weighted.random_dice(seed + n * (not rules.press), 3) for n in (0, 20)]
    loadouts = [*map(plain_weighted.text, dice)]

    @functools.cache
    def ours(score, other, streak, theirs, second):
        game = {"scores": [score, other], "farkles": [streak, theirs]}
        game["seat"] = 1 + second if rules.equal_turns else None
        return farkle.solve(rules, loadout=loadouts[:: -1 if second else 1], **game).win

    offers = [plain_weighted.offers(rules, each) for each in dice]
    # From our own figures, a step of value iteration must go nowhere.
    plain = plain_duel.solve(rules, 1e-8, ours, offers)
    assert len(plain) > 4
    for game, win in plain.items():
        assert ours(*game) == pytest.approx(win, abs=1e-6), game


def test_threads_do_not_change_the_solution(monkeypatch, tmp_path):
    found = []
    for workers in (1, 2):
        monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / str(workers)))
        rules = farkle.Rules.load(KC, dice=3, target=2500)
        found.append(farkle.solve(rules, loadout=["odd", "fair"], grid=True, workers=workers).rows)
    assert found[0] == found[1]


def test_dice_that_never_farkle_always_win():
    rules = farkle.Rules.load(KC, target=500)
    assert farkle.solve(rules, loadout=["6 1:0:0:0:1:0", "fair"]).win == pytest.approx(1)


def test_fair_dice_as_a_loadout_change_nothing():
    assert farkle.solve(KC, loadout=["fair", "6 fair"]).to_dict() == farkle.solve(KC).to_dict()


@pytest.mark.parametrize(
    ("rules", "asked", "message"),
    [
        ("miami", {"loadout": ["odd", "fair"]}, "another player's dice"),
        (KC, {"loadout": "odd", "players": 3}, "only two players"),
        (KC, {"loadout": "odd", "method": "estimate"}, "only fair dice"),
        (KC, {"loadout": ["odd"] * 3}, "one for each of the 2 players"),
        (farkle.Rules.load(KC, target=50_000), {"loadout": RIVALS}, "--cap"),
    ],
)
def test_what_is_refused(rules, asked, message):
    with pytest.raises(SimfarkleError, match=message):
        farkle.solve(rules, **asked)


def test_a_throw_wins_at_once_even_where_it_scores_nothing():
    rules = farkle.Rules(
        dice=3, three_of_a_kind=[1000, 0, 0, 0, 0, 0], instant_win=(2,), target=1000
    )
    odds = farkle.odds(rules, loadout="3 1:5:1:1:1:1")
    assert "win at once in one throw of 8." in str(odds)
