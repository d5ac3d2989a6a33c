import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle
from simfarkle.farkle import Card, card
from simfarkle.farkle.cheatsheet import cost as card_cost
from simfarkle.farkle.model.graph import NEVER
from simfarkle.farkle.policies import card_fitting, card_plan, card_sheet
from tests.farkle.cheatsheet.reader import Reader, text_of
from tests.farkle.house_rules import random_rules, with_further_keys
from tests.farkle.plain_game import PlainGame
from tests.proofreading import HOSTILE_NAMES, proofread

SHORT = farkle.Rules.load(target=2000)


@pytest.fixture
def own_plans():
    """For a test that changes how cards are made."""
    card_plan.card_plan.cache_clear()
    yield
    card_plan.card_plan.cache_clear()


@pytest.fixture
def unsolved(monkeypatch, own_plans):
    """A sheet that uses every kind of advice, and a cost, with nothing solved."""

    def fitted(rules, players, fits_table):
        sheet, step = card_plan._sheet_by_points(rules), card_plan.turn_graph(rules).bank_step
        dropped = card_sheet.UNPRESSED if players % 2 else card_sheet.AHEAD
        sheet.gaps[1:] = np.array([20, 1, 10, 6]) * step
        sheet.gaps[dropped] = card_sheet.AS_USUAL
        sheet.bank[card_sheet.NEAR, -3:] = 16 * step, NEVER, NEVER
        sheet.bank[card_sheet.UNPRESSED, -1] = NEVER
        sheet.bank[card_sheet.BEHIND, :3] = np.array([12, 12, 22]) * step
        sheet.bank[card_sheet.AHEAD, 1:3] = np.array([3, 5]) * step
        sheet.press_shifts[1:] = np.array([-4, 0, 0, 3]) * step * rules.press
        sheet.limits[1:], sheet.keeps[:] = (10 * step, 4 * step), (8 * step, 1, rules.dice - 1)
        if rules.final_round and not rules.exact_target:
            sheet.leads[:] = np.arange(rules.dice) * 5 * step + step
            sheet.leads[-2] = NEVER
        return sheet._asdict()

    cost = card_cost.Cost(500.0, 510.0, 0.45, {}, 0.002, "max-points")
    monkeypatch.setattr(card_plan, "_fitted", fitted)
    monkeypatch.setattr("simfarkle.farkle.cheatsheet.page.card_cost", lambda rules, players: cost)


def assert_played_as_printed(rules, players, games):
    """By the game kernel, and by the policy's own methods."""
    printed = card(rules, players=players)
    reader, rivals = Reader(text_of(printed)), [farkle.BankAt(300)] * (players - 1)
    played = [PlainGame(rules, [reader, *rivals], 7, number) for number in range(games)]
    share = np.mean([(0 in seats) / max(len(seats), 1) for seats in map(PlainGame.play, played)])
    compiled = farkle.tournament(["card", *rivals], rules, games=games, seed=7, shuffle=False)
    assert compiled.rows[0].win_share == pytest.approx(share)
    assert compiled.turns == pytest.approx(np.mean([game.turns for game in played]))
    if not (rules.bank_step or rules.bank_needs_single or rules.hot_dice == "forced"):
        for number, game in enumerate(played[:30]):  # elsewhere, games overrule it to take a win
            asked = PlainGame(rules, [Card(), *rivals], 7, number)
            asked.play()
            assert (asked.scores, asked.rolls) == (game.scores, game.rolls)
    return printed, reader


@pytest.mark.kernels
@pytest.mark.parametrize(
    "seed", [0, 1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 11))]
)
def test_the_policy_plays_what_the_page_says(unsolved, seed):
    rules = random_rules(seed, target=2500, final_round=seed % 4 != 1, press=seed % 3 != 1)
    if seed > 2:
        rules = with_further_keys(rules, seed, exact_target=seed % 4 == 3)
    printed, reader = assert_played_as_printed(rules, 2 + seed % 3, 100)
    proofread(printed, "letter")
    assert seed or len(reader.followed) == 3


