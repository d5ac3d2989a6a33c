"""Turns and games simulated with weighted dice."""

import pickle
from collections import Counter

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.core.games.contests import Games
from simfarkle.core.run.seating import Seating
from simfarkle.farkle.engine.arena import FarkleEngine
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.loadouts import parse_loadouts
from simfarkle.farkle.turn.playing import alias_table
from simfarkle.farkle.value.two import weighted
from tests.farkle import plain_weighted
from tests.farkle.house_rules import random_rules, with_further_keys

KC = farkle.Rules.load("kingdom-come", target=2000)
RIVALS = ["2 Heavenly Kingdom, Odd", "2 Odd"]
pytestmark = pytest.mark.kernels


class Cautious(farkle.Policy):
    """`bank:350,roll-with=4,keep=simple`, but for the finish."""

    def bank(self, turn):
        return turn.total >= 350 and turn.dice < 4

    def keep(self, turn, options):
        most = options[0]
        if not most.dice_left or (turn.total + most.points >= 350 and most.dice_left < 4):
            return farkle.Keep(most.dice, most.points, most.dice_left)
        return min(options, key=lambda keep: len(keep.dice))


def asked(kind):
    """A subclass that plays alike, but has to be asked for each move."""
    methods = {
        name: lambda self, *given, name=name: getattr(kind, name)(self, *given)
        for name in ("keep", "bank", "press")
    }
    return type("Asked", (kind,), methods)


@pytest.mark.parametrize("loadout", ["2 weighted, tengri", "fair"])
def test_the_alias_table_draws_each_class_with_its_chance(loadout):
    graph = turn_graph(KC, True, parse_loadouts(KC, loadout, None)[0].pool)
    table, slots = alias_table(graph), np.bincount(graph.class_phase)[graph.class_phase]
    own = table["below"] / 2**32
    chances = (own + np.bincount(table["classes"][:, 1], 1 - own, len(own))) / slots
    assert chances == pytest.approx(graph.edges.class_chance, abs=1e-9)


@pytest.mark.slow
def test_exact_means():
    rules, dice = farkle.Rules.load(KC, dice=4), "2 odd, tengri"
    best = farkle.thresholds(rules, loadout=dice).expected
    for policy in ("max-points", asked(farkle.MaxPoints)()):
        assert farkle.evaluate(policy, rules, loadout=dice).mean == pytest.approx(best, abs=1e-6)
    twins = (Cautious(), "bank:350,roll-with=4,keep=simple"), (asked(farkle.Card)(), "card")
    for own, built_in in twins:
        ours = farkle.evaluate(built_in, rules, loadout=dice)
        assert farkle.evaluate(own, rules, loadout=dice).rows == ours.rows
        assert ours.mean < best


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 2, 5, 7])
def test_simulated_turns_meet_the_exact_means(seed):
    rules = with_further_keys(random_rules(seed, nothing=0), seed, dice=4 + seed % 2)
    dice = plain_weighted.text(plain_weighted.random_dice(seed, rules.dice))
    field = ["max-points", "random", "card", "bank:500", Cautious()]
    result = farkle.compare(field, rules, loadout=dice, turns=300_000, seed=seed)
    for row in result.rows:
        assert abs(row.mean - row.exact_mean) < 4 * row.se
    again = farkle.compare(field, rules, loadout=dice, turns=300_000, seed=seed, workers=1)
    assert again.rows == result.rows


