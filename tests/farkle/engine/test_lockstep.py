"""Games by the fast loop against the same games by the general one, and plainly."""

import random

import numpy as np
import pytest

from simfarkle import farkle
from simfarkle.core.run.jobs import seed_key
from simfarkle.core.run.seating import Seating
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import deal, final_scores, games_from, new_games
from simfarkle.farkle.model.loadouts import parse_loadouts, pools_of
from simfarkle.farkle.model.state import Standing
from simfarkle.farkle.policies.text import one_policy
from tests.farkle.engine.test_games import (
    FIELD,
    Blind,
    Chaser,
    assert_same_games,
    further_game_rules,
    random_game_rules,
)

pytestmark = pytest.mark.kernels

KEY = seed_key(3)


def dealt(starts, first, games):
    return deal(
        starts.take(np.arange(games) % len(starts.policies)), KEY, first + np.arange(games), True
    )


def turns_in_step(arena, starts):
    """Their share of all the turns of some games."""
    games = dealt(starts, 0, 500)
    arena.play_quickly(games)
    quick = games.turns.sum()
    arena.play_on(games)
    return quick / games.turns.sum()


def assert_no_difference(rules, field, starts, games, pools=()):
    arena = Arena(rules, [*map(one_policy, field)], starts.policies.shape[1], pools=pools)
    for first in (7, 7 + games, 7 + 2 * games):
        quick, slow = dealt(starts, first, games), dealt(starts, first, games)
        arena.play_quickly(quick)
        arena.play_on(quick)
        arena.play_on(slow)
        assert np.array_equal(quick.winners, slow.winners)
        assert np.array_equal(quick.turns, slow.turns)
        assert np.array_equal(*(final_scores(arena.roster.house, each) for each in (quick, slow)))
    return arena


@pytest.mark.parametrize("seed", range(24))
def test_random_house_rules(seed):
    rules, players = (further_game_rules if seed % 2 else random_game_rules)(seed), 2 + seed % 7
    field = random.Random(seed).choices([*FIELD[:4], Blind], k=players)
    assert_no_difference(rules, field, new_games(rules, [range(players)]), 1100 // players)


@pytest.mark.parametrize("preset", ["miami", "facebook"])
def test_most_turns_are_quick_and_are_those_of_the_plain_game(preset):
    rules, field = farkle.Rules.load(preset), [one_policy(policy) for policy in FIELD[:2]]
    assert turns_in_step(Arena(rules, field, 2), new_games(rules, [range(2)])) > 0.9
    assert_same_games(rules, field, 4, 30)


def test_a_users_policy_is_quick_once_it_has_answered():
    rules = farkle.Rules()
    starts = new_games(rules, [range(2)])
    arena = assert_no_difference(rules, [Blind, "bank:300"], starts, 2500)
    assert turns_in_step(arena, starts) > 0.5


def test_a_policy_that_begins_to_read_the_scores_leaves_it():
    rules = farkle.Rules(target=3000)
    assert_no_difference(rules, [Chaser, "bank:300"], new_games(rules, [[0, 1]]), 1500)


def test_many_lineups_and_drawn_seats():
    rules = farkle.Rules(target=3000)
    assert_no_difference(rules, FIELD[:4], new_games(rules, [[0, 1], [0, 3], [2, 0]]), 1500)
    seats = Seating(4, 4, shuffle=True).seats(KEY, 0, 1200)
    assert_no_difference(rules, FIELD[:4], new_games(rules, seats.T), 1200)


@pytest.mark.parametrize("scores", [(500, 0, 2500), (1000, 3100, 0)])
def test_from_given_scores(scores):
    rules = farkle.Rules(target=3000, equal_turns=True, farkle_streak=3, streak_penalty=500)
    starts = games_from(rules, 1, Standing(scores, (2, 0, 1), 1))
    starts.policies[:] = range(3)
    assert_no_difference(rules, FIELD[:3], starts, 500)


def test_weighted_dice():
    rules = farkle.Rules.load("kingdom-come")
    starts = new_games(rules, [range(2)])
    pools = pools_of(parse_loadouts(rules, ["2 odd, lucky"], None, 2))
    arena = assert_no_difference(rules, ["bank:300", "max-points"], starts, 500, pools=pools)
    assert turns_in_step(arena, starts) > 0.5
