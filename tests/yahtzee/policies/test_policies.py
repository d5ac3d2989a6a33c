import itertools
import pickle

import cloudpickle
import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, yahtzee
from simfarkle.core.games.contests import Games
from simfarkle.core.run.jobs import seed_key
from simfarkle.core.run.seating import Seating
from simfarkle.yahtzee.engine.simulate import YahtzeeEngine, play_games
from simfarkle.yahtzee.policies.built_in import many_policies, seat_players
from simfarkle.yahtzee.policies.players import TargetPlayer
from tests.yahtzee import plain

pytestmark = pytest.mark.kernels

RULES = yahtzee.Rules.load("official", boxes="fives,sixes,full-house,yahtzee", upper_threshold=30)


def commonest(dice):
    face = max(dice, key=lambda die: (dice.count(die), die))
    return tuple(die for die in dice if die == face)


class Collector(yahtzee.Policy):
    def keep(self, turn):
        return commonest(turn.dice)

    def box(self, turn):
        return max(turn.options, key=turn.options.get)


class Moody(Collector):
    def keep(self, turn):
        return commonest(turn.dice) if turn.upper < 15 or turn.has_yahtzee else []


class BestBoxes(yahtzee.Policy):
    def keep(self, turn):
        return commonest(turn.dice)


@pytest.mark.parametrize("policy", [Collector, Moody])
def test_games_match_the_plain_game(policy):
    def keep(sheet, dice, left):
        sulks = policy is Moody and sheet.upper >= 15 and not sheet.has_yahtzee
        return () if sulks else commonest(dice)

    def box(sheet, dice):
        options = plain.options(RULES, sheet, dice)
        return max(options, key=options.get)

    expected = [plain.play(RULES, keep, box, 7, trial, seat=1) for trial in range(600)]
    assert max(expected) > 200  # some earned a Yahtzee bonus
    player = seat_players([policy()], RULES)[0]
    assert play_games([player] * 2, seed_key(7), 0, 600)[1].tolist() == expected


def test_simulated_means_agree_with_exact_ones():
    field = ["optimal", "greedy", "random", Collector, BestBoxes, Moody, "target:90"]
    result = yahtzee.compare(field, RULES, games=20_000, seed=1)
    for row in result.rows[:5]:
        assert row.mean == approx(row.exact_mean, abs=4 * row.se)
        assert row.exact_mean <= result.rows[0].exact_mean
    assert [row.exact_mean for row in result.rows[5:]] == [None, None]
    assert yahtzee.evaluate(Collector, RULES).expected == approx(result.rows[3].exact_mean)
    with pytest.raises(SimfarkleError, match="no exact results"):
        yahtzee.evaluate(Moody, RULES)


def test_greedy_is_best_in_a_game_of_one_round():
    rules = yahtzee.Rules(boxes="sixes", upper_threshold=18)
    assert yahtzee.evaluate("greedy", rules).expected == approx(yahtzee.solve(rules).expected)


def test_target_reaches_its_score_as_often_as_it_should():
    player = TargetPlayer(RULES, 110)
    reached = (play_games([player], seed_key(1), 0, 40_000) >= 110).mean()
    assert reached == approx(player.chance, abs=4 * 0.5 / 200)
    assert player.chance > sum(yahtzee.solve(RULES).distribution[110:]) + 0.005


def test_a_rare_target_does_not_pass_for_an_impossible_one():
    rules = yahtzee.Rules(boxes="fives,sixes", rolls=1)
    notes = str(yahtzee.compare(["target:55", "target:56"], rules, games=10, seed=1))
    assert f"target:55 reaches its target in exactly {100 * 2 / 6**10:.8f}%" in notes
    assert "target:56 reaches its target in exactly 0.0000%" in notes


def test_a_policy_can_fall_back_on_a_built_in_one():
    class Deferring(yahtzee.Greedy):
        def box(self, turn):
            return super().box(turn)

    rows = yahtzee.compare([Deferring, "greedy"], RULES, games=100, seed=1).rows
    assert (rows[0].policy, rows[0].mean) == ("Deferring", rows[1].mean)


def test_tallies_do_not_depend_on_chunks_or_on_pickling():
    field = many_policies(["optimal", "random", "target:90", Collector, Moody])[0]
    match = Games(YahtzeeEngine(seat_players(field, RULES)), Seating(5, 5, shuffle=True))
    key = seed_key(3)
    unused = pickle.loads(cloudpickle.dumps(match))
    whole = match(key, 0, 300)
    parts = unused(key, 0, 1), pickle.loads(cloudpickle.dumps(match))(key, 1, 300)
    for name, sums in whole.items():
        assert np.array_equal(sums, parts[0][name] + parts[1][name])


def test_replays_are_the_games_of_the_tournament():
    field = ["optimal", "greedy", "optimal"]
    replays = [yahtzee.replay(field, RULES, seed=5, game=number) for number in range(1, 13)]
    for row in yahtzee.tournament(field, RULES, games=12, seed=5).rows:
        shares = [(row.policy in game.winners) / len(game.winners) for game in replays]
        assert row.win_share == approx(np.mean(shares))
    for card in itertools.chain(*(game.scorecards for game in replays)):
        assert sum(card.values()) == 2 * card["total"]


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({}, "must define keep"),
        ({"keep": lambda self, turn: [6] * 5}, "not some of the dice rolled"),
        ({"keep": lambda self, turn: None}, "not some of the dice rolled"),
        ({"box": lambda self, turn: "sixes"}, "not one of turn.options"),
        ({"box": lambda self, turn: turn.open[-1]}, "not one of turn.options"),  # a forced joker
        ({"box": lambda self, turn: 1 / 0}, "raised ZeroDivisionError"),
        (
            {"keep": lambda self, turn, n=itertools.count(): turn.dice[: next(n) % 2]},  # noqa: B008
            "two different answers",
        ),
    ],
)
def test_a_misbehaving_policy_is_refused(methods, message):
    with pytest.raises(SimfarkleError, match=message):
        yahtzee.compare(type("Bad", (yahtzee.Policy,), methods), RULES, games=10)