@pytest.mark.parametrize(
    ("keys", "loadouts"),
    [
        ({"target": 1000}, ["2 odd", "fair"]),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ({}, RIVALS),
                ({"dice": 4, "final_round": True, "opening": 300}, ["tengri, odd", "2 lucky"]),
                ({"dice": 4, "final_round": True, "equal_turns": True}, ["fair", "2 odd"]),
                ({"dice": 4, "exact_target": True, "bank_needs_single": True}, ["pie, odd", "lu"]),
                ({"dice": 4, "press": True, "final_round": True, "target": 1000}, ["2 odd"] * 2),
                ({"dice": 3, "farkle_streak": 2, "streak_penalty": 200}, ["odd", "weighted"]),
            ]
        ),
    ],
)
def test_perfect_players_win_as_solved(keys, loadouts):
    rules = farkle.Rules.load(KC, **keys)
    first, second = (farkle.solve(rules, loadout=loadouts[::way]).win for way in (1, -1))
    played = farkle.tournament(["max-wins", "to-win"], rules, loadout=loadouts, seed=1)
    assert abs(played.rows[0].win_share - (first + 1 - second) / 2) < 4 * played.rows[0].se
    assert abs(played.seats[0] - (first + second) / 2) < 4 * played.seats_se[0]


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"press": True}, {"opening": 400, "opening_counts": "roll"}])
def test_users_policies_play_as_their_built_in_twins(keys):
    rules = farkle.Rules.load(KC, dice=4, target=1000, **keys)
    loadouts = ["odd, tengri"] if rules.press else ["fair", "odd, tengri"]

    def outcomes(rival):
        field = ["bank:300", rival]
        return farkle.games(field, rules, loadout=loadouts, games=150, seed=3).to_frame().values

    assert (outcomes(asked(farkle.MaxWins)()) == outcomes("max-wins")).all()
    keeper = type("Keeper", (farkle.MaxPoints,), {"press": asked(farkle.MaxPoints).press})
    assert (outcomes(keeper()) == outcomes("max-points")).all()
    assert (outcomes(Cautious()) == outcomes(asked(Cautious)())).all()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3, 6])
def test_replays_follow_the_rules_with_each_die_s_own_chances(seed):
    keys = {"nothing": 0, "target": 1000, "min_bank": 0, "opening": 150, "five": 50}
    rules = with_further_keys(random_rules(seed, **keys), seed, dice=4, exact_target=seed == 3)
    dice = [plain_weighted.random_dice(seed + n * (not rules.press), 4) for n in (0, 20)]
    dice.append(dice[0] if rules.press else [plain_weighted.FAIR] * 4)
    field = [
        f"{kind},name={seat}" for seat, kind in enumerate(["random", "max-points", "bank:300"])
    ]
    how = {"loadout": [*map(plain_weighted.text, dice)], "seed": seed, "shuffle": seed > 2}
    listed, seen = farkle.games(field, rules, games=10, **how).rows, Counter()
    for game in listed:
        told = farkle.replay(field, rules, game=game.game, **how)
        assert told.scores == [game.score_1, game.score_2, game.score_3]
        left = None
        for row in (row for row in told.rows if row.roll):
            roll = {place: face for place, face in enumerate(row.roll) if face != "x"}
            assert left is None or set(roll) == (left or set(range(4)))
            kept = tuple(place - 1 for place in row.keep_dice)
            if kept:
                assert sorted(map(str, row.keep)) == sorted(str(roll[place]) for place in kept)
                assert f"for {plain_weighted.keeps(rules, roll)[kept][0]:,}" in row.text
            elif row.action == "farkle" and not rules.exact_target:
                assert not plain_weighted.keeps(rules, roll)
            left = set(roll) - set(kept) if row.action == "roll" else None
            seen.update(
                (dice[int(row.policy)][n], face) for n, face in roll.items() if roll.keys() - {n}
            )
    for die in {die for die, _ in seen}:
        counts = {face: count for (each, face), count in seen.items() if each == die}
        rolls, chances = sum(counts.values()), dict(plain_weighted._sides(die))
        assert set(counts) <= set(chances)
        for face, chance in chances.items():
            assert abs(counts.get(face, 0) - rolls * chance) < 4 * (rolls * chance) ** 0.5 + 1


def test_fair_dice_as_a_loadout_play_the_same_games():
    field = ["bank:300", "random"]
    for verb, more in ((farkle.tournament, {"games": 200}), (farkle.compare, {"turns": 200})):
        assert (
            verb(field, KC, loadout="fair", seed=1, **more).rows
            == verb(field, KC, seed=1, **more).rows
        )
    assert str(farkle.replay(field, KC, loadout="6 fair", seed=1)) == str(
        farkle.replay(field, KC, seed=1)
    )


