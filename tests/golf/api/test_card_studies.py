"""Studies of play by the card."""

import pytest

from simfarkle import SimfarkleError, golf
from simfarkle.golf.policies.card_fitting import card_numbers

RULES = golf.Rules(players=2)


@pytest.mark.slow
def test_the_cards_own_lead_saves_nothing_and_far_ones_lose():
    result = golf.study("card-lead", RULES, deals=20_000, seed=1)
    own = next(row for row in result.rows if "the card" in row.case)
    lead = str(card_numbers(RULES)["out_lead"]).replace("-", "−")
    assert (own.case, own.saves, own.se) == (f"{lead} (the card)", 0, 0)
    assert result.verdict.startswith(f"Go out from a lead of {lead}, as the card says")
    assert result.rows[0].answer == result.rows[-1].answer == "worse"
    assert result.rows == golf.study("card-lead", RULES, deals=20_000, seed=1, workers=1).rows


@pytest.mark.slow
def test_the_card_can_play_on_from_a_fork():
    result = golf.study("discard", deals=60_000, policy="card", seed=1)
    answers = {row.case: row.answer for row in result.rows}
    assert (answers["2"], answers["Q"], result.policy) == ("take", "draw", "card")


def test_the_card_does_not_count_a_lead_as_strong_does():
    with pytest.raises(SimfarkleError, match="card-lead"):
        golf.study("going-out", policy="card")
