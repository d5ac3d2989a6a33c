"""What a user wrote is what is played, and it goes by its own name."""

import copy
import functools
import pickle

import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle, golf, yahtzee
from tests.farkle.engine.test_games import assert_same_games

SHORT = farkle.Rules(target=2000)
BUILT_IN = {
    farkle.BankAt: (300,),
    farkle.Table: ([300] * 6,),
    farkle.MaxPoints: (),
    farkle.Card: (),
    farkle.MaxWins: (),
    farkle.Random: (),
}


def from_1000(self, turn):
    return turn.total >= 1000


def subclass(base, **members):
    return type("Mine", (base,), members)(*BUILT_IN.get(base, ()))


@pytest.mark.parametrize("base", BUILT_IN)
def test_its_own_bank_is_followed_under_its_own_name(base):
    result = farkle.evaluate(subclass(base, bank=from_1000), SHORT)
    assert result.verdict.startswith("Mine averages")
    assert min(row.points for row in result.rows if row.points) == 1000
    assert repr(subclass(base, name="Steady")) == "Steady"


def test_a_subclass_of_max_points_scores_as_the_same_play_does():
    mean = farkle.evaluate(subclass(farkle.MaxPoints, bank=from_1000)).mean
    assert mean == approx(425.08, abs=0.005)
    assert mean == approx(farkle.evaluate("bank:1000,keep=best").mean)


@pytest.mark.kernels
@pytest.mark.parametrize("final_round", [True, False])
@pytest.mark.parametrize("base", [farkle.BankAt, farkle.MaxPoints])
def test_its_own_methods_are_not_overruled_at_the_finish(base, final_round):
    rules, mine = farkle.Rules.load(SHORT, final_round=final_round), subclass(base, bank=from_1000)
    twin = subclass(farkle.Policy, bank=from_1000, _keep_rule=mine._keep_rule)
    for how in ({"games": 500, "seed": 1}, {"exact": True}):
        own, plain = (farkle.tournament([p, "bank:300"], rules, **how) for p in (mine, twin))
        assert own.rows[0].win_share == approx(plain.rows[0].win_share, abs=1e-12)
    last_keep = subclass(base, keep=lambda self, turn, options: options[-1])
    assert_same_games(rules, [mine, last_keep], 1, 40)


@pytest.mark.kernels
@pytest.mark.parametrize(
    "methods",
    [
        {"bank": from_1000},
        {"keep": lambda self, turn, options: options[-1]},
        {"press": lambda self, turn: turn.dice > 2},
    ],
)
def test_a_subclass_of_random_leaves_only_its_other_moves_to_chance(methods):
    mine = subclass(farkle.Random, **methods)
    own, _, random = farkle.compare([mine, "bank:300", "random"], turns=100_000, seed=1).rows
    assert own.mean == approx(own.exact_mean, abs=4 * own.se)
    assert random.mean == approx(random.exact_mean, abs=4 * random.se)
    assert (own.exact_mean == approx(random.exact_mean)) == ("press" in methods)
    assert_same_games(SHORT, [mine, "random"], 2, 30)
    played = farkle.tournament([mine, "bank:300"], SHORT, games=40_000, seed=1).rows[0]
    exact = farkle.tournament([mine, "bank:300"], SHORT, exact=True).rows[0]
    assert played.win_share == approx(exact.win_share, abs=4 * played.se)


def test_random_has_no_answer_to_pass_on():
    mine = subclass(farkle.Random, bank=lambda self, turn: farkle.Random.bank(self, turn))
    with pytest.raises(SimfarkleError, match="no answer to give"):
        farkle.evaluate(mine)


def test_a_method_put_on_the_object_is_followed():
    policy = farkle.BankAt(300)
    policy.bank = farkle.BankAt(500).bank
    result = farkle.evaluate(policy)
    assert result.mean == approx(433.050222)
    assert result.verdict.startswith("bank:300 (altered)")


def test_subclasses_go_by_their_own_names_in_the_other_games():
    assert repr(subclass(yahtzee.Greedy)) == repr(subclass(golf.Threshold)) == "Mine"
    assert repr(subclass(golf.Strong)) == "Mine"


COPIES = [copy.copy, copy.deepcopy, lambda turn: pickle.loads(pickle.dumps(turn))]


@pytest.mark.slow
@pytest.mark.parametrize("duplicate", [copy.copy, functools.cache(lambda turn: turn)])
def test_an_exact_match_sees_what_is_read_through_a_copy(duplicate):
    def bank(self, turn):
        turn = duplicate(turn)
        return turn.total >= (1000 if turn.score < turn.opponents[0] else 300)

    def plainly(self, turn):
        return turn.total >= (1000 if turn.score < turn.opponents[0] else 300)

    def share(method):
        field = [subclass(farkle.Policy, bank=method), "bank:300"]
        return farkle.tournament(field, farkle.Rules(target=1000), exact=True).rows[0].win_share

    blind = share(lambda self, turn: turn.total >= 300)
    assert share(bank) == approx(share(plainly), abs=1e-9) != blind


@pytest.mark.parametrize("duplicate", COPIES)
def test_simulated_games_see_it_too(duplicate):
    mine = subclass(
        farkle.Policy, bank=lambda self, turn: turn.total >= 1000 - duplicate(turn).score // 2
    )
    assert_same_games(SHORT, [mine, "bank:300"], 3, 40)
    assert "reads the game" in str(farkle.evaluate(mine, "ten-thousand"))


@pytest.mark.parametrize("duplicate", COPIES)
def test_so_does_yahtzee(duplicate):
    def policy(see):
        return subclass(yahtzee.Policy, keep=lambda self, turn: turn.dice[: see(turn).score % 5])

    rules = yahtzee.Rules(boxes="ones, sixes, chance")
    field = [policy(duplicate), policy(lambda turn: turn)]
    copied, direct = yahtzee.compare(field, rules, games=200, seed=1).rows
    assert (copied.mean, copied.exact_mean) == (direct.mean, None)


@pytest.mark.parametrize("keys", [{"opponents": None}, {"opponents": {1, 2}}, {"opened": "maybe"}])
def test_a_turn_made_by_hand_is_checked(keys):
    with pytest.raises(SimfarkleError):
        farkle.Turn(300, 3, **keys)
    assert not farkle.Turn(300, 3, opened="false").opened
