"""Every estimate rests on these. The seeds are fixed, and each bound is about five sigma."""

import numpy as np
import pytest

from simfarkle import farkle
from simfarkle.core.inputs.notation import roll_numbers
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.run.jobs import seed_key
from simfarkle.core.run.streams import DECK, add_jokers, below, deal, draw, new_deck, trial_stream
from tests import plain_streams

pytestmark = pytest.mark.kernels


def assert_uniform(outcomes, kinds):
    """Chi-squared, on both sides: too even is as wrong as too lumpy."""
    counts = np.bincount(outcomes.ravel(), minlength=kinds)
    assert len(counts) == kinds
    expected, freedom = outcomes.size / kinds, kinds - 1
    chi_squared = ((counts - expected) ** 2).sum() / expected
    spread = 2 / (9 * freedom)  # Wilson and Hilferty: the cube root is nearly normal
    assert abs((chi_squared / freedom) ** (1 / 3) - 1 + spread) < 5 * spread**0.5


@kernel
def grid(key, first, trials, draws, kinds, nested):
    outcomes = np.empty((trials, draws), np.int64)
    for trial in range(trials):
        stream = trial_stream(key, first + trial)
        for index in range(draws):
            bits = draw(draw(stream, index), 0) if nested else draw(stream, index)
            outcomes[trial, index] = below(bits, kinds)
    return outcomes


def test_the_stream_is_splitmix():
    # SplitMix64's first output from the state 0.
    assert draw(np.uint64(0), 1) == 0xE220A8397B1DCDAF
    far = 10**12 - 1
    expected = plain_streams.draw(plain_streams.trial_stream(3, far), 0)
    assert grid(seed_key(3), far, 1, 1, 46656, False)[0, 0] == plain_streams.below(expected, 46656)


def test_faces_and_whole_rolls_are_equally_likely():
    rolls = farkle.roll(4_000_000, seed=1)
    for die in rolls.T:
        assert_uniform(die - 1, 6)
    assert_uniform(roll_numbers(rolls), 6**6)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("lag", [1, 2, 3, 64])
def test_neighbouring_trials_and_draws_are_independent(lag, nested):
    outcomes = grid(seed_key(lag), 0, 2000, 500, 216, nested)
    assert_uniform(outcomes[lag:] * 216 + outcomes[:-lag], 216**2)
    assert_uniform(outcomes[:, lag:] * 216 + outcomes[:, :-lag], 216**2)
    assert_uniform(outcomes[1:, :-lag] * 216 + outcomes[:-1, lag:], 216**2)


def test_the_two_rolls_of_one_draw_are_independent():
    key = seed_key(1)
    bits = np.array([draw(key, index) for index in range(20_000)], np.uint64)
    first, second = ((word >> 16) * 6**6 >> 48 for word in (bits, bits * np.uint64(6**6)))
    for die in range(6):  # the first roll's last two dice, against each die of the second
        assert_uniform((first % 36 * 6 + second // 6**die % 6).astype(int), 216)


def test_neighbouring_seeds_are_independent():
    outcomes = np.array([grid(seed_key(seed), 0, 200, 1, 36, False)[:, 0] for seed in range(2000)])
    assert_uniform(outcomes[:, 0], 36)
    assert_uniform(outcomes[1:] * 36 + outcomes[:-1], 36**2)
    assert_uniform(outcomes[1:, :-1] * 36 + outcomes[:-1, 1:], 36**2)


@kernel
def shuffles(key, trials, decks):
    ranks = np.empty((trials, 52), np.int64)
    for trial in range(trials):
        new_deck(decks[0], 1, trial_stream(key, trial))
        for place in range(52):
            ranks[trial, place] = deal(decks[0]) - 1
    return ranks


def test_shuffles_are_fair():
    ranks = shuffles(seed_key(1), 100_000, np.zeros(1, DECK))
    assert (np.sort(ranks, axis=1) == np.repeat(range(13), 4)).all()
    for place in range(52):
        assert_uniform(ranks[:, place], 13)
        assert_uniform(ranks[1:, place] * 13 + ranks[:-1, place], 13**2)
    for place in range(51):
        gaps = (ranks[:, place + 1] - ranks[:, place]) % 13
        assert (gaps == 0).mean() == pytest.approx(3 / 51, abs=0.004)
        assert_uniform((ranks[:, place] * 12 + gaps - 1)[gaps > 0], 13 * 12)


@pytest.mark.slow
def test_intervals_cover_the_exact_value_95_times_in_100(monkeypatch):
    from simfarkle.farkle.api import comparison

    rules, field = farkle.Rules(), [farkle.BankAt(300), farkle.MaxPoints()]
    plans = {policy: comparison.make_plan(policy, rules) for policy in field}
    monkeypatch.setattr(comparison, "make_plan", lambda policy, *_: plans[policy])
    runs, means, gaps = 600, 0, 0
    for seed in range(runs):
        result = farkle.compare(field, rules, turns=5000, seed=seed, workers=1)
        (first, second), (gap,) = result.rows, result.differences
        means += abs(first.mean - first.exact_mean) <= 1.96 * first.se
        gaps += gap.low <= second.exact_mean - first.exact_mean <= gap.high
    assert 0.92 < means / runs < 0.98
    assert 0.92 < gaps / runs < 0.98


@kernel
def deal_with_jokers(key, decks, jokers, records):
    new_deck(records[0], decks, key)
    add_jokers(records[0], jokers)
    return [deal(records[0]) for _ in range(records[0].in_stock)]


def test_the_largest_deck_deals_every_card_and_joker_once():
    dealt = deal_with_jokers(seed_key(1), 8, 32, np.zeros(1, DECK))
    assert np.bincount(dealt).tolist() == [0, *[32] * 14]
