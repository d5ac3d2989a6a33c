"""Games from given scores, the grid of chances, and `evaluate` as a command."""

import pytest

from simfarkle import farkle

SHORT = farkle.Rules(target=1000)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "scores", "seat"),
    [
        (SHORT, [0, 700], None),
        (SHORT, [600, 1200], None),  # a last turn
        (farkle.Rules(target=1000, equal_turns=True), [500, 800], 2),
    ],
)
def test_perfect_players_come_back_as_often_as_solved(rules, scores, seat):
    played = farkle.tournament(["max-wins"] * 2, rules, scores=scores, seat=seat, seed=1)
    mover, exact = played.rows[0], farkle.solve(rules, scores=scores, seat=seat).win
    assert mover.win_share == pytest.approx(exact, abs=4 * mover.se)
    assert played.seats == [row.win_share for row in played.rows]
    assert played.scores == [row.score for row in played.rows] == scores
    assert f"wins {mover.win_share:.2%}" in played.verdict


def test_each_policy_starts_on_its_own_score():
    field, scores = ["bank:300", "bank:500", "bank:400"], [500, 0, 900]
    frame = farkle.games(field, SHORT, scores=scores, games=300, seed=2).to_frame()
    assert frame[["score_1", "score_2", "score_3"]].min().tolist() == scores
    assert set(frame.starter) == {1}
    table = farkle.tournament(field, SHORT, scores=scores, games=300, seed=2)
    assert frame.share_3.mean() == pytest.approx(table.rows[2].win_share)
    assert frame.turns.mean() == pytest.approx(table.turns)


def test_a_checkpoint_is_for_its_own_scores(cli):
    line = "farkle tournament bank:300 bank:500 --games 50 --checkpoint run.json --scores"
    cli(f"{line} 0,500")
    assert "scores was [0, 500]" in cli.error(f"{line} 500,0")


@pytest.mark.slow
def test_the_grid_holds_what_solve_says_at_each_pair(cli):
    rules = farkle.Rules(target=1000, farkle_streak=2, streak_penalty=100, score_floor=-100)
    grid = farkle.solve(rules, grid=True, farkles=[1, 0])
    assert len(grid.rows) == 22**2
    for row in grid.rows[::61]:
        there = farkle.solve(rules, scores=[row.score, row.rival_score], farkles=[1, 0])
        assert row.win == pytest.approx(there.win, abs=1e-12)
    lines = cli("farkle solve --grid --set target=1000 --format csv").splitlines()
    assert (lines[0], len(lines)) == ("score,rival_score,win", 401)
    assert len(cli("farkle solve --grid --set target=1000").splitlines()) < 22


def test_evaluate_is_a_command(cli):
    assert cli.json("farkle evaluate bank:300") == farkle.evaluate("bank:300").to_dict()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tournament random random --scores 0,0,0", "a score for each policy: 2, not 3"),
        ("tournament random random --scores 0,500 --exact", "Leave out --exact"),
        ("tournament random random --scores 0,500 --round-robin", "--round-robin"),
        ("tournament random random --scores 0,525", "steps of 50"),
        ("games random random --scores 0,500 --shuffle", "Leave out --shuffle"),
        ("games random random --scores 10000,500", "no turn left"),
        ("games random random --seat 2", "--seat goes with --scores"),
        ("solve --grid --players 3", "for two players"),
        ("solve --grid --by-lead", "one at a time"),
        ("solve --grid --method estimate", "exact"),
    ],
)
def test_what_does_not_go_together_is_refused(cli, line, message):
    assert message in cli.error(f"farkle {line}")
