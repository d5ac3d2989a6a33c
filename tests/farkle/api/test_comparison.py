import itertools

import numpy as np
import pytest
from pytest import approx

from simfarkle import farkle
from tests import plain_streams
from tests.farkle import plain
from tests.farkle.house_rules import random_rules, with_further_keys

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize(
    ("policy", "mean"),
    [
        ("bank:300", 478.692346),
        ("bank:500", 433.050222),
        ("bank:350,roll-with=4", 525.668662),
        ("table:350/250/450/1050/3100/17750,keep=most", 533.075193),
        ("table:350/250/450/1050/3100/17750", 582.317214),
        ("max-points", 582.317214),
    ],
)
def test_reference_means(policy, mean):
    exact = farkle.evaluate(policy)
    assert exact.mean == approx(mean, abs=1e-6)
    assert sum(row.probability for row in exact.rows) == approx(1, abs=1e-12)
    assert sum(row.points * row.probability for row in exact.rows) == approx(mean, abs=1e-6)


@pytest.mark.parametrize("seed", range(18))
def test_random_house_rules(seed):
    rules, pick = random_rules(seed), np.random.default_rng(seed)
    rules = rules if seed < 12 else with_further_keys(rules, seed)
    field = ["max-points", "random", "bank:400", farkle.Table(pick.integers(0, 3000, rules.dice))]
    turns = 200_000
    result = farkle.compare(field, rules, turns=turns, seed=seed)
    best = farkle.thresholds(rules).expected
    assert result.rows[0].exact_mean == approx(best, abs=1e-7)
    for policy, row in zip(field, result.rows, strict=True):
        exact = farkle.evaluate(policy, rules)
        assert row.exact_mean <= best + 1e-7
        assert row.mean == approx(row.exact_mean, abs=4.5 * row.se)
        assert row.sd == approx(exact.sd, rel=0.05)
        assert row.farkle_rate == approx(exact.farkle_rate, abs=4.5 * 0.5 / turns**0.5)


def plain_turn(rules, seed, trial, wants_to_bank):
    stream, depth = plain_streams.trial_stream(seed, trial), itertools.count()

    def next_roll(dice):
        index, second = divmod(next(depth), 2)
        used = max(rules.dice, rules.last_die_tries) * second
        return plain_streams.faces(plain_streams.draw(stream, index) * 6**used % 2**64, dice)

    return plain.play_turn(rules, next_roll, wants_to_bank)


@pytest.mark.parametrize("seed", range(11))
def test_the_kernel_plays_the_same_turns_as_the_plain_game(seed):
    rules, turns = random_rules(seed), 1500
    if seed >= 5:
        rules, turns = with_further_keys(rules, seed, dice=seed - 2), 400
    result = farkle.compare(["bank:300", "bank:600,roll-with=4"], rules, turns=turns, seed=seed)
    points = []
    for row, wants_to_bank in zip(
        result.rows, [lambda t, n: t >= 300, lambda t, n: t >= 600 and n < 4], strict=True
    ):
        played = [plain_turn(rules, seed, trial, wants_to_bank) for trial in range(turns)]
        points.append(np.array([banked or 0 for banked in played]))
        assert (row.mean, row.sd) == approx((points[-1].mean(), points[-1].std(ddof=1)))
        assert row.farkle_rate == played.count(None) / turns
    (gap,), paired = result.differences, points[1] - points[0]
    assert (gap.policy, gap.against) == ("bank:600,roll-with=4", "bank:300")
    assert (gap.difference, gap.se) == approx((paired.mean(), paired.std(ddof=1) / turns**0.5))
    assert gap.high - gap.low == approx(2 * 1.96 * gap.se, rel=1e-4)


def test_a_seed_gives_the_same_bits_whatever_the_workers_or_the_field():
    def rows(field, seed, workers):
        return farkle.compare(field, turns=300_001, seed=seed, workers=workers).rows

    field = ["max-points", "random"]
    assert rows(field, 7, 1) == rows(field, 7, 2) == rows(field, 7, 5) != rows(field, 8, 1)
    assert rows(["random"], 7, 2)[0] == rows(field, 7, 2)[1]


def test_equal_policies_are_too_close_to_call():
    result = farkle.compare(["bank:300", "bank:300"], turns=100)
    assert [row.policy for row in result.rows] == ["bank:300", "bank:300 (2)"]
    assert "too close to call" in result.verdict
    assert result.seed < 2**53
