"""`tournament`, in every game: fair seats, and no verdict that the games do not carry."""

import itertools
import math
import threading
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from simfarkle import farkle, golf, trash, yahtzee
from simfarkle.core.games.contests import no_outcomes, seat_shares, win_shares
from simfarkle.core.report.estimates import Z95, Paired
from simfarkle.core.run.jobs import merge, seed_key
from simfarkle.core.run.seating import Seating


class Jealous(yahtzee.Policy):
    """Its moves depend on who has played before it."""

    def keep(self, turn):
        return turn.dice[: (turn.rivals[0].score + 2 * turn.rivals[-1].score) % 5]


FIELDS = {
    "farkle": (farkle, farkle.Rules(target=1500), ["bank:300", "max-points", "random", "bank:900"]),
    "yahtzee": (
        yahtzee,
        yahtzee.Rules(boxes="ones,sixes,chance"),
        [Jealous, "greedy", "random", "optimal"],
    ),
    "golf": (golf, golf.Rules(holes=2), ["expected", "threshold:4", "random", "threshold:8"]),
    "trash": (trash, trash.Rules(cards=3, goal=1), ["take", "draw", "take"]),
}
LARGER_TABLES = ["farkle", "yahtzee", "golf"]


def played_in_their_seats(game, rules, field, seating, games):
    """`[game, policy]`: its share, with each game played apart at a table that keeps its order."""
    seats = seating.seats(seed_key(1), 0, games).T
    in_order = {} if game is trash else {"shuffle": False}
    shares = np.full((games, len(field)), np.nan)
    for table in np.unique(seats, axis=0):
        seated = [field[policy] for policy in table]
        rows = game.games(seated, rules, games=games, seed=1, **in_order).to_frame()
        here = (seats == table).all(axis=1)
        shares[np.ix_(here, table)] = rows.filter(like="share_")[here]
    return shares


@pytest.mark.kernels
@pytest.mark.parametrize("name", LARGER_TABLES)
def test_three_draw_their_seats_in_every_verb(name):
    game, rules, field = FIELDS[name]
    field, how = field[:3], {"games": 40, "seed": 1}
    expected = played_in_their_seats(game, rules, field, Seating(3, 3, shuffle=True), 40)
    result, rows = game.tournament(field, rules, **how), game.games(field, rules, **how).to_frame()
    assert result.shuffle
    assert [row.win_share for row in result.rows] == approx(expected.mean(axis=0))
    assert rows.filter(like="share_").to_numpy() == approx(expected)
    starters = rows.apply(lambda row: row[f"share_{int(row.starter)}"], axis=1)
    assert result.seats[0] == approx(starters.mean())
    for number in (1, 2, 6):
        told = game.replay(field, rules, seed=1, game=number)
        assert told.scores == rows.filter(like="score_").iloc[number - 1].tolist()
        assert told.rows[0].policy == result.rows[rows.starter[number - 1] - 1].policy


@pytest.mark.kernels
@pytest.mark.parametrize(("name", "players"), [*((name, 2) for name in FIELDS), ("golf", 3)])
def test_more_policies_than_seats(name, players):
    game, rules, field = FIELDS[name]
    seating = Seating(len(field), players, shuffle=players > 2)
    expected = played_in_their_seats(game, rules, field, seating, 120)
    result = game.tournament(field, rules, players=players, games=119, seed=1)
    assert (result.games, result.players, len(result.seats)) == (120, players, players)
    assert [row.win_share for row in result.rows] == approx(np.nanmean(expected, axis=0))
    assert np.mean([row.win_share for row in result.rows]) == approx(1 / players)
    assert f"par is {1 / players:.1%}" in repr(result)


def test_the_errors_at_many_tables_are_those_seen_over_many_seeds():
    _, rules, field = FIELDS["farkle"]
    runs = [farkle.tournament(field, rules, players=3, games=400, seed=n) for n in range(60)]
    shares = np.array([[row.win_share for row in run.rows] for run in runs])
    assert np.mean([run.rows[0].se for run in runs]) == approx(shares[:, 0].std(), rel=0.25)
    gaps = [run.differences[0] for run in runs]
    seen = np.std([gap.difference for gap in gaps])
    assert np.mean([gap.se for gap in gaps]) == approx(seen, rel=0.25)


