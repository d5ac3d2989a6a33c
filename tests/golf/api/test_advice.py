import itertools

import numpy as np
import pytest
from pytest import approx

from simfarkle import golf
from simfarkle.core.run.jobs import seed_key
from simfarkle.core.run.runner import simulate
from simfarkle.golf.api.matches import holes_job
from simfarkle.golf.engine import margin_over_others

pytestmark = pytest.mark.kernels
OTHERS = ["9 9 ? ? ? ?", "A ? 4 ? ? 5"]


def test_a_pair_is_taken():
    advice = golf.advise("7 ? 2 ? K ?", opponents=OTHERS, discard="K 8", rollouts=150, seed=1)
    assert (advice.best.action, advice.best.slot, len(advice.rows)) == ("take", 2, 7)
    assert advice.verdict == "Take the K into slot 2."
    assert all(row.low < row.value < row.high for row in advice.rows)
    assert advice.rows[1].loss > 2 * advice.rows[1].loss_se > 0


def test_the_last_turn_has_the_exact_values():
    own, theirs, rules = [7, 13, 3, 7, 5, 0], [1, 1, 4, 11, 2, 4], golf.Rules(players=2)
    advice = golf.advise(own, opponents=[theirs], drawn=5, discard="Q", rollouts=4000, seed=1)
    unseen = list(range(1, 14)) * 4
    for card in [*own[:5], *theirs, 5, 12]:
        unseen.remove(card)
    for row in advice.rows:
        kept = [5 if slot == row.slot else card for slot, card in enumerate(own, 1)]
        scores = [golf.score([card or hidden for card in kept], rules).points for hidden in unseen]
        assert row.points == approx(np.mean(scores), abs=4 * row.se + 1e-9)
        assert row.value == approx(row.points - golf.score(theirs).points)
    assert advice.best.slot == 2
    # The same hidden card lies under every move, so moves that leave it differ by a constant.
    assert {row.loss_se for row in advice.rows if row.slot in (None, 1, 4, 5)} == {0}


@pytest.mark.parametrize(
    ("flip", "slots"), [("never", {None}), ("optional", {None, 2, 4, 6}), ("must", {2, 4, 6})]
)
def test_every_way_to_discard_is_ranked(flip, slots):
    rules = golf.Rules(flip_on_discard=flip)
    rows = golf.advise("7 ? 2 ? K ?", rules, opponents=OTHERS, drawn="Q", rollouts=5, seed=1).rows
    assert {row.slot for row in rows if row.action == "discard"} == slots
    assert len(rows) == 6 + len(slots)


def test_the_penalty_and_jokers_count_exactly_on_a_last_turn():
    rules = golf.Rules(players=2, jokers=2, joker_value=-5, going_out_penalty=10, flip_as_turn=True)
    # They went out with 9, and the joker under the queen beats that.
    position = {"opponents": ["4 3 K 5 3 K"], "discard": "joker", "rollouts": 50, "seed": 1}
    rows = golf.advise("7 8 Q 7 8 ?", rules, **position).rows
    values = {(row.action, row.slot): row.value for row in rows}
    assert values["take", 6] == (10 - 5) - (9 + 10)
    assert {action for action, _ in values} == {"draw", "take", "flip"}


def test_whoever_goes_out_behind_pays_and_a_tie_does_not():
    rules = golf.Rules(players=2, going_out_penalty=10, final_turn=False, values=[1] * 13)
    position = {"opponents": ["3 4 5 3 4 ?"], "discard": "5 5 5", "rollouts": 9, "seed": 1}
    for own, points in (("7 8 9 7 8 ?", 2), ("7 8 9 7 K ?", 4 + 10)):
        rows = golf.advise(own, rules, **position).rows
        assert [row.points for row in rows if row.slot == 6] == [points]


def test_a_flip_is_ranked_and_ends_the_hole():
    rules = golf.Rules(players=2, flip_as_turn=True, final_turn=False, turn_up=0)
    advice = golf.advise("7 8 A 7 8 ?", rules, opponents=["K Q 9 ? ? ?"], discard="10", seed=1)
    (flip,) = (row for row in advice.rows if row.action == "flip")
    unseen = list(range(1, 14)) * 4
    for card in (7, 8, 1, 7, 8, 13, 12, 9, 10):
        unseen.remove(card)
    exact = np.mean([golf.score([7, 8, 1, 7, 8, card]).points for card in unseen])
    assert (flip.slot, flip.points) == (6, approx(exact, abs=0.3))


def test_studies_know_the_further_rules():
    rules = golf.Rules(jokers=4, joker_value=-9, turn_up=0, flip_as_turn=True)
    rows = golf.study("discard", rules, deals=600, seed=1).rows
    assert (rows[0].case, rows[0].answer) == ("joker", "take")
    assert (len(rows), sum(row.deals for row in rows)) == (14, 600)


@pytest.mark.slow
def test_a_penalty_raises_the_lead_for_going_out():
    rules = golf.Rules(going_out_penalty=10)
    rows = golf.study("going-out", rules, deals=4000, seed=1).rows
    answers = {row.case: row.answer for row in rows}
    assert (answers["4 to 8"], answers["20 or more"]) == ("wait", "go out")


def test_rollouts_do_not_depend_on_the_workers():
    one, two = (
        golf.advise("7?2?K?", opponents=OTHERS, discard=3, rollouts=40, seed=4, workers=workers)
        for workers in (1, 2)
    )
    assert one.rows == two.rows


def test_a_seats_margin_has_the_spread_of_its_holes():
    job = holes_job([golf.Threshold()] * 3, golf.Rules(), 50)
    scores = np.array([job.play(seed_key(1), deal, deal + 1)["sums"] for deal in range(50)])
    margins = scores[:, 1] - scores[:, [0, 2]].mean(axis=1)
    estimate = margin_over_others(simulate(job, seed=1, workers=1), 1)
    assert (estimate.mean, estimate.sd) == approx((margins.mean(), margins.std(ddof=1)))


@pytest.mark.parametrize(
    ("question", "rules"),
    list(itertools.product(["turn-up", "discard", "going-out", "seats"], [None, {"players": 2}])),
)
def test_studies_do_not_depend_on_the_workers(question, rules):
    rules = golf.Rules(**rules, flip_on_discard="must") if rules else None
    one, two = (golf.study(question, rules, deals=40, seed=1, workers=n) for n in (1, 2))
    assert one.rows == two.rows
    assert sum(row.deals for row in one.rows) >= 20


@pytest.mark.slow
def test_studies_find_the_plain_truths():
    discard = {row.case: row for row in golf.study("discard", deals=3000, seed=1).rows}
    high = [discard[card] for card in ("7", "8", "9", "10", "Q", "K")]
    assert discard["2"].answer == "take"
    assert sum(row.saves for row in high) < -2 * np.linalg.norm([row.se for row in high])
    going_out = golf.study("going-out", deals=2000, seed=1).rows
    assert (going_out[0].answer, going_out[-1].answer) == ("wait", "go out")
    seats = golf.study("seats", deals=3000, seed=1).rows
    assert (seats[0].answer, seats[2].answer) == ("better", "worse")
    assert sum(row.saves for row in seats) == approx(0, abs=1e-9)
