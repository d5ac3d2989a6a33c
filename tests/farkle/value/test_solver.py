import pytest

from simfarkle import farkle
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.report import charts
from simfarkle.core.run import cache
from simfarkle.farkle.api.solution import solve
from simfarkle.farkle.exact_match.match import exact_wins
from simfarkle.farkle.model.state import Standing, house_of, new_states, state_of
from simfarkle.farkle.policies.to_win import MaxWins
from simfarkle.farkle.value.two import solver
from simfarkle.farkle.value.two.grid import make_grid, seat_at, turn_number
from simfarkle.farkle.value.two.solver import solve_values
from simfarkle.farkle.value.two.values import TwoPlayers, best_values
from tests.farkle import plain_duel
from tests.farkle.house_rules import random_rules, tiny_rules, with_further_keys, with_inventions

slow, kernels = pytest.mark.slow, pytest.mark.kernels
load = farkle.Rules.load
DOUBLE_FARKLE = {"farkle_streak": 2, "streak_penalty": "all"}
SHORT = load("miami", target=2000)


@pytest.mark.parametrize(
    ("preset", "keys", "win"),
    [
        ("miami", {}, 0.538528),
        pytest.param("miami", {"press": False}, 0.531818, marks=slow),
        ("miami", {"target": 2000}, 0.566276),
        ("ten-thousand", {}, 0.537702),
        ("ten-thousand", {"target": 2000}, 0.587087),
        ("ten-thousand", {"target": 2000, **DOUBLE_FARKLE}, 0.584345),
        ("busche-neller", {}, 0.536953),
    ],
)
def test_first_players_chance(preset, keys, win):
    assert solve(load(preset, **keys)).win == pytest.approx(win, abs=1e-6)


@slow
def test_facebook_agrees_with_busche():
    assert solve("facebook").win == pytest.approx(0.53487, abs=1e-5)


def test_a_head_start_evens_busche_neller():
    assert solve("busche-neller", scores="0,200").win == pytest.approx(0.504002, abs=1e-6)


def test_miami_at_5000_each():
    result = solve(scores=(5000, 5000))
    assert result.win == pytest.approx(0.543538, abs=1e-6)
    assert [row.press_from for row in result.rows] == [1550, 850, 600, 450, 300, None]
    assert result.rows[5].bank_from == 1300
    for dice, before, bank, roll in (
        ("1234", 350, 0.530789, 0.526933),
        ("12346", 1000, 0.582374, 0.602593),
    ):
        advice = farkle.advise(dice, turn_total=before, scores="5000,5000")
        values = {row.action: row.value for row in advice.rows}
        assert values == pytest.approx({"bank": bank, "roll": roll}, abs=1e-6)
    assert farkle.press(3, 600, scores="5000,5000").best.action == "press"
    assert farkle.press(3, 550, scores="5000,5000").best.action == "fresh"


GAMES = [(seed, False) for seed in range(4)] + [(1, True)]
GAMES += [pytest.param(seed, False, marks=slow) for seed in range(4, 12)]
GAMES += [pytest.param(seed, True, marks=slow) for seed in range(3, 12, 2)]


def assert_agrees_with_plain_value_iteration(rules, from_scratch):
    grid, values = best_values(rules)

    def solved(me, them, mine, theirs, place):
        return values.wins[turn_number(grid, seat_at(grid, (me, them), (mine, theirs), place))]

    # There is one fixed point, so a wrong start drifts off; a right one saves hundreds of rounds.
    expected = plain_duel.solve(rules, 1e-8, (lambda *game: 0.5) if from_scratch else solved)
    for (me, them, *farkles, place), win in expected.items():
        assert solved(me, them, *farkles, place) == pytest.approx(win, abs=2e-7)
        turn = TwoPlayers(rules).turn(state_of(rules, Standing((me, them), farkles, place)))
        assert turn.roll[0, turn.graph.edges.unopened] == pytest.approx(win, abs=2e-7)
    win = expected[0, 0, 0, 0, 0]
    assert exact_wins(MaxWins(), MaxWins(), rules).wins == pytest.approx((win, 1 - win), abs=2e-7)


@kernels
@pytest.mark.parametrize(("seed", "final_round"), GAMES)
def test_house_rules_agree_with_plain_value_iteration(seed, final_round):
    rules = tiny_rules(seed, final_round)
    assert_agrees_with_plain_value_iteration(rules, seed < 4 and not final_round)


@kernels
@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(n, marks=slow) for n in range(12, 24))])
def test_further_keys_agree_with_plain_value_iteration(seed):
    rules = tiny_rules(seed, seed % 3 > 0)
    rules = load(rules, target=400 + 100 * (seed % 2), opening=min(rules.opening, 200))
    rules = with_further_keys(rules, seed, dice=3 + seed % 2)
    assert_agrees_with_plain_value_iteration(rules, False)


