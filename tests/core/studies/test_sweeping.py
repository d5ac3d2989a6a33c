"""`sweep`, in every game: its figures are those of tournaments, and it tells only of changes."""

import math
from pathlib import Path

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.report import charts
from simfarkle.core.report.table import Row
from simfarkle.core.studies.measures import Measure, games_to_show
from simfarkle.core.studies.report import verdict

HOW = {"games": 400, "seed": 1}
SHORT = farkle.Rules(target=1000)
TWO_BOXES = yahtzee.Rules(boxes="ones,chance")


@pytest.mark.parametrize(
    ("game", "rules", "strong", "habit", "more"),
    [
        (farkle, SHORT, "max-points", "bank:300,press=never", {"policy": "max-points"}),
        (farkle, SHORT, "bank:400", "random", {"policy": "bank:400", "against": "random"}),
        (golf, golf.Rules(holes=1), "expected", "threshold:4", {"policy": "expected"}),
    ],
)
def test_each_table_size_gives_what_its_tournaments_do(game, rules, strong, habit, more):
    for row in game.sweep("players", [2, 4], rules, **more, **HOW).rows:
        equals = game.games([strong] * row.value, rules, **HOW)
        first = game.tournament([strong] * row.value, rules, **HOW)
        mixed = game.tournament([strong] + [habit] * (row.value - 1), rules, **HOW).rows[0]
        assert (row.turns, row.turns_se) == (equals.turns, equals.turns_se)
        assert (row.first_seat, row.first_seat_se) == (first.seats[0], first.seats_se[0])
        assert (row.players, row.skill, row.skill_se) == (row.value, mixed.win_share, mixed.se)


@pytest.mark.slow
def test_trashs_first_seat_agrees_with_the_solver():
    rules = trash.Rules(cards=2, goal=1)
    for row in trash.sweep("wilds", "none,jacks", rules, games=20_000, seed=1).rows:
        there = trash.Rules.load(rules, wilds=row.value)
        exact = trash.solve(there)
        assert row.first_seat == pytest.approx(exact.win, abs=4 * row.first_seat_se)
        assert row.turns == pytest.approx(exact.turns, abs=4 * row.turns_se)
        mixed = trash.tournament(["take", "draw"], there, games=20_000, seed=1)
        assert row.skill == mixed.rows[0].win_share


def test_in_yahtzee_no_seat_has_an_edge_unless_players_watch_each_other():
    result = yahtzee.sweep("players", [2, 3], TWO_BOXES, **HOW)
    assert [(row.turns, row.first_seat, row.first_seat_se) for row in result.rows] == [
        (4, 1 / 2, 0),
        (6, 1 / 3, 0),
    ]
    mixed = yahtzee.tournament(["optimal", "greedy", "greedy"], TWO_BOXES, **HOW)
    assert result.rows[1].skill == mixed.rows[0].win_share
    assert "first seat" not in result.verdict


@pytest.mark.slow
def test_yahtzees_to_win_is_simulated():
    (row,) = yahtzee.sweep("rolls", [2], TWO_BOXES, policy="to-win", **HOW).rows
    rules = yahtzee.Rules.load(TWO_BOXES, rolls=2)
    assert row.first_seat == yahtzee.tournament(["to-win"] * 2, rules, **HOW).seats[0]
    assert row.expected == yahtzee.solve(rules).expected


@pytest.mark.slow
def test_rule_sets_are_named_and_share_what_is_set(cli):
    Path("a:b.toml").write_text('name = "zilch"\npress = false')
    line = "farkle sweep rules zilch a:b.toml greed --set target=1000 --games 200 --seed 1"
    printed = cli.json(line)
    assert [row["value"] for row in printed["rows"]] == ["zilch", "a:b.toml", "greed"]
    assert [rules["target"] for rules in printed["rule_sets"]] == [1000] * 3
    alone = cli.json("farkle sweep target 1000 --rules greed --games 200 --seed 1")["rows"][0]
    assert printed["rows"][2] == alone | {"value": "greed", "bank_at_6": None, "press_from_6": None}
    assert "rules: zilch, a:b.toml and greed, each with target=1000." in cli(line)


