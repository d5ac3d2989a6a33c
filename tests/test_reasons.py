"""Advice says why, from figures that can be checked."""

import pytest

from simfarkle import farkle, golf, yahtzee

SMALL = yahtzee.Rules(boxes="fours,sixes,3ofk,chance", upper_threshold=30)


@pytest.mark.parametrize(("dice", "left"), [("66662", 0), ("44612", 1), ("12345", 2)])
def test_yahtzee_parts_a_value_into_now_and_later(dice, left):
    advice = yahtzee.advise(dice, SMALL, rolls_left=left)
    richer = yahtzee.advise(dice, SMALL.load(SMALL, upper_bonus=36), rolls_left=left).rows
    poorer = yahtzee.advise(dice, SMALL.load(SMALL, upper_bonus=34), rolls_left=left).rows
    for row in advice.rows:
        more, less = (
            next(each.value for each in rows if (each.box, each.keep) == (row.box, row.keep))
            for rows in (richer, poorer)
        )
        assert row.now + row.later == pytest.approx(row.value)
        assert row.value - less - 1e-5 <= row.bonus_chance <= more - row.value + 1e-5
    best, second = advice.rows[:2]
    assert f"{abs(best.later - second.later):.1f}" in advice.verdict


def test_yahtzee_says_what_becomes_of_the_bonus():
    advice = yahtzee.advise("66662", SMALL)
    assert (advice.best.box, advice.best.now) == ("sixes", 24)
    after = yahtzee.solve(SMALL, filled="sixes", upper=24).bonus_rate
    assert advice.best.bonus_chance == pytest.approx(after, abs=1e-6)
    assert "it makes 2.0 fewer points this turn" in advice.verdict
    assert advice.verdict.endswith(f"to {after:.0%}.")
    (keep,) = (
        row
        for row in yahtzee.advise("66612", SMALL, open="chance", rolls_left=1).rows
        if row.keep == [6, 6, 6]
    )
    assert (keep.now, keep.later) == pytest.approx((25, 0))


def test_farkle_says_what_is_at_stake():
    advice = farkle.advise("1234", "busche-neller", turn_total=400)
    risks = {row.action: (row.at_stake, row.farkle) for row in advice.rows}
    assert risks == {"bank": (None, None), "roll": (500, pytest.approx(60 / 216))}
    assert advice.verdict.endswith(
        "would put 500 at stake, and the next roll farkles 28% of the time."
    )


def test_farkle_counts_a_keep_past_an_exact_target_as_a_farkle():
    rules = farkle.Rules(target=1000, exact_target=True, opening=0)
    (roll,) = (
        row
        for row in farkle.advise("12", rules, turn_total=250, scores=[600, 0]).rows
        if row.action == "roll"
    )
    assert roll.farkle == pytest.approx(5 / 6)


def test_farkle_says_what_the_scores_change():
    verdict = farkle.advise(
        "1234", farkle.Rules(target=2000), turn_total=400, scores=[500, 1900]
    ).verdict
    assert verdict.startswith("Keep 1 and roll 3 dice")
    assert "For points alone you would keep 1 and bank 500, but you are 1,400 behind" in verdict


def test_golf_says_what_a_card_saves_and_gives_away():
    advice = golf.advise("K 7 ? 3 ? ?", opponents=["K ? ? ? ? 4"], drawn=3, rollouts=200, seed=1)
    assert advice.best.slot == 1
    assert advice.verdict.endswith(
        "The 3 will save 13 points there. "
        "It leaves the next player the K, which can cancel some of theirs."
    )
