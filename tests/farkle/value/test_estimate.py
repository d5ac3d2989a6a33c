"""The fitted model: its compiled and plain forms, its slopes, and how near the truth it gets."""

import numpy as np
import pytest
from pytest import approx

from simfarkle import farkle
from simfarkle.farkle.model.state import Standing, state_of
from simfarkle.farkle.value import methods
from simfarkle.farkle.value.estimate import fitting
from simfarkle.farkle.value.estimate.fitting import fit_model
from simfarkle.farkle.value.estimate.model import FEATURES, layers
from simfarkle.farkle.value.estimate.self_play import states_from_play
from simfarkle.farkle.value.last_turns import LastTurns
from simfarkle.farkle.value.methods import estimate
from tests.farkle.house_rules import random_rules, with_further_keys

SHORT = farkle.Rules.load("busche-neller", target=2000)


@pytest.mark.kernels
@pytest.mark.parametrize(("seed", "players"), [(0, 3), (1, 2), (2, 8), (3, 4), (4, 5)])
def test_the_compiled_model_values_endings_as_the_plain_one(rough_estimates, seed, players):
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


def test_with_one_rival_to_come_the_estimate_values_banks_exactly(rough_estimates):
    rules = farkle.Rules(target=2000)
    state = state_of(rules, Standing((1500, 1100, 2200), (0, 0, 0)))
    estimated, exact = (
        values.terminal_values(state, np.array([100])).bank[0, 15:101]
        for values in (estimate(rules, 3), LastTurns(rules, state, 0))
    )
    assert estimated == approx(exact, abs=1e-6)


def test_the_slopes_are_those_of_small_changes():
    random = np.random.default_rng(0)
    network, features = fitting.new_network(3, random), random.normal(size=(FEATURES, 7))
    for array in network:
        array += random.normal(0, 0.2, array.shape)
    *hidden, outputs = layers(network, features)
    weights = random.normal(size=outputs.shape)
    for array, slope in zip(
        network, fitting._slopes(network, features, *hidden, weights), strict=True
    ):
        array.flat[2] += 1e-7
        assert ((layers(network, features)[-1] - outputs) * weights).sum() / 1e-7 == approx(
            slope.flat[2], abs=1e-4
        )
        array.flat[2] -= 1e-7


def test_threads_do_not_change_the_model():
    (one, errors), (two, again) = (fit_model(SHORT, 3, workers, 0.01) for workers in (1, 2))
    assert all((a == b).all() for a, b in zip(one.strength, two.strength, strict=True))
    assert (errors == again).all()


def test_an_estimate_says_so_and_carries_its_error(rough_estimates):
    result = farkle.solve(SHORT, scores="500,1500,0,1000")
    assert (result.method, sum(result.wins)) == ("estimate", approx(1))
    assert np.argmax(result.wins) == 1
    assert "about" in result.verdict
    best, second, *_ = farkle.advise("115234", SHORT, scores="500,1500,0,1000").rows
    assert best.low < best.value < best.high
    assert (best.se, best.loss_se) == (result.se, 0)
    assert 0 < second.loss_se <= best.se


@pytest.mark.slow
def test_the_estimate_is_as_near_the_exact_chances_as_it_says(monkeypatch):
    monkeypatch.setattr(methods, "EFFORT", 0.3)
    errors = []
    for scores in states_from_play(SHORT, 3, estimate(SHORT, 3).model, 200).scores * 50:
        exact, rough = (farkle.solve(SHORT, scores=scores, method=m) for m in ("exact", "estimate"))
        errors.append(np.subtract(rough.wins, exact.wins))
    assert np.abs(errors).mean() < 0.01
    assert np.sqrt(np.square(errors).mean()) < 1.5 * rough.se
    field = ["to-win,method=estimate", *["to-win,method=exact"] * 2]
    assert farkle.tournament(field, SHORT, games=60_000, seed=1).rows[0].win_share > 0.326