@pytest.mark.parametrize("shuffle", [False, True])
def test_every_table_plays_equally_often_and_everybody_starts_alike(shuffle):
    games = 60_000
    seats = Seating(6, 3, shuffle).seats(seed_key(1), 0, games).T
    tables = Counter(map(frozenset, seats.tolist()))
    assert tables == {frozenset(each): 3000 for each in itertools.combinations(range(6), 3)}
    starts = np.bincount(seats[np.arange(games), np.arange(games) % 3])
    assert starts == approx(10_000, abs=400 * shuffle)


def test_every_seating_is_as_likely():
    seats = Seating(4, 4, shuffle=True).seats(seed_key(1), 0, 48_000)
    counts = Counter(map(tuple, seats.T.tolist()))
    assert len(counts) == 24
    assert all(abs(count - 2000) < 200 for count in counts.values())


def test_golfs_verdict_does_not_depend_on_the_order_given():
    for field in itertools.permutations(["expected", "threshold:4", "random"]):
        result = golf.tournament(field, games=1000, seed=1)
        assert result.verdict.startswith("expected is best")
        assert result.rows[field.index("expected")].win_share == approx(0.58, abs=0.05)
    twins = golf.tournament(["expected", "expected", "random"], games=1000, seed=1)
    assert twins.rows[0].win_share == approx(0.5, abs=0.05)
    assert "play alike" in twins.verdict


def test_farkles_verdict_is_that_of_fair_seats():
    field = ["bank:350", "bank:300", "bank:2000"]
    result = farkle.tournament(field, games=50_000, seed=1)
    assert [row.win_share for row in result.rows[:2]] == approx([0.448, 0.517], abs=0.01)
    assert result.verdict.startswith("bank:300 is best")
    in_order = farkle.tournament(field, games=50_000, seed=1, shuffle=False)
    assert in_order.verdict.startswith("bank:350 wins most in this seating")


def test_golfs_compare_ranks_seats():
    verdict = golf.compare(["expected", "threshold:4", "random"], deals=500, seed=1).verdict
    assert verdict.startswith("In this order, seat 1 (expected) scores lowest")


def test_a_swept_policy_meets_unlike_opponents_in_either_order():
    rules, others = farkle.Rules(target=3000), ["bank:300", "bank:2000"]

    def share(against, **how):
        swept = farkle.sweep("bank:X", [350], rules, against=against, games=20_000, seed=1, **how)
        return swept.rows[0].win_share

    fixed = [share(order, shuffle=False) for order in (others, others[::-1])]
    assert abs(fixed[0] - fixed[1]) > 0.04
    assert share(others) == approx(np.mean(fixed), abs=0.015)
    assert share(others[::-1]) == approx(np.mean(fixed), abs=0.015)


@pytest.mark.parametrize("flag", ["", "--no-shuffle"])
def test_a_checkpoint_keeps_its_seating(cli, flag):
    line = "golf tournament expected threshold:4 random --games 50 --checkpoint run.json"
    first = cli.json(f"{line} {flag}")
    assert cli.json(line)["rows"] == first["rows"]
    assert first["shuffle"] == (not flag)
    assert "shuffle was" in cli.error(f"{line} {'--shuffle' if flag else '--no-shuffle'}")


def test_fifty_wins_in_fifty_are_no_certainty():
    result = trash.tournament(["take", "draw"], trash.Rules(goal=0), games=50, seed=1)
    wilson = Z95**2 / (50 + Z95**2)
    assert [(row.win_share, Z95 * row.se) for row in result.rows] == [
        (1, approx(wilson)),
        (0, approx(wilson)),
    ]
    assert "± 0.00%" not in repr(result)


