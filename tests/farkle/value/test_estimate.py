"""The fitted model: its compiled and plain forms, its slopes, and how near the truth it gets."""

import numpy as np
import pytest
from pytest import approx

from scripts.estimate import check, training
from scripts.estimate.self_play import states_from_play
from simfarkle import farkle
from simfarkle.farkle.model.state import Standing, house_of, new_states, state_of
from simfarkle.farkle.value.estimate.model import FEATURES, layers
from simfarkle.farkle.value.estimate.values import estimate
from simfarkle.farkle.value.last_turns import LastTurns
from tests.farkle.house_rules import random_rules, with_further_keys

SHORT = farkle.Rules.load("busche-neller", target=2000)


@pytest.mark.kernels
@pytest.mark.parametrize(("seed", "players"), [(0, 3), (1, 2), (2, 8), (3, 4), (4, 5)])
def test_the_compiled_model_values_endings_as_the_plain_one(seed, players):
    streaks = {"farkle_streak": 3, "streak_penalty": 100 * (seed % 2), "score_floor": -200}
    rules = random_rules(seed, target=1500, min_bank=0, opening=200, press=seed != 3, **streaks)
    rules = with_further_keys(rules, seed, dice=4)
    estimated = estimate(rules, players)
    states = states_from_play(rules, players, estimated.model, 30)
    tops = estimated.tops(states, 60)
    compiled, plain = (estimated.terminal_values(states, tops, way) for way in (True, False))
    valued = np.arange(tops.max() + 1) <= tops[:, None]
    assert np.abs(compiled.bank[valued] - plain.bank[valued]).max() < 1e-12
    assert compiled.scoreless == approx(plain.scoreless, abs=1e-12)
    assert 0 <= plain.bank[valued].min() < plain.bank[valued].max() <= 1


def test_with_one_rival_to_come_the_estimate_values_banks_exactly():
    rules = farkle.Rules(target=2000)
    state = state_of(rules, Standing((1500, 1100, 2200), (0, 0, 0)))
    estimated, exact = (
        values.terminal_values(state, np.array([100])).bank[0, 15:101]
        for values in (estimate(rules, 3), LastTurns(rules, state, 0))
    )
    assert estimated == approx(exact, abs=1e-6)


def test_the_slopes_are_those_of_small_changes():
    random = np.random.default_rng(0)
    network, features = training.first_writer(FEATURES, random), random.normal(size=(FEATURES, 7))
    for array in network:
        array += random.normal(0, 0.2, array.shape)
    *hidden, outputs = layers(network, features)
    weights = random.normal(size=outputs.shape)
    for array, slope in zip(
        network, training.slopes_of(network, features, *hidden, weights), strict=True
    ):
        array.flat[2] += 1e-7
        assert ((layers(network, features)[-1] - outputs) * weights).sum() / 1e-7 == approx(
            slope.flat[2], abs=1e-4
        )
        array.flat[2] -= 1e-7


def test_an_estimate_says_so_and_carries_its_error():
    result = farkle.solve(SHORT, scores="500,1500,0,1000")
    assert (result.method, sum(result.wins)) == ("estimate", approx(1))
    assert np.argmax(result.wins) == 1
    assert "about" in result.verdict
    best, second, *_ = farkle.advise("115234", SHORT, scores="500,1500,0,1000").rows
    assert best.low < best.value < best.high
    assert (best.se, best.loss_se) == (result.se, 0)
    assert 0 < second.loss_se <= best.se


@pytest.mark.parametrize(
    "keys",
    [
        {"target": 2_000_000},
        {"target": 50},
        {"rounds": 1},
        {"dice": 3, "opening": 1000, "farkle_streak": 1, "streak_penalty": "all"},
        pytest.param({"one": 1, "five": 7, "target": 3000}, marks=pytest.mark.slow),
    ],
)
def test_rules_far_from_those_of_the_fitting_still_give_chances(keys):
    estimated = estimate(rules := farkle.Rules(**keys), 5)
    wins = estimated.wins(new_states(house_of(rules, 5), 1))
    assert sum(wins) == approx(1)
    assert wins == approx([0.2] * 5, abs=0.2)
    assert 0 < estimated.accuracy.move_error < estimated.accuracy.error


@pytest.mark.slow
@pytest.mark.parametrize("number", range(4))
def test_the_estimate_is_as_near_the_exact_chances_as_it_says(number):
    errors = check.against_exact([SHORT, *check.short_games(3)][number], 60)
    assert errors.mean < 0.01
    assert errors.root_mean_square < 1.5 * errors.stated


@pytest.mark.slow
def test_the_estimate_holds_its_own_against_exact_play():
    field = ["to-win,method=estimate", *["to-win,method=exact"] * 2]
    assert farkle.tournament(field, SHORT, games=60_000, seed=1).rows[0].win_share > 0.326
