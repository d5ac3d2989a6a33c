"""A fixed number of rounds, and one player alone: reference figures, and plain recursion."""

import random

import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle.model.state import Standing, house_of, state_of
from simfarkle.farkle.value.alone import Alone
from simfarkle.farkle.value.methods import value_function_at
from tests.farkle.house_rules import tiny_rules, with_further_keys
from tests.farkle.plain_table import Game, PlainTable

load = farkle.Rules.load


@pytest.mark.parametrize(
    ("rounds", "where", "win"),
    [(1, {}, 0.39848), (3, {}, 0.44044), (3, {"scores": "1000,1500", "round": 2}, 0.22205)],
)
def test_the_movers_chance(rounds, where, win):
    result = farkle.solve(load("busche-neller", rounds=rounds), **where)
    assert (result.method, result.win) == ("exact", approx(win, abs=1e-5))


@pytest.mark.parametrize(
    ("preset", "score", "turns"),
    [("busche-neller", 0, 23.003990), ("busche-neller", 4000, 14.046853), ("miami", 0, 18.063401)],
)
def test_the_fewest_turns(preset, score, turns):
    assert farkle.solve(preset, scores=score).turns == approx(turns, abs=1e-6)


def test_the_highest_total_is_the_best_turn_so_many_times():
    rules = load("busche-neller", rounds=7)
    assert farkle.solve(rules, players=1).expected == approx(7 * farkle.thresholds(rules).expected)


def tiny(seed, **keys):
    rules = load(tiny_rules(seed, True), target=800, opening=200 * (seed % 2), min_bank=0)
    rules = with_further_keys(rules, seed, dice=3, exact_target=False, hot_dice="off")
    own = {"press_unopened": "own"} if rules.press and seed % 3 == 0 else {}
    return farkle.Rules._load_stored(rules, keys | own)


@pytest.mark.kernels
@pytest.mark.parametrize("seed", range(10))
def test_against_plain_recursion(seed):
    """Two players from the start, and three in the last round."""
    rules, pick = tiny(seed, rounds=3), random.Random(seed)
    plain, house = PlainTable(rules), house_of(rules, 2)
    for players, number, place in (2, 1, 0), (2, 2, 1), (2, 3, 0), (3, 3, 0), (3, 3, 1):
        scores = tuple(pick.choice([0, 300, 400, 900]) * (number > 1) for _ in range(players))
        streaks = tuple(pick.randrange(max(house.streak, 1)) for _ in range(players))
        state = state_of(rules, Standing(scores, streaks, place, number))
        expected = plain.fresh(Game(scores, streaks, 0, (4 - number) * players - place))
        assert value_function_at(rules, state).wins(state) == approx(list(expected), abs=1e-6)


class PlainAlone(PlainTable):
    """Values are as `worth(score, streak)` gives them after the turn."""

    def __init__(self, rules, worth):
        super().__init__(rules)
        self.worth = worth

    def end(self, game, how, total=0, dice=0):
        rules, score = self.rules, game.scores[0] + total
        streak = game.streaks[0] + 1 if rules.farkle_streak and how == "farkle" else 0
        if streak and streak == rules.farkle_streak:
            lost = score if rules.streak_penalty == "all" else rules.streak_penalty
            score, streak = max(score - lost, rules.score_floor), 0
        return np.array([self.worth(score, streak)])


@pytest.mark.kernels
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rounds", [0, 4])
def test_each_turn_alone_is_the_best_before_the_rest(seed, rounds):
    rules = tiny(
        seed,
        **({"rounds": rounds, "instant_win": ()} if rounds else {"bank_step": 0, "target": 400}),
    )
    alone, scale = Alone(rules), 100_000

    def figure(score, streak, number):
        state = state_of(rules, Standing((score,), (streak,), 0, number * bool(rounds)))
        return alone.figure(alone.wins(state)[0], state)

    def worth(score, streak):
        if rounds:
            return 0.5 + (score + figure(score, streak, 3)) / scale
        return 1 - (score < rules.target and figure(score, streak, 3)) / scale

    for score in (0, 200, 300):
        (value,) = PlainAlone(rules, worth).fresh(Game((score,), (0,)))
        expected = (value - 0.5) * scale - score if rounds else 1 + (1 - value) * scale
        assert figure(score, 0, 2) == approx(expected, abs=1e-5)


@pytest.mark.slow
def test_simulated_games_agree():
    rules = load(rounds=3)
    first = farkle.tournament(["to-win", "to-win"], rules, games=40_000, seed=1).seats[0]
    assert first == approx(farkle.solve(rules).win, abs=0.008)


def test_the_estimate_serves_larger_tables():
    result = farkle.solve(load(rounds=3), scores="500,1500,0", round=2)
    assert result.method == "estimate"
    assert result.wins[1] > result.wins[0] > result.wins[2] > 0


@pytest.mark.parametrize(
    ("keys", "asked", "cause"),
    [
        ({"rounds": 5}, {"scores": "500,0"}, "--round N"),
        ({"rounds": 5}, {"scores": "500,0", "round": 6}, "1 to 5"),
        ({}, {"scores": "500,0", "round": 2}, "Set rounds"),
        ({"rounds": 5}, {"players": 3, "method": "exact"}, "only two players"),
    ],
)
def test_refusals(keys, asked, cause):
    with pytest.raises(SimfarkleError, match=cause):
        farkle.solve(load(**keys), **asked)


def test_advice_refuses_a_score_before_any_turn():
    with pytest.raises(SimfarkleError, match="only the seats before yours"):
        farkle.advise("115234", load(rounds=5), scores="500,0", round=1)
