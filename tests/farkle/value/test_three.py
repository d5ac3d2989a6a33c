"""Three players exactly, and any final round, against reference figures and plain recursion."""

import itertools
import random

import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle
from simfarkle.core.run import cache
from simfarkle.farkle.model.state import Standing, house_of, state_of
from simfarkle.farkle.value.three import solver
from simfarkle.farkle.value.three.numbering import make_cube
from simfarkle.farkle.value.three.values import ThreePlayers
from tests.farkle.house_rules import tiny_rules, with_further_keys
from tests.farkle.plain_table import Game, PlainTable

slow, kernels, load = pytest.mark.slow, pytest.mark.kernels, farkle.Rules.load


@pytest.mark.parametrize(
    ("preset", "level", "apart"),
    [
        ("busche-neller", [0.417397, 0.323784, 0.258818], [0.371168, 0.105515, 0.523317]),
        ("miami", [0.402111, 0.325558, 0.272331], [0.357510, 0.197846, 0.444644]),
    ],
)
@slow
def test_reference_chances(preset, level, apart):
    rules = load(preset, target=2000)
    start = farkle.solve(rules, players=3)
    assert (start.method, start.se, start.wins) == ("exact", 0, approx(level, abs=2e-6))
    # Solvers mix circling best responses in their own ways, which shows in the last digit.
    assert farkle.solve(rules, scores="1000,500,1500").wins == approx(apart, abs=1e-5)
    assert 0 < start.unsettled < 0.01
    assert "circle" in str(start)
    if rules.press:
        pressing, fresh = farkle.press(3, 600, rules, scores="1000,500,1500").rows
        assert (pressing.value, fresh.value) == approx((0.364999, apart[0]), abs=1e-5)
        assert (pressing.low, pressing.high, fresh.loss_se) == (pressing.value, pressing.value, 0)


def tiny_table(seed):
    rules = load(tiny_rules(seed, seed % 3 > 0), target=400, opening=200 * (seed % 2), min_bank=0)
    own = {"press_unopened": "own"} if seed > 15 else {}
    return with_further_keys(rules, seed, dice=3, **own)


def seeds(quick, more):
    return [*range(quick), *(pytest.param(seed, marks=slow) for seed in range(quick, quick + more))]


@kernels
@pytest.mark.parametrize("seed", [0, 3, 4, 7, 9, 10, 12, 13, 15, 19, 21, *seeds(0, 3)[1:]])
def test_each_solved_position_is_a_best_response_to_the_rest(seed):
    rules = tiny_table(seed)
    solution, house = ThreePlayers(rules), house_of(rules, 3)

    def solved(game):
        return solution.wins(state_of(rules, Standing(*game[:3])))

    plain, pick = PlainTable(rules, solved), random.Random(seed)
    scores = [score * house.unit for score in range(house.floor, house.target)]
    within = 2e-6 + 3 * solution.accuracy.unsettled
    assert solution.accuracy.unsettled < 0.02
    for _ in range(12):
        streaks = tuple(pick.randrange(max(house.streak, 1)) for _ in range(3))
        game = Game(
            tuple(pick.choices(scores, k=3)), streaks, pick.randrange(3) * rules.equal_turns
        )
        assert solved(game) == approx(plain.fresh(game), abs=within)
        turn = solution.turn(state_of(rules, Standing(*game[:3])))
        assert turn.roll[0, turn.graph.edges.unopened] == approx(solved(game)[0], abs=within)


@kernels
@pytest.mark.parametrize("seed", seeds(4, 6))
def test_a_final_round_of_any_size(seed):
    rules, pick = load(tiny_table(seed), final_round=True), random.Random(seed)
    players = 3 + seed % 3
    left = pick.randint(2, players - 1)
    best = 400 if rules.exact_target else pick.choice([400, 500])
    scores = [*pick.choices([0, 200, 300], k=left), best, *pick.choices([300, best], k=3)][:players]
    streaks = [pick.randrange(max(house_of(rules, 2).streak, 1)) for _ in scores]
    seat = (players - left) * rules.equal_turns
    result = farkle.solve(rules, scores=scores, farkles=streaks, seat=seat + 1)
    expected = PlainTable(rules).fresh(Game(tuple(scores), tuple(streaks), seat, left))
    assert (result.method, result.wins) == ("exact", approx(expected, abs=1e-6))


def test_a_last_turn_with_others_to_come_rolls_on_when_barely_ahead():
    advice = farkle.advise("1234", turn_total=1000, scores="9200,9500,9300,10200")
    assert (advice.method, [row.action for row in advice.rows]) == ("exact", ["roll", "bank"])
    assert "Two more will play after you" in str(advice)
    last = farkle.advise("1234", turn_total=1000, scores="9200,10200,9500,9300")
    assert (last.best.action, last.best.value) == ("bank", 1)


def test_a_stopped_solve_goes_on_where_it_was_on_any_number_of_threads(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path))
    rules = load("ten-thousand", target=600, press=True)
    whole = solver.solve_chances(rules, make_cube(rules), 2, cache.Slot("other", {}, ""))
    solve_sum, calls = solver._solve_sum, itertools.count()

    def stopping(*arguments):
        if next(calls) in (10, 20):
            raise KeyboardInterrupt
        return solve_sum(*arguments)

    monkeypatch.setattr(solver, "_solve_sum", stopping)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            ThreePlayers(rules, 1)
    resumed = ThreePlayers(rules, 1).chances
    assert next(calls) == 3 * 12 - 2 + 2
    assert (resumed.wins == whole["wins"]).all()
    assert (resumed.gains == whole["gains"]).all()
    assert [entry.kind for entry in cache.entries()] == ["farkle-three"]


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: farkle.solve(players=3, method="exact"), "too large.*\n.*estimate"),
        (lambda: farkle.solve(players=4, method="exact"), "not 4.*estimate"),
        (lambda: farkle.solve(players=4, scores="0,0,0"), "4 scores"),
        (lambda: farkle.solve(players=9), "1 to 8"),
        (lambda: farkle.solve(method="exakt"), "exact"),
        (lambda: farkle.advise("1", scores="500,100,600"), "first bank"),
        (lambda: farkle.advise("1", scores="10000,500,600"), "reached the target"),
        (lambda: farkle.advise("1", against="bank:300"), "--scores"),
        (lambda: farkle.advise("1", scores="0,0,0", rollouts=9, method="exact"), "Leave out"),
        (lambda: farkle.advise("1", scores="0,0,0,0", against=["card"] * 2), "3 opponents"),
        (lambda: farkle.tournament(["to-win,method=exact"] * 4), "not 4"),
    ],
)
def test_refusals(ask, cause):
    with pytest.raises(SimfarkleError, match=cause):
        ask()