def test_rule_sets_may_be_objects_with_their_own_players():
    sets = [golf.Rules(players=2, holes=1), golf.Rules(players=4, holes=1)]
    rows = golf.sweep("rules", sets, policy="random", games=20).rows
    assert [row.players for row in rows] == [2, 4]
    assert rows[0].value == "standard with players=2, holes=1"
    with pytest.raises(SimfarkleError, match="for 4 players, not 2"):
        golf.sweep("rules", sets, players=2)


@pytest.mark.slow
def test_the_swept_key_is_not_named_among_the_rules():
    result = farkle.sweep("opening", [0], farkle.Rules(opening=750, target=500), by="points")
    assert "rules: miami with target=500." in repr(result)


def test_the_habit_does_not_dilute_the_first_seat():
    plain, against = (
        farkle.sweep("opening", [0], SHORT, against=habit, **HOW).rows[0]
        for habit in (None, "random")
    )
    assert against.first_seat == plain.first_seat
    assert against.skill > plain.skill


def test_skill_is_play_for_the_win_against_a_habit_that_no_solver_helps():
    result = farkle.sweep("press", "true,false", SHORT, games=20_000, seed=1)
    assert (result.policy, result.against) == ("to-win", ["bank:300,press=never"])
    for row in result.rows:
        rules = farkle.Rules.load(SHORT, press=row.value)
        exact = farkle.tournament(["max-wins", "bank:300,press=never"], rules, exact=True)
        assert row.skill == pytest.approx(exact.rows[0].win_share, abs=4 * row.skill_se)


@pytest.mark.slow
def test_the_press_does_not_lower_the_reward_for_skill():
    result = farkle.sweep("press", "true,false", seed=1)
    assert [row.skill for row in result.rows] == pytest.approx([0.732, 0.733], abs=0.006)
    assert "No clear change in the strong player's share." in repr(result)


def test_a_streak_penalty_shows_in_the_long_run():
    result = farkle.sweep("streak_penalty", "0,500,2000", "zilch", by="points")
    assert [row.long_run for row in result.rows] == pytest.approx(
        [623.02, 620.855, 616.22], abs=0.005
    )
    assert result.verdict.endswith("the long-run mean goes from 623.02 to 616.22 points.")


def test_a_plus_sign_reaches_the_rules(cli):
    rows = cli.json("farkle sweep four_of_a_kind +500:1000:500 --by points")["rows"]
    assert [row["value"] for row in rows] == ["+500", "+1000"]


def test_a_key_may_wait_for_the_swept_one(cli):
    rows = cli.json("farkle sweep farkle_streak 0 3 --set streak_penalty=500 --by points")["rows"]
    assert rows[0]["long_run"] > rows[1]["long_run"]
    assert "no effect" in cli.error(
        "farkle sweep opening 0 300 --set streak_penalty=500 --by points"
    )


def test_no_threshold_is_shown_past_a_winning_total():
    result = farkle.sweep("one", [100, 150], "kingdom-come", by="points")
    assert result.rows[0].bank_at_6 > 4000
    assert result.rows[0].bank_from.endswith("/4000")


def test_commas_part_values_that_cannot_be_one():
    assert [row.value for row in farkle.sweep("five", "50,100", by="points").rows] == [50, 100]
    assert [row.value for row in farkle.sweep("opening", ["1,500"], by="points").rows] == [1500]
    rules = yahtzee.Rules(boxes="yahtzee")
    assert [row.value for row in yahtzee.sweep("yahtzee", "40,100", rules, **HOW).rows] == [40, 100]


