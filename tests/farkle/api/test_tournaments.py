import itertools
import pickle
import random

import cloudpickle
import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle
from simfarkle.core.run.jobs import seed_key
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import new_games
from simfarkle.farkle.policies.text import one_policy
from tests.farkle.engine.test_games import Chaser, assert_same_games
from tests.farkle.plain_game import PlainGame

SHORT = farkle.Rules(target=2000)
FIELD = ["bank:300", "max-points", "bank:1000,press=always"]


def policy(**methods):
    return type("Mine", (farkle.Policy,), {"bank": lambda self, turn: turn.total >= 300, **methods})


def figures(result):
    return {**result.to_dict(), "seconds": None}


@pytest.mark.parametrize(
    ("press", "share"), [("never", 0.6051), ("always", 0.5319), ("points", 0.4758)]
)
def test_reference_shares(press, share):
    field = [f"bank:350,roll-with=4,press={press}", f"bank:300,press={press}"]
    row = farkle.tournament(field, games=500_000, seed=1).rows[0]
    assert row.win_share == approx(share, abs=0.0003 + 3 * row.se)


@pytest.mark.kernels
def test_the_figures_are_those_of_the_plain_games():
    rules, games = farkle.Rules(target=500, opening=0), 300
    result = farkle.tournament(FIELD, rules, games=games, seed=3, shuffle=False)
    shares, turns = np.zeros((games, 3)), []
    for number in range(games):
        game = PlainGame(rules, [one_policy(text) for text in FIELD], 3, number)
        winners = game.play()
        shares[number, winners] = 1 / len(winners)
        turns.append(game.turns)
    assert [row.win_share for row in result.rows] == approx(shares.mean(axis=0))
    assert [row.se for row in result.rows] == approx(shares.std(axis=0, ddof=1) / games**0.5)
    by_seat = [np.roll(row, -number) for number, row in enumerate(shares)]
    assert result.seats == approx(np.mean(by_seat, axis=0))
    assert result.turns == approx(np.mean(turns))


@pytest.mark.kernels
def test_players_who_tie_share_the_win():
    class Level(farkle.Policy):
        def bank(self, turn):
            return turn.score + turn.total >= max(turn.opponents) or not turn.last_turn

    rules = farkle.Rules(target=300, opening=0)
    told = [farkle.replay([Level] * 2, rules, game=game, seed=1) for game in range(1, 41)]
    assert any("tie" in game.verdict for game in told)
    first = np.mean([("Level" in game.winners) / len(game.winners) for game in told])
    result = farkle.tournament([Level] * 2, rules, games=40, seed=1)
    assert [row.win_share for row in result.rows] == approx([first, 1 - first])


@pytest.mark.kernels
@pytest.mark.parametrize("round_robin", [False, True])
def test_a_seed_gives_the_same_bits_whatever_the_workers(round_robin):
    def play(seed, workers):
        how = {"games": 2001, "seed": seed, "workers": workers, "round_robin": round_robin}
        return figures(farkle.tournament([Chaser, "random", "max-points"], SHORT, **how))

    assert play(7, 1) == play(7, 4) != play(8, 1)


@pytest.mark.kernels
def test_a_round_robin_is_every_pairs_own_tournament():
    result = farkle.tournament(FIELD, SHORT, games=999, seed=2, round_robin=True)
    seats = []
    for first, second in itertools.combinations(range(3), 2):
        pair = farkle.tournament([FIELD[first], FIELD[second]], SHORT, games=999, seed=2)
        assert result.matrix[first][second] == approx(pair.rows[0].win_share)
        assert result.rows[second][f"vs_{first + 1}"] == approx(pair.rows[1].win_share)
        assert result.matrix_se[first][second] == approx(pair.rows[0].se)
        seats.append(pair.seats)
    assert result.seats == approx(np.mean(seats, axis=0))
    assert result.rows[0].win_share == approx(np.mean(result.matrix[0][1:]))
    longer = farkle.tournament(FIELD, SHORT, games=20_000, seed=2, round_robin=True)
    assert longer.verdict.startswith("max-points is best")


@pytest.mark.kernels
@pytest.mark.parametrize("round_robin", [False, True])
def test_players_who_never_bank_leave_games_unfinished(round_robin):
    field = [policy(bank=lambda self, turn: False), "table:never/never/never/never/never/never"]
    result = farkle.tournament(field, games=20, round_robin=round_robin)
    assert result.unfinished == 20
    assert [row.win_share for row in result.rows] == [0, 0]
    assert "20 games were stopped unfinished" in str(result)
    assert "unfinished after 2,000 turns" in farkle.replay(field).verdict


@pytest.mark.kernels
def test_a_target_of_a_million_is_played_to_the_end():
    result = farkle.tournament(FIELD[:2], farkle.Rules(target=1_000_000), games=50, seed=1)
    assert result.unfinished == 0
    assert result.turns > 2000


coin, counter = random.Random(1), itertools.count()


