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
    assert advice.verdict.startswith("Take the K into slot 2. The ")
    assert all(row.low < row.value < row.high for row in advice.rows)
    assert advice.rows[1].loss > 2 * advice.rows[1].loss_se > 0


def test_the_last_turn_has_the_exact_values():
    own, theirs, rules = [7, 13, 3, 7, 5, 0], [1, 1, 4, 11, 2, 4], golf.Rules(players=2)
    advice = golf.advise(own, opponents=[theirs], drawn=5, discard="Q", rollouts=4000, seed=1)
    assert advice.exact
    unseen = list(range(1, 14)) * 4
    for card in [*own[:5], *theirs, 5, 12]:
        unseen.remove(card)
    for row in advice.rows:
        kept = [5 if slot == row.slot else card for slot, card in enumerate(own, 1)]
        scores = [golf.score([card or hidden for card in kept], rules).points for hidden in unseen]
        assert row.points == approx(np.mean(scores), abs=1e-9)
        assert row.value == approx(row.points - golf.score(theirs).points)
    assert advice.best.slot == 2


def last_turn(own, theirs, pile, behind, rules=None, hole=9, **more):
    asked = {"opponents": [theirs], "discard": pile, "scores": (behind, 0), "hole": hole}
    return golf.advise(own, rules, **asked, **more)


REFERENCES = [
    (("9 A ? J 7 A", "Q A 9 Q K 5", "A", 5), {3: 1, 1: 0.8875, 5: 0.8875}),
    (("Q 9 A 6 4 ?", "5 A 6 6 9 6", "3", 3), {None: 0.083013, 1: 0, 2: 0, 6: 0}),
    (("7 K 3 7 ? 5", "A 4 6 J 4 3", "A", 0), {2: 0.225, None: 0.200321}),
]


@pytest.mark.parametrize(("position", "chances"), REFERENCES)
def test_the_last_turn_of_a_match_has_the_reference_chances(position, chances):
    advice = last_turn(*position)
    values = {row.slot: row.value for row in advice.rows}
    assert {slot: values[slot] for slot in chances} == approx(chances, abs=1e-6)
    assert (advice.objective, advice.exact, advice.best.slot) == ("win", True, next(iter(chances)))


def test_the_verdict_says_what_is_at_stake():
    assert last_turn(*REFERENCES[0][0]).verdict == (
        "Take the A into slot 3: you win the match 100.0% of the time. "
        "You would score less if you take the A into slot 1, but win 88.8%. "
        "The A will save 6.5 points on average there."
    )


@pytest.mark.parametrize(("position", "chances"), REFERENCES)
def test_rollouts_agree_with_the_exact_chances(position, chances):
    """A limit that this hole passes makes it the last, but not in a way that is worked out."""
    own, theirs, pile, behind = position
    asked = {"opponents": [theirs], "discard": pile, "scores": (95 + behind, 95), "hole": 3}
    advice = golf.advise(own, golf.Rules(score_limit=101), **asked, rollouts=3000, seed=1)
    assert not advice.exact
    for row in advice.rows:
        if row.slot in chances:
            assert row.value == approx(chances[row.slot], abs=3 * row.se + 0.005)


@pytest.mark.slow
@pytest.mark.parametrize("limit", [0, 50])
def test_the_chance_with_holes_to_come_is_that_of_playing_them(limit):
    rules = golf.Rules(players=2, score_limit=limit)
    advice = last_turn("9 A 4 9 A ?", "Q A 9 Q 3 5", "4", 28, rules, hole=4, seed=1)
    field = ["strong,by=hole"] * 2
    played = golf.tournament(field, rules, scores=(28, 18), hole=5, games=3000, seed=1).rows[0]
    assert advice.best.slot == 6
    assert advice.best.value == approx(played.win_share, abs=3 * played.se)


@pytest.mark.parametrize(
    ("rules", "cards", "kinds"),
    [
        (None, "7 ? ? K ? ?", [[1], [2, 3, 5, 6], [4]]),
        (None, "7 ? 9 ? 7 9", [[1, 5], [2, 4], [3, 6]]),
        ("four-card", "? ? (5) (5)", [[1, 2], [3, 4]]),
        ("nine-card", "7 7 7 ? ? ? ? ? ?", [[1, 2, 3], [4, 5, 6, 7, 8, 9]]),
        (
            golf.Rules.load("nine-card", cancel="lines"),
            "7 5 ? 5 ? ? ? ? ?",
            [[1], [2, 4], [3, 7], [5], [6, 8], [9]],
        ),
    ],
)
def test_slots_that_are_alike_are_one_move(rules, cards, kinds):
    rival = ["A", "Q", "J", *"?" * (len(cards.split()) - 3)]
    advice = golf.advise(cards, rules, opponents=[rival], discard="2", rollouts=5, seed=1)
    assert sorted(row.slots for row in advice.rows if row.action == "take") == kinds


def test_a_move_with_twins_is_not_too_close_to_call():
    advice = golf.advise("7 ? ? 7 ? ?", opponents=OTHERS, discard="2", rollouts=300, seed=1)
    assert advice.verdict.startswith("Take the 2 into slot 2, 3, 5 or 6. The ")


def test_a_good_layout_knocks_and_a_poor_one_does_not():
    asked = {"opponents": ["? ? ? ?"], "discard": "Q", "rollouts": 300, "seed": 1}
    assert golf.advise("(K) (K) (4) (4)", "four-card", **asked).best.action == "knock"
    assert golf.advise("? ? (9) (J)", "four-card", **asked).rows[-1].action in ("knock", "take")
    after = golf.advise("(K) (A) (4) (5)", "four-card", knocked=1, **asked)
    assert after.exact and "knock" not in {row.action for row in after.rows}


def test_a_card_that_a_rival_drew_and_kept_is_dealt_low():
    asked = {"discard": "Q", "knocked": 1, "rollouts": 2000, "seed": 1}
    dealt, kept = (
        golf.advise("(K) (K) (4) (4)", "four-card", opponents=[f"(7) (7) (A) {card}"], **asked)
        for card in ("?", "(?)")
    )
    assert kept.best.value - dealt.best.value == approx(1.9, abs=0.4)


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
