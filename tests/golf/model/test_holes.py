"""The rules of play, against the plain game and the reference figures."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

from simfarkle import golf
from simfarkle.core.policies.seats import Lineup
from simfarkle.golf.model.hole import deal_hole, make_move, new_holes, next_answer
from simfarkle.golf.model.table import OVER, PLACE
from simfarkle.golf.policies.text import one_policy
from tests.golf import plain
from tests.golf.house_rules import HOUSES, random_rules

pytestmark = pytest.mark.kernels
every_house = pytest.mark.parametrize("rules", HOUSES.values(), ids=HOUSES)
TWINS = {
    "threshold:4": plain.Threshold(4),
    "expected": plain.Expected(),
    "threshold:0": plain.Threshold(0),
}


def positions(rules, texts, deals):
    """The hole before each of its answers, and when it is over."""
    hole = new_holes(rules)[0]
    field = [one_policy(text) for text in (texts * 6)[: rules.players]]
    with Lineup(field, rules).seated(hole["seats"]):
        for deal in range(deals):
            deal_hole(hole, np.uint64(deal), 0, deal % rules.players)
            yield hole
            while hole["table"]["question"] != OVER:
                make_move(hole, next_answer(hole))
                yield hole


@every_house
def test_kernels_play_as_the_plain_game_does(rules):
    texts, games = (list(TWINS) * 2)[: rules.players], 4
    totals, stalled = np.zeros((games, rules.players), int), 0
    for game in range(games):
        for hole, scores in plain.match(rules, [TWINS[text] for text in texts], 7, game):
            totals[game] += scores
            stalled += hole.stalled
        assert (
            golf.replay(texts, rules, game=game + 1, seed=7, shuffle=False).scores
            == totals[game].tolist()
        )
    result = golf.tournament(texts, rules, games=games, seed=7, shuffle=False)
    best = totals == totals.min(axis=1, keepdims=True)
    shares = (best / best.sum(axis=1, keepdims=True)).mean(axis=0)
    assert [row.win_share for row in result.rows] == approx(shares)
    assert result.means == approx(totals.mean(axis=0) / rules.holes)
    assert result.stalled == stalled


class Flipper(golf.Policy):
    """Spends a turn on its first face-down card whenever the discard's rank is odd."""

    def flip_instead(self, view):
        return view.cards.index(0) + 1 if view.card % 2 else 0

    def take(self, view):
        return view.values[view.card] <= 2

    def place(self, view):
        return view.cards.index(0) + 1 if view.values[view.card] <= 2 else 0


class PlainFlipper(plain.Threshold):
    def flips_instead(self, hole, card):
        return card % 2

    def place(self, hole, card, taken):
        return hole.seen().index(None) if hole.value(card) <= self.limit else None


@pytest.mark.parametrize("seed", range(30))
def test_mixtures_of_rules_play_as_the_plain_game_does(seed):
    rules = random_rules(seed)
    field = ([Flipper(), "expected", "threshold:4"] * 2)[: rules.players]
    twins = [TWINS.get(policy) or PlainFlipper(2) for policy in map(str, field)]
    totals = np.sum([scores for _, scores in plain.match(rules, twins, seed, 0)], axis=0)
    assert golf.replay(field, rules, seed=seed, shuffle=False).scores == totals.tolist()
    assert golf.tournament(field, rules, games=1, seed=seed, shuffle=False).means == approx(
        totals / rules.holes
    )


@pytest.mark.parametrize("seed", range(12))
def test_thresholds_play_as_the_plain_game_does_under_any_values(seed):
    random = np.random.default_rng(seed)
    values = random.integers(-4, 12, 13) if seed % 2 else random.permutation(201)[:13] - 100
    rules = golf.Rules.load(random_rules(seed), values=values.tolist())
    limits = random.choice([*values, -100, 100], rules.players).tolist()
    field, twins = list(map(golf.Threshold, limits)), list(map(plain.Threshold, limits))
    totals = np.sum([scores for _, scores in plain.match(rules, twins, seed, 0)], axis=0)
    assert golf.replay(field, rules, seed=seed, shuffle=False).scores == totals.tolist()
    assert golf.tournament(field, rules, games=1, seed=seed, shuffle=False).means == approx(
        totals / rules.holes
    )


def test_a_replay_tells_of_flips_and_penalties():
    rules = golf.Rules(turn_up=0, flip_as_turn=True, going_out_penalty=7)
    texts = [
        row.text for row in golf.replay([Flipper(), "expected"], rules, seed=1, shuffle=False).rows
    ]
    assert texts[0].startswith(("turns up", "takes", "draws"))
    assert any(text.startswith("turns up") for text in texts)
    assert any("with the penalty of 7" in text for text in texts)


