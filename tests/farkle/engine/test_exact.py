import itertools

import pytest

from simfarkle import farkle
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.exact_match.match import exact_wins
from simfarkle.farkle.policies.text import one_policy
from simfarkle.farkle.policies.to_win import MaxWins
from tests.farkle.house_rules import random_rules, with_further_keys

slow = pytest.mark.slow
load = farkle.Rules.load
SMALL = load("miami", target=800)


def wins(first, second, rules):
    return exact_wins(one_policy(first), one_policy(second), rules)


class Chaser(farkle.Policy):
    def keep(self, turn, options):
        return options[-1] if turn.total < 200 and turn.farkles == 0 else options[0]

    def bank(self, turn):
        if turn.last_turn:
            return turn.score + turn.total >= turn.opponents[0]
        return turn.total >= 300 + (turn.opponents[0] - turn.score) // 4

    def press(self, turn):
        return (turn.score <= turn.opponents[0] or turn.seat == 2) and turn.dice > 2


@pytest.mark.slow
def test_max_points_against_perfect_play():
    result = wins("max-points", MaxWins(), load("busche-neller"))
    assert result.wins == pytest.approx((0.513812, 0.438470), abs=1e-6)
    assert sum(result.wins) / 2 == pytest.approx(0.476141, abs=1e-6)
    assert result.unfinished == (0, 0)


@slow
@pytest.mark.parametrize(
    ("press", "share"), [("never", 0.6051), ("always", 0.5319), ("points", 0.4758)]
)
def test_the_better_scorer_loses_once_both_press(press, share):
    result = wins(f"bank:350,roll-with=4,press={press}", f"bank:300,press={press}", load("miami"))
    # The reference is a simulation, good to 0.0003 and given to four places.
    assert sum(result.wins) / 2 == pytest.approx(share, abs=0.0004)


@slow
@pytest.mark.parametrize("seed", range(4))
def test_simulated_games_agree(seed):
    streaks = {"farkle_streak": 2, "streak_penalty": [0, 100, "all", 0][seed], "score_floor": -100}
    rules = random_rules(seed, target=600, min_bank=0, final_round=seed < 2, **streaks)
    pair = [(Chaser(), "bank:300"), ("max-points", MaxWins()), ("random", Chaser())][seed % 3]
    row = farkle.tournament(pair, rules, games=100_000, seed=seed).rows[0]
    assert row.win_share == pytest.approx(sum(wins(*pair, rules).wins) / 2, abs=4 * row.se)


@pytest.mark.kernels
@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(n, marks=slow) for n in range(6, 16))])
def test_simulated_games_agree_under_the_further_keys(seed):
    streaks = {"farkle_streak": 2, "streak_penalty": [0, 0, 100, 0, 0, "all"][seed % 6]}
    rules = random_rules(
        seed,
        target=400,
        opening=200,
        min_bank=0,
        final_round=seed % 4 > 0,
        hot_dice="optional" if seed % 3 == 1 else "off",
        **streaks,
    )
    rules = with_further_keys(rules, seed, dice=3 + seed % 3)
    pair = [(Chaser(), "bank:300"), ("max-points", MaxWins()), ("random", Chaser())][seed % 3]
    row = farkle.tournament(pair, rules, games=40_000, seed=seed).rows[0]
    assert row.win_share == pytest.approx(sum(wins(*pair, rules).wins) / 2, abs=4 * row.se)


@pytest.mark.kernels
@pytest.mark.parametrize("policy", ["bank:300", "max-points", "random", Chaser()])
def test_nothing_beats_max_wins_and_the_shares_add_up(policy):
    best, ours = wins(MaxWins(), MaxWins(), SMALL).wins, wins(policy, MaxWins(), SMALL).wins
    assert ours[0] < best[0]
    assert ours[1] < best[1]
    theirs = wins(MaxWins(), policy, SMALL).wins
    assert (ours[0] + theirs[1], ours[1] + theirs[0]) == pytest.approx((1, 1), abs=1e-7)


@pytest.mark.parametrize(
    "keys", [{}, {"dice": 4, "exact_target": True, "final_round": True, "equal_turns": True}]
)
def test_max_wins_answers_in_python_as_in_its_tables(keys):
    class Relayed(MaxWins):
        def keep(self, turn, options):
            return super().keep(turn, options)

        def bank(self, turn):
            return super().bank(turn)

    rules = load("ten-thousand", target=300, opening=0, press=True, **keys)
    expected = wins(MaxWins(), "bank:100", rules).wins
    assert wins(Relayed(), "bank:100", rules).wins == pytest.approx(expected, abs=1e-9)
    with pytest.raises(SimfarkleError, match="one opponent"):
        MaxWins().bank(farkle.Turn(300, 3, opponents=(0, 0)))


@pytest.mark.parametrize("keys", [{}, {"farkle_streak": 2, "streak_penalty": 100}])
def test_players_who_never_bank_never_finish(keys):
    never, rules = "table:never/never/never/never/never/never", load(SMALL, **keys)
    assert wins(never, never, rules).unfinished == pytest.approx((1, 1))
    assert wins("bank:300", never, rules).unfinished == (0, 0)


def test_a_policy_that_misbehaves_is_blamed():
    class Broken(farkle.Policy):
        def bank(self, turn):
            return 1 / 0

    class Fickle(farkle.Policy):
        calls = itertools.count()

        def bank(self, turn):
            return next(self.calls) % 3 == 0

    with pytest.raises(SimfarkleError, match=r"Broken: bank\(\) raised ZeroDivisionError"):
        wins(Broken(), "bank:300", SMALL)
    with pytest.raises(SimfarkleError, match="two different answers"):
        wins(Fickle(), "bank:300", SMALL)