@pytest.mark.kernels
@pytest.mark.parametrize("keys", [{}, {"exact_target": True}, {"equal_turns": True}])
def test_the_exact_match_plays_it_too(unsolved, keys):
    rules = farkle.Rules.load(target=1500, **keys)
    exact = farkle.tournament(["card", "bank:300"], rules, exact=True).rows[0]
    played = farkle.tournament(["card", "bank:300"], rules, games=400_000, seed=1).rows[0]
    assert played.win_share == pytest.approx(exact.win_share, abs=4 * played.se)


@pytest.mark.slow
def test_a_card_for_three_is_fitted_and_played(own_plans):
    rules = farkle.Rules.load(target=3000)
    printed, _ = assert_played_as_printed(rules, 3, 100)
    assert (printed.players, printed.against) == (3, "max-points")
    assert printed.win_share - printed.win_margin > printed.par == 1 / 3
    assert "--players 3" in printed.command and f"{printed.win_share:.1%} ± 0.2%" in printed.verdict
    # Just ahead with two still to play, it rolls four dice on; playing last, it banks.
    turn = {"score": 2200, "last_turn": True, "rules": rules}
    assert not Card().bank(farkle.Turn(1100, 4, opponents=(2900, 3200), **turn))
    assert Card().bank(farkle.Turn(1100, 4, opponents=(3200, 2900), **turn))


@pytest.mark.parametrize("players", [1, 9, 2.5, "many", None])
def test_the_table_has_two_to_eight_players(players):
    with pytest.raises(SimfarkleError, match="players"):
        card(SHORT, players=players)


@pytest.mark.parametrize("preset", farkle.Rules.PRESETS)
@pytest.mark.parametrize(("paper", "players"), [("a4", 2), ("letter", 7)])
def test_presets_fit_in_good_type(unsolved, preset, paper, players):
    assert proofread(card(preset, players=players), paper) >= 10