def test_one_policy_in_two_seats_is_known_by_its_dice():
    played = farkle.tournament(["bank:400"] * 2, KC, loadout=["3 odd", "fair"], games=2000, seed=1)
    assert played.verdict.startswith("bank:400 with 3 Odd, 3 fair is best")
    unlike = farkle.tournament(["bank:400", "bank:300"], KC, loadout=["3 odd", "fair"], games=20)
    assert "dice differ" in unlike.verdict and "dice differ" not in played.verdict


@pytest.mark.slow
def test_a_round_robin_and_rollouts():
    field, dice = ["max-points"] * 3, ["2 odd", "fair", "even"]
    pairs = farkle.tournament(field, KC, loadout=dice, round_robin=True, games=500, seed=1)
    pair = farkle.tournament(field[:2], KC, loadout=dice[::2], games=500, seed=1)
    assert pairs.matrix[0][2] == pytest.approx(pair.rows[0].win_share)

    game = {"loadout": RIVALS, "scores": [1000, 1500], "turn_total": 100, "against": "max-wins"}
    moves = farkle.advise("1x2234", KC, rollouts=20_000, seed=1, **game).rows
    (bank,) = (row for row in moves if row.action == "bank")
    field, after = ["max-wins", "max-points"], {"loadout": RIVALS[::-1], "scores": [1500, 1200]}
    share = farkle.tournament(field, KC, seed=2, **after).rows[1].win_share
    assert abs(bank.value - share) < 5 * bank.se


def test_too_many_perfect_moves_are_refused_before_the_solve(monkeypatch):
    pools = tuple(each.pool for each in parse_loadouts(KC, RIVALS, None, 2))
    cells = len(weighted.best_worths(KC, (pools,)).after)
    assert 0.8 * cells < weighted._fewest_cells(KC, pools) <= cells
    monkeypatch.setattr(weighted, "best_values", None)
    rules = farkle.Rules.load(KC, target=12000)
    dice = "heavenly kingdom, odd, lucky, weighted, favourable, strip"
    with pytest.raises(SimfarkleError, match=r"take at least 2\.1 GB"):
        farkle.tournament(["max-wins", "max-points"], rules, loadout=dice)


def test_a_job_carries_its_dice_to_other_machines_and_checkpoints(tmp_path):
    pools = tuple(each.pool for each in parse_loadouts(KC, ["odd", "fair"], None, 2))
    play = Games(FarkleEngine(KC, [farkle.BankAt(300)] * 2, 2, pools=pools), Seating(2, 2))
    here, there = (each(np.uint64(1), 0, 50) for each in (play, pickle.loads(pickle.dumps(play))))
    assert (here["outcomes"] == there["outcomes"]).all()
    run = {"games": 50, "checkpoint": tmp_path / "run.json"}
    farkle.tournament(["bank:300"] * 2, KC, loadout="odd", **run)
    with pytest.raises(SimfarkleError, match="loadouts"):
        farkle.tournament(["bank:300"] * 2, KC, loadout="lucky", **run)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tournament card card --exact --loadout odd", "only fair dice"),
        ("tournament to-win card card --loadout odd", "only two players"),
        ("tournament to-win,method=estimate card --loadout odd", "only fair dice"),
        (
            "tournament max-wins card card --round-robin --loadout odd --loadout lu --loadout pie",
            "one rival's dice",
        ),
        ("tournament card card --loadout odd --loadout lu --set press=true", "another player's"),
        ("replay card card --loadout odd --record game.txt", "Leave out --record"),
        ("compare --loadout odd --loadout lu", "one loadout"),
    ],
)
def test_what_is_refused(cli, line, message):
    assert message in cli.error(f"farkle {line} --rules kingdom-come --set dice=3")