@pytest.mark.slow
def test_only_what_changes_is_headlined_and_drawn():
    result = farkle.sweep("target", [2000, 10_000], policy="max-points", games=20_000, seed=1)
    assert "582" not in result.verdict
    assert repr(result).count("582.32") == 1
    panels = charts.figure_of(result).axes[0].child_axes
    assert [panel.get_ylabel().split()[0] for panel in panels] == ["Strong", "Length", "First"]
    assert {panel.get_xlabel() for panel in panels} == {"target (points)"}
    by_points = farkle.sweep("opening", [0, 1000], by="points")
    (line,) = charts.figure_of(by_points).axes[0].containers
    assert line.get_label() == "Unopened"


def test_no_change_is_said_so():
    assert "too close to call" in trash.sweep("goal", [9, 9], **HOW).verdict
    assert "too close to call" in trash.sweep("goal", [9, 5], games=1).verdict
    assert farkle.sweep("target", [500, 900], by="points").verdict.startswith("No change")


@pytest.mark.slow
def test_a_checkpoint_resumes_its_own_sweep_only(cli):
    line = "trash sweep goal 8,9 --games 200 --checkpoint run.json"
    assert cli.json(line)["rows"] == cli.json(line)["rows"]
    assert "values was" in cli.error(line.replace("8,9", "7,9"))


def test_noise_seldom_passes_for_a_change():
    random, measure = np.random.default_rng(1), Measure("turns", "", "")
    sweeps = [[Row(turns=n, turns_se=1) for n in random.normal(size=8)] for _ in range(300)]
    assert sum(map(measure.changes, sweeps)) < 0.07 * len(sweeps)
    assert measure.changes([Row(turns=0, turns_se=1), Row(turns=3, turns_se=1)])


def test_a_peak_in_the_middle_is_not_passed_over():
    rows = [Row(value=n, turns=turns) for n, turns in enumerate([10, 30, 11])]
    said = verdict("goal", rows, [Measure("turns", "", "", ".1f", "the length", " turns")])
    assert said == "The length goes from 10.0 (goal 0) to 30.0 turns (goal 1)."


@pytest.mark.parametrize(
    ("share", "players"), [(0.96, 2), (0.9, 2), (0.71, 2), (0.45, 3), (0.3, 8)]
)
def test_games_to_show_by_the_binomial(share, players):
    def ahead(games):
        wins = (k for k in range(games + 1) if k * players > games)
        return sum(math.comb(games, k) * share**k * (1 - share) ** (games - k) for k in wins)

    assert games_to_show(share, players) == next(n for n in range(1, 200) if ahead(n) >= 0.95)


def test_games_to_show_at_the_edges():
    assert games_to_show(0.5, 2) is None
    assert games_to_show(0.51, 2) == pytest.approx(1.645**2 * 0.25 / 0.01**2, rel=0.001)
    assert "below par" in repr(trash.sweep("goal", [5], policy="draw", against="take", **HOW))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trash sweep players 2,7", "from 2 to 6"),
        ("trash sweep goal 5 --players 7", "players must be"),
        ("trash sweep cards 10,4", "must be below cards"),
        ("trash sweep rule standard", "Did you mean 'rules'"),
        ("yahtzee sweep players 2,9", "from 2 to 8"),
        ("yahtzee sweep players 2,3 --players 3", "Leave out --players"),
        ("yahtzee sweep rules basic,yatzi", "yatzy"),
        ("yahtzee sweep rules basic --rules yatzy", "leave out --rules"),
        ("golf sweep players 3,4 --against random --against random", "4 players need 3"),
        ("farkle sweep opening 1,500", "Write 1500"),
        ("farkle sweep bank:X 300,2,500", "Write 2500"),
        ("farkle sweep streak_penalty 0,500", "no effect"),
        ("farkle sweep players 2,3 --by points", "--by wins"),
        ("farkle sweep bank:X 300 --policy random", "Leave out --policy"),
    ],
)
def test_bad_requests(cli, line, cause):
    assert cause in cli.error(line)