@pytest.mark.slow
def test_the_wordiest_rules_still_fit(unsolved):
    by_face = [tuple(100_000 * (size + face) // 2 for face in range(1, 7)) for size in range(4)]
    combinations = "straight three_pairs low_straight high_straight four_and_pair two_triplets"
    rules = farkle.Rules.load(
        name=HOSTILE_NAMES[1],
        **dict.fromkeys([*combinations.split(), "full_house", "opening"], 1_000_000),
        **{f"{n}_of_a_kind": by_face[i] for i, n in enumerate(["three", "four", "five", "six"])},
        **dict.fromkeys(["five", "min_bank", "hot_dice_from", "nothing"], 150_000),
        one=200_000,
        target=2_000_000,
        press_hot_dice=True,
        farkle_streak=2,
        streak_penalty="all",
    )
    assert min(proofread(card(rules), paper) for paper in ("a4", "letter")) >= 7


def test_without_a_press_the_advice_is_by_points(unsolved):
    printed, best = card("playmonster"), farkle.thresholds("playmonster")
    assert printed.objective == "points"
    assert [row.bank_at for row in printed.rows] == [row.bank_at for row in best.rows]


@pytest.mark.parametrize("seed", range(8))
def test_every_example_is_what_advise_says(unsolved, seed):
    rules = random_rules(seed, opening=[750, 0, 350, 500][seed % 4], press=False)
    examples = re.findall(
        r"example, ([\d ]+)\..* keep a? ?([\d ]+) for .* and (\w+)", text_of(card(rules))
    )
    assert examples or seed, "the opening of 750 leaves some"
    for (roll, keep, action), unopened in itertools.product(examples, {False, bool(rules.opening)}):
        best = farkle.advise(roll, rules, unopened=unopened).best
        assert (best.keep, best.action) == ([*map(int, keep.split())], action)


@pytest.mark.parametrize("preset", farkle.Rules.PRESETS[1:])
def test_one_die_is_explained_only_where_it_needs_more(unsolved, preset):
    printed = card(preset)
    explained = "Why one die needs more than two" in text_of(printed)
    assert explained == (printed.rows[0].bank_at > printed.rows[1].bank_at)


@pytest.mark.slow
def test_under_a_press_the_advice_wins_more_than_points_would():
    printed = card(SHORT)
    assert printed.objective == "win" and "aims to win" in text_of(printed)
    by_points = farkle.Table([row.bank_at for row in farkle.thresholds(SHORT).rows], keep="simple")
    own, other = (
        farkle.tournament([policy, "max-wins"], SHORT, exact=True).rows[0].win_share
        for policy in (Card(), by_points)
    )
    assert printed.win_share == pytest.approx(own, abs=1e-7)  # presses are single precision
    assert other < own < 0.5
    assert printed.mean == pytest.approx(
        farkle.compare([Card()], SHORT, turns=9).rows[0].exact_mean
    )


def test_a_second_card_comes_from_the_disk(monkeypatch):
    first = card(SHORT).to_dict()
    card_plan.card_plan.cache_clear()
    monkeypatch.setattr(card_fitting, "fit_sheet", None)
    monkeypatch.setattr(card_cost, "card_mean", None)
    assert card(SHORT).to_dict() == first


@pytest.mark.slow
def test_a_shorter_game_stands_in_for_one_too_large():
    printed = card(farkle.Rules.load(target=1_000_000))
    assert (printed.stand_in, printed.win_share) == ({"target": 10_000}, card().win_share)
    assert "the advice rests on a game to 10,000. There," in printed.verdict
    printed = card(farkle.Rules.load(target=20_000, farkle_streak=3, streak_penalty=500))
    assert "rests on a game to 10,000 with no penalty for farkles" in printed.verdict


def test_a_long_solve_is_not_waited_for():
    printed = card("facebook")
    assert printed.best_mean == pytest.approx(548.736282)
    assert "It ignores the penalty" in text_of(printed)
    assert "so it is left out" in printed.verdict


def test_rules_too_fine_to_solve_rest_on_points():
    printed = card(farkle.Rules.load(five=55))
    assert (printed.objective, printed.win_share) == ("points", None)
    assert 0.97 * printed.best_mean < printed.mean < printed.best_mean
    assert "ignores what a bank leaves to press" in text_of(printed)
    assert "cost in wins is not known" in printed.verdict
    proofread(printed, "a4")


def test_the_command(cli, tmp_path):
    assert "To save the page: simfarkle farkle card" in cli("farkle card --set target=2000")
    assert not list(tmp_path.iterdir())
    assert "Saved as" in cli("farkle card --set target=2000 --output my.pdf --paper letter")
    assert (tmp_path / "my.pdf").read_bytes().startswith(b"%PDF")
    assert "end the name in" in cli.error("farkle card --output my.doc")
    assert "from 2 to 8" in cli.error("farkle card --players 9")
    (tmp_path / "my.csv").write_text(cli("farkle card --set target=2000 --format csv"))
    table = f"table:my.csv,keep=simple {card(SHORT).policy}"
    rows = cli.json(f"farkle tournament {table} --set target=2000 --exact")
    assert rows["rows"][0]["win_share"] == pytest.approx(0.5, abs=1e-6)


@pytest.mark.slow
def test_the_default_card(monkeypatch, own_plans):
    monkeypatch.setattr(card_plan, "STATES", 8 * card_plan.STATES)  # as users get it
    printed = card()
    assert printed.win_share > 0.48
    assert min(proofread(printed, paper) for paper in ("a4", "letter")) >= 10


def test_a_checkpoint_of_the_first_card_reports_its_results_so_far(monkeypatch, tmp_path):
    run = {"seed": 1, "checkpoint": tmp_path / "run.json"}
    with monkeypatch.context() as patch:
        patch.setattr(Card, "_revision", 1)
        first = farkle.tournament(["card", "bank:300"], SHORT, games=100, **run)
    with pytest.warns(UserWarning, match="version of the policy card.*100 games so far"):
        assert farkle.tournament(["card", "bank:300"], SHORT, games=100, **run).rows == first.rows


def test_a_table_that_never_banks_is_not_said_to_average_nothing(unsolved):
    plan, cost = (
        card_plan.card_plan(SHORT, 8),
        card_cost.Cost(0.0, 582.3, 0.15, {}, 0.002, "max-points"),
    )
    said = card_cost.cost_in_words(SHORT, replace(plan, bank_at=(None,) * 6), cost)
    assert said.endswith("goes all out for the target; one for points alone would average 582.")
    assert "averages 500 points" in card_cost.cost_in_words(SHORT, plan, cost._replace(mean=500))
