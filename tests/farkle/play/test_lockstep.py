"""Games that begin in lockstep against the same games played a turn at a time, and plainly."""

import random

import numpy as np
import pytest

from simfarkle import farkle
from simfarkle.core.run.seating import Seating
from simfarkle.core.run.seeds import seed_key
from simfarkle.farkle.model.loadouts import parse_loadouts, pools_of
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.play import shortcut
from simfarkle.farkle.play.arena import Arena, new_batch
from simfarkle.farkle.play.state import games_from, new_games
from simfarkle.farkle.policies.text import one_policy
from tests.farkle.play.test_games import (
    FIELD,
    Blind,
    Chaser,
    assert_same_games,
    further_game_rules,
    random_game_rules,
)

pytestmark = pytest.mark.kernels

KEY = seed_key(3)


@pytest.fixture(autouse=True)
def _at_once_and_in_small_pieces(monkeypatch):
    monkeypatch.setattr(shortcut, "_repays", lambda games, steps: True)
    monkeypatch.setattr(shortcut, "_PIECE", 1000)


def turns_in_step(arena, starts):
    """Their share of all the turns of some games."""
    batch, turns = new_batch(starts, KEY, 0, 500, True), 0
    for piece in arena._shortcut.pieces(batch):
        turns += piece.under_way["turns"].sum()
        while not arena.advance(piece, 1000):
            pass
    return turns / batch.turns.sum()


def assert_no_difference(rules, field, starts, games, paired=True, pools=()):
    players = int(np.count_nonzero(starts["policies"][0]) + 1)
    arenas = [Arena(rules, [*map(one_policy, field)], players, pools=pools) for _ in range(2)]
    arenas[1]._shortcut.pieces = lambda batch: [batch]
    for first in (7, 7 + games, 7 + 2 * games):
        quick, slow = (
            arena.play_scored(starts, KEY, first, first + games, paired, paired) for arena in arenas
        )
        assert all(map(np.array_equal, quick, slow))
    return arenas[0]


@pytest.mark.parametrize("seed", range(24))
def test_random_house_rules(seed):
    rules, players = (further_game_rules if seed % 2 else random_game_rules)(seed), 2 + seed % 7
    field = random.Random(seed).choices([*FIELD[:4], Blind], k=players)
    assert_no_difference(rules, field, new_games([range(players)]), 1100 // players)


@pytest.mark.parametrize("preset", ["miami", "facebook"])
def test_most_turns_take_the_shortcut_and_are_those_of_the_plain_game(preset):
    rules, field = farkle.Rules.load(preset), [one_policy(policy) for policy in FIELD[:2]]
    assert turns_in_step(Arena(rules, field, 2), new_games([range(2)])) > 0.9
    assert_same_games(rules, field, 4, 30)


def test_a_users_policy_takes_it_once_it_has_answered():
    starts = new_games([range(2)])
    arena = assert_no_difference(farkle.Rules(), [Blind, "bank:300"], starts, 2500)
    assert turns_in_step(arena, starts) > 0.5


def test_a_policy_that_begins_to_read_the_scores_leaves_it():
    assert_no_difference(farkle.Rules(target=3000), [Chaser, "bank:300"], new_games([[0, 1]]), 1500)


def test_many_lineups_and_drawn_seats():
    rules = farkle.Rules(target=3000)
    assert_no_difference(rules, FIELD[:4], new_games([[0, 1], [0, 3], [2, 0]]), 500)
    seats = Seating(4, 4, shuffle=True).seats(KEY, 0, 1200)
    assert_no_difference(rules, FIELD[:4], new_games(seats.T), 1200, False)


@pytest.mark.parametrize("scores", [(500, 0, 2500), (1000, 3100, 0)])
def test_from_given_scores(scores):
    rules = farkle.Rules(target=3000, equal_turns=True, farkle_streak=3, streak_penalty=500)
    starts = games_from(rules, 1, Standing(scores, (2, 0, 1), 1))
    starts["policies"][:, :3] = range(3)
    assert_no_difference(rules, FIELD[:3], starts, 500)


def test_weighted_dice():
    rules, starts = farkle.Rules.load("kingdom-come"), new_games([range(2)])
    pools = pools_of(parse_loadouts(rules, ["2 odd", "lucky"], None, 2))
    arena = assert_no_difference(rules, ["bank:300", "max-points"], starts, 500, pools=pools)
    assert turns_in_step(arena, starts) > 0.5
