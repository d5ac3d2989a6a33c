"""The further keys: reference figures, refusals, and what each verb says of them."""

import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle
from simfarkle.core.report import charts

load = farkle.Rules.load
EVERYTHING = {
    "target": 1000,
    "opening": 300,
    "combinations": "full-throw",
    "last_die_tries": 2,
    "bank_needs_single": True,
    "bank_step": 100,
    "instant_win": [1, 6],
    "exact_target": True,
    "equal_turns": True,
    "press_unopened": True,
}


def paper(**keys):
    return load("busche-neller", target=2000, **keys)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (paper(dice=5), 293.600946),
        (paper(dice=4), 174.633029),
        (paper(dice=8), 805.741682),
        (paper(combinations="full-throw"), 366.179038),
        (paper(last_die_tries=3), 494.285819),
        (paper(bank_needs_single=True), 416.615144),
        (paper(bank_step=100), 416.332299),
        (load(dice=5), 307.412331),
        (load(dice=7), 1094.985339),
        (load("greed"), 293.600946),
    ],
)
def test_points_a_turn(rules, expected):
    assert farkle.thresholds(rules).expected == approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("keys", "where", "win"),
    [
        ({}, {}, 0.578759),
        ({"dice": 5}, {}, 0.553581),
        ({"dice": 5, "instant_win": "1,2,3,4,5,6"}, {}, 0.553338),
        ({"bank_needs_single": True}, {}, 0.570700),
        ({"bank_step": 100}, {}, 0.572236),
        ({"exact_target": True}, {}, 0.573688),
        ({"final_round": True, "equal_turns": True}, {}, 0.452763),
        ({"final_round": True, "equal_turns": True}, {"scores": "1000,500"}, 0.651314),
        ({"final_round": True, "equal_turns": True}, {"scores": "1000,500", "seat": 2}, 0.873381),
    ],
)
def test_the_movers_chance(keys, where, win):
    assert farkle.solve(paper(**keys), **where).win == approx(win, abs=1e-6)


def test_five_dice():
    assert [row.bank_at for row in farkle.thresholds("greed").rows] == [200, 200, 350, 950, 2800]
    assert farkle.score("11155", "greed").verdict.endswith("1,100, for 1 1 1 5 5, with hot dice.")
    assert "Straight" not in str(load(dice=5).describe().rows)
    with pytest.raises(SimfarkleError, match="1 to 5 dice"):
        farkle.advise("111555", "greed")


def test_eight_dice_are_rolled_and_scored_fairly():
    rules, rolls = load(dice=8), farkle.roll(200_000, 8, seed=1)
    assert np.abs(rolls.mean(axis=0) - 3.5).max() < 0.02
    assert farkle.score("22222222", rules).points == 1600
    points = farkle.score_many(rolls, rules)
    assert points[:50].tolist() == [farkle.score(roll, rules).points for roll in rolls[:50]]
    assert points.mean() == approx(farkle.odds(rules).rows[-1].mean_points, rel=0.01)


def test_a_lone_die_with_three_tries():
    rules = paper(last_die_tries=3)
    assert farkle.odds(rules).rows[0].hot_dice == approx(19 / 27)
    assert "19/27" in str(farkle.odds(rules))
    assert "throw it again" in farkle.advise("2", rules, turn_total=300).verdict
    assert farkle.score_many([[1], [2]], rules).tolist() == [100, 0]
    assert ", then " in str(farkle.replay(["bank:2000"] * 2, rules, seed=1).rows)


def test_a_bank_that_needs_a_single():
    rules = paper(bank_needs_single=True)
    (three_left,), (two_left,) = (
        farkle.advise(dice, rules, turn_total=100).rows for dice in ("233346", "23334")
    )
    assert (three_left.action, three_left.value) == ("roll", approx(391.8644, abs=1e-4))
    assert (two_left.keep, two_left.action) == ([3, 3, 3], "roll")
    assert farkle.advise("33352", rules, turn_total=100).best.action == "bank"


def test_an_unopened_player_may_press():
    rules = load(target=2000, press_unopened=True)
    assert farkle.press(3, 1350, rules, scores="0,1850").best.action == "press"
    with pytest.raises(SimfarkleError, match="every player"):
        farkle.press(3, 1350, load(target=2000), scores="0,1850")
    least = farkle.thresholds(rules, unopened=True).rows[4].press_from
    actions = [farkle.press(5, n, rules, unopened=True).best.action for n in (least - 50, least)]
    assert actions == ["fresh", "press"]


