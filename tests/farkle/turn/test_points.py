import pytest
from pytest import approx

from simfarkle import SimfarkleError, farkle

HOT_DICE = {"hot_dice": "optional", "hot_dice_from": 1500}


@pytest.mark.parametrize(
    ("preset", "keys", "expected", "unopened", "bank_at"),
    [
        ("miami", {}, 582.317214, 559.507290, [350, 250, 450, 1050, 3100, 17750]),
        ("miami", {"opening_counts": "roll"}, 582.317214, 518.888409, [350, 250, 450]),
        ("miami", {"four_and_pair": 1500}, 590.660837, None, [350, 250, 450, 1050, 3100, 18000]),
        ("ten-thousand", {}, 454.212529, 452.678006, [50, 150, 350, 850, 2600]),
        ("ten-thousand", HOT_DICE, 474.572946, 473.038422, [50, 150, 350, 900, 2700, 15550]),
        ("busche-neller", {}, 446.571440, None, [250, 250, 400, 1000, 2900, 10050]),
        ("playmonster", {}, 542.063244, 510.195309, [300, 250, 400, 950, 2800, 16800]),
        ("facebook", {}, 548.736282, None, [300, 300, 450, 1050, 3050, 16400]),
        ("zilch", {}, 623.017489, None, [350, 300, 450, 1050, 3150, None]),
        ("kingdom-come", {}, 564.437620, None, [300, 250, 450, 1050, 3400, 12950]),
    ],
)
def test_reference_thresholds(preset, keys, expected, unopened, bank_at):
    rules = farkle.Rules.load(preset, **keys)
    result = farkle.thresholds(rules)
    assert result.expected == approx(expected, abs=1e-6)
    assert [row.bank_at for row in result.rows][: len(bank_at)] == bank_at
    if unopened:
        assert farkle.thresholds(rules, unopened=True).expected == approx(unopened, abs=1e-6)


def test_long_run_matches_busche():
    assert farkle.thresholds("zilch").long_run == approx(620.855, abs=1e-3)
    assert farkle.thresholds("miami").long_run is None


def test_a_streak_makes_play_more_careful():
    tables = [farkle.thresholds("zilch", farkles=streak) for streak in range(3)]
    with_four = [table.rows[3].bank_at for table in tables]
    assert with_four[0] > with_four[1] > with_four[2]
    assert tables[0].expected == approx(tables[0].long_run)
    # One die farkles two times in three; the hot dice that follow it never do.
    roll = farkle.advise("12", "zilch", turn_total=5000, farkles=2).rows[1]
    carefree = farkle.advise("12", "zilch", turn_total=5000).rows[1]
    assert roll.value == approx(carefree.value - 500 * 2 / 3)


def test_press_thresholds_agree_with_press():
    rows = farkle.thresholds().rows
    assert [row.press_from for row in rows] == [1250, 900, 700, 500, 350, None]
    for row in rows[:5]:
        assert farkle.press(row.dice, row.press_from).best.action == "press"
        assert farkle.press(row.dice, row.press_from - 50).best.action == "fresh"
    assert not any(row.press_from for row in farkle.thresholds("zilch").rows)


def moves(*arguments, **keywords):
    rows = farkle.advise(*arguments, **keywords).rows
    return {("".join(map(str, row.keep)), row.action): row.value for row in rows}


def test_reference_advice():
    assert list(moves("122245").items())[:3] == [
        (("1", "roll"), approx(402.5839, abs=1e-4)),
        (("5", "roll"), approx(366.8742, abs=1e-4)),
        (("12225", "bank"), 350),
    ]
    mckenna = moves("233356", farkle.Rules.load("facebook", min_bank=0))
    assert mckenna["5", "roll"] == approx(363.8, abs=0.1)
    assert mckenna["3335", "bank"] == 350
    assert mckenna["333", "roll"] == approx(329.2, abs=0.1)


def test_advice_offers_only_legal_moves():
    assert all(action == "roll" for _, action in moves("122245", unopened=True))
    assert ("123456", "bank") not in moves("123456", farkle.Rules.load(hot_dice="forced"))
    assert ("123456", "roll") not in moves("123456", "ten-thousand")
    assert moves("1", farkle.Rules.load("ten-thousand", min_bank=500), turn_total=250) == {
        ("1", "bank"): 0
    }
    by_roll = {"rules": farkle.Rules.load(opening_counts="roll"), "unopened": True}
    assert ("1", "bank") not in moves("123", turn_total=600, **by_roll)
    assert ("1", "bank") in moves("123", turn_total=600, qualified=True, **by_roll)
    assert ("555", "bank") in moves("555", turn_total=150, **by_roll)
    assert farkle.advise("2346", turn_total=200).best is None


def test_totals_far_past_the_thresholds():
    assert farkle.advise("1", turn_total=1_000_000).best.value == 1_000_100
    never_farkles = farkle.Rules.load("zilch", final_round=True)
    assert farkle.advise("1", never_farkles, turn_total=1_000_000).best.action == "roll"


def test_one_point_steps_change_little():
    expected = farkle.thresholds(farkle.Rules.load("ten-thousand", one=101)).expected
    assert 454.212529 < expected < 454.212529 * 1.01


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: farkle.advise("115", turn_total=125), "steps of 50"),
        (lambda: farkle.advise("115", turn_total=-50), "from 0"),
        (lambda: farkle.advise("115", qualified=True, turn_total=500), "opening_counts"),
        (lambda: farkle.thresholds("zilch", farkles=3), "restarts at 3"),
        (lambda: farkle.press(3, 500, "zilch"), "no press"),
        (lambda: farkle.press(6, 500), "Hot dice"),
        (lambda: farkle.press(3, 0), "cannot have been banked"),
        (lambda: farkle.thresholds(farkle.Rules(one=1, six_of_a_kind=10**6)), "too many"),
    ],
)
def test_impossible_questions(call, cause):
    with pytest.raises(SimfarkleError, match=cause):
        call()


def test_rules_under_which_no_turn_ends_are_refused():
    nothing_else = {f"{n}_of_a_kind": 0 for n in ("three", "four", "five")}
    with pytest.raises(SimfarkleError, match="never end"):
        farkle.thresholds(farkle.Rules(one=0, five=0, six_of_a_kind=50, nothing=50, **nothing_else))