@pytest.mark.kernels
@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"bank": lambda self, turn: 1 / (turn.score < 2000) > 0}, "ZeroDivisionError.* score"),
        ({"press": lambda self, turn: "no"}, r"press\(\) returned 'no'"),
        ({"keep": lambda self, turn, options: 0}, "not one of its options"),
        ({"bank": lambda self, turn: coin.random() < 0.9 + 0 * turn.score}, "two different"),
        ({"bank": lambda self, turn: next(counter) < 300 + 0 * turn.score}, "two different"),
        ({"press": lambda self, turn: coin.random() < 0.5}, "two different"),
        ({"keep": lambda self, turn, options: coin.choice(options)}, "two different"),
    ],
)
def test_a_bad_policy_is_named_with_the_position(methods, cause):
    with pytest.raises(SimfarkleError, match=f"Policy Mine: .*{cause}"):
        farkle.tournament(["bank:300", policy(**methods)], games=2000, seed=1)


@pytest.mark.kernels
def test_a_policy_is_not_asked_again_once_tabulated():
    asked = []
    field = [policy(bank=lambda self, turn: not asked.append(turn.score))(), farkle.BankAt(300)]
    arena, starts = Arena(SHORT, field, 2), new_games(SHORT, [range(2)])
    first, count = arena.play(starts, seed_key(1), 0, 500), len(asked)
    assert all(map(np.array_equal, arena.play(starts, seed_key(1), 0, 500), first))
    assert len(asked) == count
    travelled = pickle.loads(sent := cloudpickle.dumps(arena))
    assert all(map(np.array_equal, travelled.play(starts, seed_key(1), 0, 500), first))
    assert len(sent) < 100_000


@pytest.mark.kernels
def test_max_wins_plays_in_the_kernel_as_it_does_when_asked():
    assert_same_games(SHORT, ["max-wins", "max-points"], 1, 100)
    keys = {"opening_counts": "roll", "farkle_streak": 2, "streak_penalty": 500}
    rules = farkle.Rules(target=1000, press_hot_dice=True, score_floor=-500, **keys)
    assert_same_games(rules, ["random", "max-wins"], 2, 100)


@pytest.mark.parametrize(
    "rules",
    [
        SHORT,
        farkle.Rules.load("ten-thousand", target=2000, farkle_streak=2, streak_penalty="all"),
        pytest.param(farkle.Rules(), marks=pytest.mark.slow),
    ],
)
def test_simulated_max_wins_agrees_with_the_solver(rules):
    result = farkle.tournament(["max-wins"] * 2, rules, games=300_000, seed=1)
    assert result.seats[0] == approx(farkle.solve(rules).win, abs=3.5 * result.seats_se[0])


@pytest.mark.parametrize("round_robin", [False, True])
def test_exact_shares_agree_with_simulated_ones(round_robin):
    field = ["bank:300", "max-wins", "max-points,keep=simple"][: 2 + round_robin]
    exact = farkle.tournament(field, SHORT, exact=True, round_robin=round_robin)
    played = farkle.tournament(field, SHORT, games=200_000, seed=1, round_robin=round_robin)
    for known, row in zip(exact.rows, played.rows, strict=True):
        assert (known.win_share, known.se) == (approx(row.win_share, abs=4 * row.se), 0)
    assert exact.seats == approx(played.seats, abs=0.005)
    assert exact.verdict.startswith("max-wins is best")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tournament bank:300", "2 to 8 players"),
        ("tournament" + " bank:300" * 9, "--players"),
        ("tournament bank:300 --round-robin", "two policies or more"),
        ("tournament max-wins bank:300 bank:500", "two players, not 3"),
        ("tournament bank:300 bank:400 bank:500 --exact", "takes two policies"),
        ("tournament bank:300 bank:400 --exact --checkpoint c", "simulates nothing"),
        ("tournament bank:300 bank:400 --games 0", "games must be from 1"),
        ("replay bank:300 bank:400 --game 0", "game must be from 1"),
        ("advise 115 --scores 500,600,700 --rollouts 0", "rollouts must be from 1"),
    ],
)
def test_bad_requests(cli, line, cause):
    assert cause in cli.error(f"farkle {line}")


@pytest.mark.parametrize(
    ("line", "headline", "keys"),
    [
        ("tournament bank:300 random --games 1k --plot c.png", "seats seed", "policy win_share se"),
        (
            "tournament bank:300 random --games 1 --round-robin --plot c.svg",
            "matrix seats",
            "policy win_share se vs_1 vs_2",
        ),
        (
            "tournament bank:300 max-wins --exact --plot c.png",
            "seats differences",
            "policy win_share se going_first going_second",
        ),
        (
            "replay bank:300 random --seed 1",
            "scores winners",
            "turn policy roll keep action total score text",
        ),
        (
            "advise 115234 --scores 500,0,700 --rollouts 100",
            "objective seed",
            "keep action value loss se low high loss_se farkle at_stake",
        ),
        (
            "press --dice 3 --turn-total 700 --scores 500,900,700 --rollouts 100",
            "objective seed",
            "action value loss se low high loss_se farkle at_stake",
        ),
    ],
)
def test_commands(cli, line, headline, keys):
    line = f"farkle {line} --set target=2000"
    printed = cli.json(line)
    assert set(headline.split()) <= set(printed)
    assert list(printed["rows"][0]) == keys.split()
    assert "miami with target=2000" in cli(line.partition(" --plot")[0] + " --set target=2000")


def test_rollouts_say_that_they_are_estimates_and_know_a_farkle():
    advice = farkle.advise("1", turn_total=5000, scores=[6000, 500, 500], rollouts=2000, seed=1)
    assert "estimates" in str(advice)
    assert all(row.low <= row.value <= row.high for row in advice.rows)
    assert farkle.advise("2346", turn_total=200, scores=[0, 0, 0], rollouts=10).best is None