def test_reshuffles_play_as_the_plain_game_does():
    rules = golf.Rules(players=6, holes=3, values=[5, 1, *range(6, 17)])
    holes = list(plain.match(rules, [plain.Threshold(1), plain.Threshold(0)] * 3, 3, 0))
    assert min(hole.deck.reshuffles for hole, _ in holes) > 1
    result = golf.replay(["threshold:1", "threshold:0"] * 3, rules, seed=3, shuffle=False)
    assert result.scores == np.sum([scores for _, scores in holes], axis=0).tolist()


@every_house
def test_every_card_is_accounted_for_after_every_move(rules):
    reshuffled = False
    for hole in positions(rules, ["random", "threshold:0", "strong"], 8):
        table, deck, cards = hole["table"], hole["deck"], hole["cards"][: rules.players, 1:]
        shown, stock = table["shown"][: rules.players, 1:], deck["stock"][: deck["in_stock"]]
        held = [table["card"]] * int(table["question"] == PLACE)
        everything = Counter(
            map(int, [*cards.flat, *stock, *deck["pile"][: deck["in_pile"]], *held])
        )
        assert everything == Counter(([*range(1, 14)] * 4 + [14] * rules.jokers) * rules.decks)
        assert (np.bincount([*stock, *cards[shown == 0]], minlength=15) == table["unseen"]).all()
        assert (shown[shown > 0] == cards[shown > 0]).all()
        assert ((shown == 0).sum(axis=1) == table["face_down"][: rules.players]).all()
        reshuffled |= deck["dealt"] > 52 * rules.decks
    assert reshuffled or rules.players < 6


@pytest.mark.parametrize("policy", ["random", "threshold:4", "expected", "strong", "card"])
@pytest.mark.parametrize(
    "house", ["two, optional flip", pytest.param("every further rule", marks=pytest.mark.slow)]
)
def test_reshuffling_the_hidden_cards_never_changes_a_move(policy, house):
    rules, random = HOUSES[house], np.random.default_rng(1)
    twin, asked = new_holes(rules), 0
    for hole in positions(rules, [policy], 10):
        if hole["table"]["question"] == OVER:
            continue
        twin[0] = hole
        deck, cards = twin[0]["deck"], twin[0]["cards"][: rules.players, 1:]
        stock = deck["stock"][: deck["in_stock"]]
        hidden = hole["table"]["shown"][: rules.players, 1:] == 0
        mixed = random.permutation([*stock, *cards[hidden]])
        stock[:], cards[hidden] = mixed[: len(stock)], mixed[len(stock) :]
        deck["stream"] = deck["bits"] = asked
        assert next_answer(twin[0]) == next_answer(hole)
        asked += 1
    assert asked > 100


def test_stalling_players_end_at_max_turns():
    rules = golf.Rules(players=2, values=[1] * 13)
    result = golf.compare(["threshold:0"] * 2, rules, deals=20, seed=1)
    assert (result.stalled, result.turns) == (20, 500)
    assert "20 holes stalled" in repr(result)


def test_workers_do_not_change_the_result():
    field = ["strong", "random", "expected"]
    one, three = (golf.tournament(field, games=40, seed=2, workers=n) for n in (1, 3))
    assert (one.rows, one.means) == (three.rows, three.means)


def test_random_scores_six_unseen_cards():
    for row in golf.compare(["random"] * 3, deals=100_000, seed=1).rows:
        assert row.mean == approx(30.8416, abs=4 * row.se)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("policy", "seats", "mean"),
    [("threshold:4", (6.746, 7.367, 8.056), 7.390), ("expected", (6.738, 7.357, 8.049), 7.381)],
)
def test_reference_means(policy, seats, mean):
    rows = golf.compare([policy] * 3, deals=2_000_000, seed=1).rows
    for row, reference in zip(rows, seats, strict=True):
        assert row.mean == approx(reference, abs=3 * np.hypot(row.se, 0.005))
    assert np.mean([row.mean for row in rows]) == approx(mean, abs=0.012)


@pytest.mark.slow
def test_expected_beats_threshold():
    row = golf.tournament(
        ["expected", *["threshold:4"] * 2], games=100_000, seed=1, shuffle=False
    ).rows[0]
    assert row.win_share == approx(0.478, abs=0.006)