def test_a_small_margin_gets_digits_to_show_it():
    outcomes = no_outcomes(2)
    outcomes[0, 1] = 10**6
    shares = win_shares({"outcomes": outcomes})
    assert shares.estimate(0).text(shares.digits(".2%")) == "100.0000% ± 0.0004%"


def test_the_best_of_many_equals_is_seldom_called_best():
    random, names = np.random.default_rng(1), [*"abcdefghijkl"]
    trials = random.integers(100, size=(200, 12, 40))
    verdicts = [
        Paired(40, each.sum(axis=1), each @ each.T).verdict(names, ".1f", "") for each in trials
    ]
    assert sum("is best" in verdict for verdict in verdicts) <= 2


def test_a_lead_that_tells_two_apart_does_not_pick_one_of_twelve():
    wins = np.zeros((12, 100), int)
    wins[0, :61], wins[1, 61:] = 1, 1
    many = Paired(100, wins.sum(axis=1), wins @ wins.T)
    assert many.among([0, 1]).verdict("ab", ".2f", "wins").startswith("a is best")
    assert many.verdict("abcdefghijkl", ".2f", "wins") == (
        "a and b are too close to call: 0.22 ± 0.19 wins apart, "
        "which chance can give the best of 12."
    )


@pytest.mark.parametrize("how", ["", "--round-robin", "--scores 0,0"])
def test_where_no_game_finishes_nobody_wins(cli, how):
    line = "farkle tournament bank:900k bank:1M --set opening=900000 --set target=500 --games 40"
    assert cli(f"{line} {how}").endswith("No game finished, so nobody won.\n")


def test_ties_seats_and_unfinished_games():
    outcomes = no_outcomes(3)
    outcomes[0, 0b001], outcomes[1, 0b110], outcomes[2, 0b001], outcomes[2, 0] = 500, 200, 200, 100
    shares, seats = win_shares({"outcomes": outcomes}), seat_shares({"outcomes": outcomes})
    assert [shares.estimate(policy).mean for policy in range(3)] == approx([0.7, 0.1, 0.1])
    assert [seats.estimate(seat).mean for seat in range(3)] == approx([0.6, 0.3, 0.0])
    assert shares.estimate(1).se == approx(
        np.std([0.5] * 200 + [0] * 800, ddof=1) / math.sqrt(1000)
    )


def test_tallies_never_overflow():
    total = part = {"sums": np.array([2**61, -1])}
    for _ in range(9):
        total = merge(total, part)
    assert total["sums"].tolist() == [10 * 2**61, -10]


def test_workers_bind_the_tables_that_a_policy_needs(monkeypatch):
    threads, start = [], threading.Thread.start
    monkeypatch.setattr(
        threading.Thread, "start", lambda own: (threads.append(own.name), start(own))
    )
    rules = yahtzee.Rules(boxes="twos,threes,fours,fives,chance", upper_bonus=0)
    yahtzee.compare("target:47", rules, games=10, workers=1)
    assert max(Counter(name.rpartition("_")[0] for name in threads).values()) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("golf tournament random random --players 3", "needs 3 policies"),
        ("golf tournament" + " random" * 7, "--players N"),
        ("golf tournament" + " random" * 7 + " --players 3 --games 34", "--games 35"),
        ("golf tournament" + " random" * 4 + " --players 3 --set players=4", "for 4 players"),
        ("trash tournament" + " take" * 7 + " --players 7", "players must be"),
        ("farkle tournament random random random --players 3 --round-robin", "games for two"),
        ("farkle tournament random random random --players 2 --exact", "--round-robin"),
        ("farkle tournament random random random --players 2 --scores 0,0,0", "--players"),
        ("farkle tournament bank:300 bank:500 --exact --games 10", "Leave out --games"),
        ("farkle search --by points --checkpoint run.json", "Leave out --checkpoint"),
        ("farkle sweep opening 0,500 --by points --games 10", "Leave out --games"),
    ],
)
def test_bad_requests(cli, line, cause):
    assert cause in cli.error(line)