def test_an_exact_target_bars_keeps_and_banks_a_landing():
    rules = paper(exact_target=True, min_bank=300)
    advice = farkle.advise("111523", rules, scores="1850,0")
    assert [(row.keep, row.action) for row in advice.rows[:1]] == [([1, 5], "bank")]
    assert sorted(row.keep for row in advice.rows) == [[1], [1, 5], [5]]
    assert "pass the exact target" in farkle.advise("122346", rules, scores="1950,0").verdict
    assert "too far off" in str(farkle.thresholds(rules))
    with pytest.raises(SimfarkleError, match="nobody presses"):
        farkle.press(3, 500, load(target=2000, exact_target=True), scores="1500,1500")
    with pytest.raises(SimfarkleError, match="nobody passes"):
        farkle.solve(load(target=2000, exact_target=True), scores="1500,2050")


@pytest.mark.parametrize("scores", ["0,1500", "0,1500,500"])
def test_a_throw_that_wins_at_once(scores):
    rules = load("greed", instant_win=2)
    advice = farkle.advise("22222", rules, scores=scores)
    assert [(row.action, row.value) for row in advice.rows] == [("win", 1)]
    assert advice.verdict == farkle.advise("22222", rules).verdict
    assert farkle.advise("33333", rules).best.action != "win"


def test_a_later_seat_on_the_target_ends_the_game():
    rules = paper(final_round=True, equal_turns=True)
    with pytest.raises(SimfarkleError, match="--seat"):
        farkle.solve(rules, scores="1500,2100")
    assert "last turn" in str(farkle.solve(rules, scores="1500,2100", seat=2))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"dice": 9}, "3 to 8"),
        ({"instant_win": "7"}, "instant_win"),
        ({"press": False, "press_unopened": True}, "needs a press"),
        ({"final_round": False, "equal_turns": True}, "needs a final round"),
        ({"one": 0, "five": 0, "bank_needs_single": True}, "single die"),
        ({"one": 0, "five": 0, "last_die_tries": 2}, "single die"),
        ({"one": 0, "five": 0, "three_of_a_kind": 0, "dice": 5}, "No dice score"),
        ({"bank_step": 101}, "steps of 50"),
        ({"exact_target": True, "target": 2025}, "multiple of 50"),
        ({"exact_target": True, "farkle_streak": 3, "streak_penalty": 75}, "streak_penalty"),
        ({"exact_target": True, "five": 0, "three_pairs": 750}, "50 short"),
        ({"exact_target": True, "dice": 8, "keep": "all"}, "50 short"),
        ({"dice": 3, "opening": 1500, "opening_counts": "roll"}, "out of reach"),
        ({"dice": 3, "min_bank": 1500, "hot_dice": "off"}, "could ever bank"),
        ({"dice": 3, "bank_needs_single": True, "hot_dice": "off"}, "could ever bank"),
    ],
)
def test_senseless_combinations_are_refused_at_load(keys, cause):
    with pytest.raises(SimfarkleError, match=cause):
        load(**keys)


def test_a_table_must_fit_the_dice(tmp_path):
    file = tmp_path / "greed.csv"
    file.write_text(farkle.thresholds("greed").to_frame().to_csv(index=False))
    assert farkle.evaluate(f"table:{file}", "greed").mean == approx(293.600946, abs=1e-6)
    with pytest.raises(SimfarkleError, match="needs 6 thresholds"):
        farkle.evaluate(f"table:{file}")
    with pytest.raises(SimfarkleError, match="needs 3 thresholds"):
        farkle.tournament(["bank:300,press=1/2/3/4/5", "bank:300"], load(dice=4), games=10)


def test_a_rule_file_is_grouped_and_loads_again(tmp_path):
    rules = load(**EVERYTHING, dice=5)
    (file := tmp_path / "ours.toml").write_text(rules.to_toml())
    assert load(file).to_dict() == rules.to_dict()
    headings = [line for line in rules.to_toml().splitlines() if line.startswith("##")]
    assert headings == ["## Scoring", "## Banking", "## The press", "## The end of the game"]


def test_every_key_changes_the_rules_in_words():
    usual = load().describe().rows
    for key, value in {**EVERYTHING, "dice": 5}.items():
        assert load(**{key: value}).describe().rows != usual, key


@pytest.mark.slow
@pytest.mark.parametrize("dice", [3, 8])
def test_every_verb_answers_and_draws_under_all_the_keys_at_once(dice):
    rules = load(load(**EVERYTHING), dice=dice)
    results = [
        farkle.odds(rules),
        farkle.thresholds(rules),
        farkle.compare(None, rules, turns=1000, seed=1),
        farkle.solve(rules),
        farkle.solve(rules, by_lead=True),
        farkle.search("per-dice", rules, games=200, seed=1),
        farkle.sweep("dice", [3, 4], rules, games=200, seed=1),
    ]
    for result in results:
        assert charts.figure_of(result).get_suptitle()
    assert all(row.bank_at % 100 == 0 for row in results[1].rows if row.bank_at)
    card = farkle.card(rules)
    assert len(card.rows) == dice
    played = farkle.tournament(["card", "max-wins"], rules, games=40_000, seed=1).rows[0]
    assert played.win_share == approx(card.win_share, abs=4 * played.se)
