"""Results, rules and policies can be saved, and returned from other processes."""

import io
import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.policies.base import GamePolicy
from simfarkle.publish.site import Site
from tests.records import FARKLE, YAHTZEE, saved

GAMES = {"farkle": farkle, "yahtzee": yahtzee, "trash": trash, "golf": golf}
RULES = {
    "farkle": farkle.Rules(target=1000),
    "yahtzee": yahtzee.Rules(boxes="upper"),
    "trash": trash.Rules(cards=3, goal=2),
    "golf": golf.Rules(players=2, holes=1),
}
RECORDS = {"farkle": FARKLE, "yahtzee": YAHTZEE}
QUICK = [
    "farkle.score('111555', rules=R)",
    "farkle.odds(rules=R)",
    "farkle.compare(turns=100, rules=R, seed=1)",
    "yahtzee.advise('22333', rolls_left=2, rules=R)",
    "trash.solve(rules=R)",
    "golf.compare(['random', 'threshold:4'], deals=20, rules=R, seed=1)",
    "golf.Rules.describe(R)",
]
SLOW = [
    "farkle.thresholds(rules=R)",
    "farkle.evaluate('bank:300', rules=R)",
    "farkle.advise('115234', rules=R)",
    "farkle.advise('115234', scores=[0, 600], rules=R)",
    "farkle.advise('115234', scores=[0, 600, 0], rollouts=50, rules=R, seed=1)",
    "farkle.press(dice=3, turn_total=600, rules=R)",
    "farkle.solve(rules=R)",
    "farkle.solve(by_lead=True, rules=R)",
    "farkle.tournament(['bank:300', 'random'], games=50, rules=R, seed=1)",
    "farkle.tournament(['bank:300', 'random'], exact=True, rules=R)",
    "farkle.tournament(['card', 'random'], round_robin=True, games=50, rules=R, seed=1)",
    "farkle.tournament(['bank:300', 'random'], scores=[0, 600], games=50, rules=R, seed=1)",
    "farkle.solve(grid=True, rules=R)",
    "farkle.games(['bank:300', 'random'], games=50, rules=R, seed=1)",
    "farkle.replay(['bank:300', 'random'], rules=R, seed=1)",
    "farkle.search(games=100, rules=R, seed=1)",
    "farkle.sweep('opening', [0, 500], games=50, rules=R, seed=1)",
    "farkle.sweep('bank:X', [300, 400], games=50, rules=R, seed=1)",
    "farkle.card(rules=R)",
    "farkle.dice()",
    "farkle.thresholds(rules=R, loadout='odd')",
    "farkle.advise('115234', rules=R, loadout='odd')",
    "farkle.loadout('odd', rules=R, cap=500)",
    "farkle.review(RECORD)",
    "yahtzee.score('22333', rules=R)",
    "yahtzee.odds(rules=R)",
    "yahtzee.openings(rules=R)",
    "yahtzee.solve(rules=R)",
    "yahtzee.solve(rules=R, rivals='open=upper')",
    "yahtzee.evaluate('greedy', rules=R)",
    "yahtzee.compare(['optimal', 'greedy'], games=50, rules=R, seed=1)",
    "yahtzee.tournament(['optimal', 'greedy'], games=50, rules=R, seed=1)",
    "yahtzee.games(['optimal', 'greedy'], games=50, rules=R, seed=1)",
    "yahtzee.sweep('rolls', [2, 3], games=50, rules=R, seed=1)",
    "yahtzee.replay(['optimal'], rules=R, seed=1)",
    "yahtzee.card(rules=R)",
    "yahtzee.review(RECORD)",
    "trash.simulate(hands=50, rules=R, seed=1)",
    "trash.tournament(games=50, rules=R, seed=1)",
    "trash.games(games=50, rules=R, seed=1)",
    "trash.sweep('wilds', ['none', 'jacks'], games=50, rules=R, seed=1)",
    "trash.replay(rules=R, seed=1)",
    "trash.card(rules=R)",
    "golf.score('7K27JA', rules=R)",
    "golf.advise('7x2xKx', opponents=['99xxxx'], discard=4, rollouts=20, rules=R, seed=1)",
    "golf.study('discard', deals=20, rules=R, seed=1)",
    "golf.tournament(['random', 'expected'], games=20, rules=R, seed=1)",
    "golf.games(['random', 'expected'], games=20, rules=R, seed=1)",
    "golf.sweep('players', [2, 3], policy='expected', games=20, rules=R, seed=1)",
    "golf.replay(['random', 'expected'], rules=R, seed=1)",
    "golf.card(rules=R)",
]
GIVE_ARRAYS_OR_FRAMES = {"roll", "score_many", "advise_many"}


def copied(value):
    return pickle.loads(pickle.dumps(value))


def picture(result):
    figure = result.plot().get_figure()
    pixels = io.BytesIO()
    figure.savefig(pixels, format="rgba", dpi=40)
    plt.close(figure)
    return pixels.getvalue()


def assert_comes_back_whole(result):
    copy = copied(copied(result))
    assert (type(copy), repr(copy), copy.to_dict()) == (
        type(result),
        repr(result),
        result.to_dict(),
    )
    assert copy.to_frame().equals(result.to_frame())
    if result._chart:
        assert picture(copy) == picture(result)


@pytest.mark.parametrize(
    "call", QUICK + [pytest.param(call, marks=pytest.mark.slow) for call in SLOW]
)
def test_a_result_comes_back_whole(call):
    game = call.partition(".")[0]
    assert_comes_back_whole(eval(call, {**GAMES, "R": RULES[game], "RECORD": RECORDS.get(game)}))


@pytest.mark.slow
def test_a_season_comes_back_whole(tmp_path):
    assert_comes_back_whole(farkle.review([FARKLE, saved(tmp_path, FARKLE.read_text("utf-8"))]))


def test_every_verb_is_tried():
    verbs = {f"{name}.{verb}" for name, game in GAMES.items() for verb in game.__all__}
    verbs = {verb for verb in verbs if verb.islower()}
    untried = verbs - {call.partition("(")[0] for call in QUICK + SLOW}
    assert {verb.partition(".")[2] for verb in untried} == GIVE_ARRAYS_OR_FRAMES


@pytest.mark.slow
def test_a_process_pool_returns_a_result():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert repr(pool.submit(farkle.odds).result()) == repr(farkle.odds())


def test_another_python_keeps_the_figures_and_runs_none_of_the_code(monkeypatch):
    result = farkle.odds()
    saved = pickle.dumps(result)
    with monkeypatch.context() as patch:
        patch.setattr(sys.implementation, "cache_tag", "cpython-399")
        copy = pickle.loads(saved)
    assert (copy.to_dict(), copy._chart) == (result.to_dict(), None)
    assert result.verdict in repr(copy)


def test_rules_and_a_site_come_back_equal():
    for value in (*RULES.values(), Site(Path("index.html"), ("index.html",), {})):
        assert copied(value) == value


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_policy_that_has_played_plays_the_same_again(name):
    game, settings = GAMES[name], {"BankAt": [300], "Table": [[300] * 6], "Target": [60]}
    for kind in (getattr(game, public) for public in game.__all__):
        if isinstance(kind, type) and issubclass(kind, GamePolicy) and kind is not game.Policy:
            policy = kind(*settings.get(kind.__name__, []))
            first = game.tournament([policy] * 2, games=20, rules=RULES[name], seed=1)
            again = game.tournament([copied(policy)] * 2, games=20, rules=RULES[name], seed=1)
            assert again.rows == first.rows
