"""The short cuts of `strong`, against the long way round; and its play for the match."""

import itertools

import numpy as np
import pytest
from pytest import approx

from scripts import tune_golf
from simfarkle import golf
from simfarkle.core.jit.lanes import aligned_copy
from simfarkle.core.policies.seats import Lineup
from simfarkle.golf.engine import Standing, match_holes
from simfarkle.golf.model.hole import new_holes, next_answer
from simfarkle.golf.model.position import read_position
from simfarkle.golf.model.table import FLIP_INSTEAD, KNOCK, TAKE
from simfarkle.golf.policies import network
from simfarkle.golf.policies.card_fitting import watched_turns
from simfarkle.golf.policies.strong import tuned_weights
from simfarkle.golf.policies.survey import survey
from simfarkle.golf.policies.value import value_of
from tests.golf import plain
from tests.golf.house_rules import FAMILIES, HOUSES

pytestmark = pytest.mark.kernels
every_house = pytest.mark.parametrize("rules", (HOUSES | FAMILIES).values(), ids=HOUSES | FAMILIES)


def slots_in(bits):
    return [slot for slot in range(13) if bits >> slot & 1]


@every_house
def test_strong_answers_as_if_it_had_weighed_every_move(rules):
    hole, answers = new_holes(rules)[0], set()
    with Lineup([golf.Strong()] * rules.players, rules).seated(hole["seats"]):
        for table, moves in zip(*watched_turns(rules, 300)[:2], strict=True):
            down = table["face_down"][table["player"]]
            swaps = slots_in(down | table["replaces_up"])
            taking = moves[table["card"], swaps].min()
            drawing = np.average(moves[:, [0, *swaps]].min(axis=1), weights=table["unseen"])
            flips = {slot: moves[0, slot] for slot in slots_in(down) if rules.flip_as_turn}
            values = {
                TAKE: {0: drawing, 1: taking},
                FLIP_INSTEAD: {0: min(drawing, taking), **flips},
                KNOCK: {0: min(drawing, taking, *flips.values()), 1: moves[0, 0]},
            }[table["question"]]
            hole["table"] = table
            answer = next_answer(hole)
            assert values[answer] == approx(min(values.values()), abs=1e-6)
            answers.add(answer > 0)
    assert answers == {False, True}


@every_house
def test_the_network_is_its_matrix_product(rules):
    table = watched_turns(rules, 1)[0][0]
    mind = aligned_copy(golf.Strong()._mind(rules))[0]
    survey(table, mind)
    value = value_of(table, mind, (1, 5), table["every_slot"], 7)
    own, shared = mind["network"]["own"].copy(), mind["network"]["shared"]
    unknown = np.count_nonzero(mind["layout"][2 : 1 + table["slots"]] == 0)
    own[network.OWN_BLIND + min(unknown, network.MOST_BLIND)] = 1
    (rest,) = tune_golf.forward(tuned_weights(), own[None], shared[None])[0]
    assert value == approx(mind["certain"] + mind["spread"] * rest, abs=1e-3)


@pytest.mark.parametrize(
    ("rules", "cards"),
    [
        (golf.Rules(players=2, pair_of_twos=-4), "2 ? 9 ? ? 9"),
        (golf.Rules.load("eight-card", players=2), "7 7 3 ? 7 4 5 8"),
        (golf.Rules.load("four-card", players=2), "(8) ? (3) (5)"),
        (golf.Rules.load("nine-card", players=2, cancel="lines"), "7 2 7 K 2 7 4 9 ?"),
    ],
)
def test_expected_scores_are_the_mean_over_the_unknown_cards(rules, cards):
    rival = ["A", "Q", "J", *"?" * (rules.rows * rules.columns - 3)]
    position, hole = read_position(rules, [cards, rival], "6", None, None), new_holes(rules)[0]
    position.set_up(hole)
    mind = aligned_copy(golf.Strong()._mind(rules))[0]
    survey(hole["table"], mind)

    def mean(layout, unseen):
        if 0 not in layout:
            return plain.score(rules, layout)
        return np.average(
            [
                mean(plain.put(layout, layout.index(0), rank), plain.put(unseen, rank, copies - 1))
                for rank, copies in enumerate(unseen)
                if copies
            ],
            weights=[copies for copies in unseen if copies],
        )

    layout, unseen, prices = position.layouts[0].ranks, position.unseen(), mind["prices"]
    assert prices["score"] == approx(mean(layout, unseen))
    for slot, card in itertools.product(range(len(layout)), (2, 9, 13)):
        worth = prices["worth"][slot + 1]
        after = prices["score"] + worth[card] - worth[layout[slot]]
        assert after == approx(mean(plain.put(layout, slot, card), unseen))


@pytest.mark.parametrize(("policy", "slots"), [("match", {3}), ("hole", {1, 5})])
def test_strong_takes_a_certain_win_over_a_lower_mean(policy, slots):
    rules = golf.Rules(players=2)
    hole = match_holes(rules, Standing(8, (5, 0)))[0]
    hole["table"]["totals"][0] = 5
    read_position(rules, ["9 A ? J 7 A", "Q A 9 Q K 5"], None, "A", None).set_up(hole)
    with Lineup([golf.Strong(by=policy)] * 2, rules).seated(hole["seats"]):
        assert next_answer(hole) in slots


@pytest.mark.slow
def test_playing_for_the_match_wins_more_of_a_last_hole():
    field = ["strong", "strong,by=hole", "strong,by=hole"]
    start = {"scores": (4, 0, 12), "hole": 9, "games": 12_000, "seed": 1}
    match, by_hole = (golf.tournament([each, *field[1:]], **start).rows[0] for each in field[:2])
    assert match.win_share > by_hole.win_share + match.se


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["four-card", "eight-card", "nine-card"])
def test_strong_wins_most_matches_under_each_preset(preset):
    row = golf.tournament(["strong", "expected", "expected"], preset, games=200, seed=12).rows[0]
    assert row.win_share - 2 * row.se > 0.55


def test_strong_does_not_hurry_beside_weak_players():
    rules = golf.Rules.load("classic", flip_on_discard="must")
    strong, expected = (
        golf.tournament([policy, *["random"] * 3], rules, games=1000, seed=1)
        for policy in ("strong,by=hole", "expected")
    )
    assert strong.means[0] + 2 * strong.means_se[0] < expected.means[0]
    assert strong.means[0] - np.mean(strong.means[1:]) < expected.means[0] - np.mean(
        expected.means[1:]
    )