@kernels
@pytest.mark.parametrize("seed", [0, 1, 3, 4])
def test_invented_rules_agree_with_plain_value_iteration(seed):
    rules = load(tiny_rules(seed, seed % 3 > 0), target=500, opening=200, dice=3)
    rules = with_inventions(rules, seed, press_unopened="own", hot_dice="off", final_round=True)
    assert_agrees_with_plain_value_iteration(rules, False)


@slow
@pytest.mark.parametrize("hot_dice", ["optional", "forced"])
@pytest.mark.parametrize("seed", range(2))
def test_unbounded_last_turns_agree_three_ways(seed, hot_dice):
    rules = random_rules(seed, target=700, hot_dice=hot_dice, press=True, final_round=True)
    win = solve(rules).win
    turn = TwoPlayers(rules).turn(new_states(house_of(rules, 2), 1))
    assert turn.roll[0, turn.graph.edges.unopened] == pytest.approx(win, abs=1e-7)
    assert exact_wins(MaxWins(), MaxWins(), rules).wins[0] == pytest.approx(win, abs=1e-7)


def test_threads_do_not_change_the_solution():
    rules = load("ten-thousand", target=2500, press=True)
    one, two = (solve_values(rules, make_grid(rules), workers) for workers in (1, 2))
    assert all((a == b).all() for a, b in zip(one, two, strict=True))


@kernels
@pytest.mark.parametrize(
    "keys",
    [{}, {"hot_dice": "off"}, {"farkle_streak": 0, "opening": 500}, {"bank_needs_single": True}],
)
def test_spared_rolls_and_a_poor_draft_change_no_value(keys, monkeypatch):
    rules = load(load("facebook", target=2000, score_floor=-500), **keys)
    monkeypatch.setattr(solver, "_hot_dice_are_free", lambda graph: True)
    quick = solve_values(rules, make_grid(rules), 1).wins
    monkeypatch.setattr(solver, "_more_is_better", lambda graph, grid: False)
    assert quick == pytest.approx(solve_values(rules, make_grid(rules), 1).wins, abs=1e-9)


def test_a_last_turn_follows_from_the_scores():
    advice = farkle.advise("1", SHORT, turn_total=500, scores="1500,2100")
    assert {row.action: row.value for row in advice.rows} == pytest.approx(
        {"bank": 0.5, "roll": 1 - 1080 / 6**6}
    )
    assert solve(SHORT, scores="1500,1000000").win == 0
    assert farkle.advise("2", SHORT, turn_total=500, scores="1500,2100").best is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: solve(load("miami", target=10**6)), "too large.*20,000 scores"),
        (lambda: solve(load("miami", five=51)), "too large.*steps of 1,"),
        (lambda: solve(load(SHORT, opening_counts="roll", opening=9000)), "hardly ever end"),
        (lambda: solve(scores="0,0,0,0", method="exact"), "Only two or three"),
        (lambda: solve(scores=[0] * 9), "1 to 8 scores"),
        (lambda: solve(scores="510,0"), "steps of 50"),
        (lambda: solve(scores="-50,0"), "below 0"),
        (lambda: solve(scores="10000,0"), "reached the target"),
        (lambda: solve("facebook", scores="0,10000"), "reached the target"),
        (lambda: solve("facebook", farkles="3"), "restarts at 3"),
        (lambda: solve("facebook", farkles="1,1,1"), "too many"),
        (lambda: farkle.advise("1", scores="100,0"), "first bank is at least 500"),
        (lambda: farkle.advise("1", scores="0,0", unopened=True), "leave out --unopened"),
        (lambda: farkle.advise("1", turn_total=500, scores="0,0", qualified=True), "qualified"),
        (lambda: farkle.press(3, 600, scores="0,600"), "every player"),
        (lambda: farkle.press(3, 600, scores="500,550"), "bank included"),
        (lambda: farkle.press(3, 600, scores="500,11000"), "a turn ago"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(SimfarkleError, match=cause):
        call()


def test_an_altered_table_is_solved_again(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / "first"))
    rules = load("ten-thousand", target=1000)
    win, (entry,) = solve(rules).win, cache.entries()
    whole = entry.path.read_bytes()
    middle = len(whole) // 2
    for name, damaged in (
        ("cut", whole[:middle]),
        ("zeroed", whole[:middle].ljust(len(whole), b"\0")),
    ):
        (tmp_path / name).mkdir()
        (tmp_path / name / entry.path.name).write_bytes(damaged)
        monkeypatch.setenv("SIMFARKLE_CACHE", str(tmp_path / name))
        assert solve(rules).win == win
        assert (tmp_path / name / entry.path.name).read_bytes() == whole


@pytest.mark.parametrize("rules", [SHORT, load("ten-thousand", target=50)])
def test_charts(rules):
    wins = charts.figure_of(solve(rules)).axes[0]
    assert wins.images[0].get_array()[0, 0] == pytest.approx(100 * solve(rules).win)
    by_lead = solve(rules, by_lead=True)
    three = charts.figure_of(by_lead).axes[0].lines[2]
    starts = [row.bank_switches[0] for row in by_lead.rows if row.dice == 3]
    assert starts and list(three.get_ydata()) == starts
