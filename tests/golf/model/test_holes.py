"""The rules of play, against the plain game and the reference figures."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

from simfarkle import golf
from simfarkle.core.policies.seats import Lineup
from simfarkle.golf.keys import slot_count
from simfarkle.golf.model.hole import deal_hole, look_as, make_move, new_holes, next_answer
from simfarkle.golf.model.table import OVER, PLACE
from simfarkle.golf.policies.text import one_policy
from tests.golf import plain
from tests.golf.house_rules import FAMILIES, HOUSES, family_rules, random_rules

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


class Knocker(golf.Policy):
    """Plays under any rules, and its moves hang on every card that it is shown."""

    def knock(self, view):
        return (view.turns + view.card) % 7 == 0

    def flip_instead(self, view):
        return view.face_down.index(1) + 1 if view.card == 9 else 0

    def take(self, view):
        return (view.unseen[view.card] + view.opponents.sum() + sum(view.cards)) % 3 == 0

    def place(self, view):
        return view.face_down.index(1) + 1 if view.forced or view.card % 2 else 0


class PlainKnocker(plain.Threshold):
    def knocks(self, hole, card):
        return (hole.turns + card) % 7 == 0

    def flips_instead(self, hole, card):
        return card == 9

    def take(self, hole, card):
        known = [each or 0 for offset in range(hole.rules.players) for each in hole.seen(offset)]
        return (hole.unseen()[card] + sum(known)) % 3 == 0

    def place(self, hole, card, taken):
        return hole.face_down()[0] if taken or card % 2 else None


def plays_as_the_plain_game(rules, field, twins, seed, **start):
    totals = start.get("scores", [0] * rules.players)
    holes = list(plain.match(rules, twins, seed, 0, totals, start.get("hole", 1) - 1))
    points = np.sum([scores for _, scores in holes], axis=0)
    replay = golf.replay(field, rules, seed=seed, shuffle=False, **start)
    assert replay.scores == (totals + points).tolist()
    played = golf.tournament(field, rules, games=1, seed=seed, shuffle=False, **start)
    assert played.means == approx(points / len(holes))


@pytest.mark.parametrize("seed", range(60))
def test_family_rules_play_as_the_plain_game_does(seed):
    rules = family_rules(seed)
    field = ["threshold:4", Knocker(), "threshold:9"] * 2
    twins = [plain.Threshold(4), PlainKnocker(0), plain.Threshold(9)] * 2
    plays_as_the_plain_game(rules, field[: rules.players], twins[: rules.players], seed)


@pytest.mark.parametrize("seed", range(10))
def test_expected_plays_as_the_plain_game_does_with_any_columns_of_two(seed):
    rules = family_rules(seed, rows=2, cancel="columns", matched_columns=(), max_turns=30)
    plays_as_the_plain_game(
        rules, ["expected"] * rules.players, [plain.Expected()] * rules.players, seed
    )


@pytest.mark.parametrize("limit", [0, 45])
def test_a_match_from_given_scores_plays_as_the_plain_game_does(limit):
    field, rules = ["threshold:4", "threshold:2", "threshold:6"], golf.Rules(score_limit=limit)
    twins = [plain.Threshold(limit) for limit in (4, 2, 6)]
    plays_as_the_plain_game(rules, field, twins, 3, scores=[30, -2, 11], hole=6)


def test_scores_stay_with_their_policies_when_seats_are_drawn():
    start = {"scores": "0,500,500", "hole": 9, "games": 60, "seed": 1}
    result = golf.tournament(["threshold:4"] * 3, **start)
    assert [row.win_share for row in result.rows] == [1, 0, 0]
    assert (result.scores, result.hole, max(result.means) < 12) == ([0, 500, 500], 9, True)
    assert "wins most from here" in result.verdict
    frame = golf.games(["threshold:4"] * 3, **start).to_frame()
    assert frame.score_1.max() < 100 < frame.score_2.min()


def test_points_a_hole_under_a_score_limit_have_a_true_error():
    rules = golf.Rules(score_limit=30, holes=50)
    runs = [golf.tournament(["threshold:4"] * 3, rules, games=300, seed=n) for n in range(40)]
    means, errors = [run.means[0] for run in runs], [run.means_se[0] for run in runs]
    assert np.mean(means) == approx(7.39, abs=0.1)
    assert np.std(means) == approx(np.mean(errors), rel=0.3)


@pytest.mark.parametrize("seed", range(25))
def test_layouts_score_as_the_text_says(seed):
    rules, random = (
        family_rules(seed, decks=8, jokers=2, pair_of_jokers=-7),
        np.random.default_rng(seed),
    )
    for _ in range(12):
        cards = random.choice([2, 7, 14][: random.integers(1, 4)], slot_count(rules)).tolist()
        assert golf.score(cards, rules).points == plain.score(rules, cards)


@pytest.mark.parametrize(
    ("preset", "keys", "cards", "points"),
    [
        ("four-card", {}, "8 3 5 8", 8),
        ("four-card", {}, "8 8 8 3", 11),
        ("eight-card", {}, "7 7 4 K 7 7 5 K", -1),
        ("eight-card", {}, "joker 3 3 3 joker 3 3 3", -25),
        ("nine-card", {}, "7 7 7 K 2 7 4 9 A", 44),
        ("nine-card", {"cancel": "lines"}, "7 7 7 K 2 7 4 9 A", 23),
    ],
)
def test_reference_scores(preset, keys, cards, points):
    assert golf.score(cards, golf.Rules.load(preset, **keys)).points == points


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


@pytest.mark.parametrize("rules", (HOUSES | FAMILIES).values(), ids=HOUSES | FAMILIES)
def test_every_card_is_accounted_for_after_every_move(rules):
    reshuffled, layouts = False, np.s_[: rules.players, 1 : 1 + slot_count(rules)]
    for hole in positions(rules, ["random", "threshold:0", "strong"], 8):
        table, deck, cards = hole["table"], hole["deck"], hole["cards"][layouts]
        shown, stock = table["shown"][layouts], deck["stock"][: deck["in_stock"]]
        held = [table["card"]] * int(table["question"] == PLACE)
        everything = Counter(
            map(int, [*cards.flat, *stock, *deck["pile"][: deck["in_pile"]], *held])
        )
        assert everything == Counter(([*range(1, 14)] * 4 + [14] * rules.jokers) * rules.decks)
        assert (np.bincount([*stock, *cards[shown == 0]], minlength=15) == table["unseen"]).all()
        assert (shown[shown > 0] == cards[shown > 0]).all()
        reshuffled |= deck["dealt"] > 52 * rules.decks
    assert reshuffled or rules.players < 6


def disguised(hole, rules, random):
    """The same hole, but for a shuffle of all the cards that the player to move has not seen."""
    twin, mover = new_holes(rules), hole["table"]["player"]
    twin[0] = hole
    table, deck, cards = twin[0]["table"], twin[0]["deck"], twin[0]["cards"]
    # From who saw what, and not from what the table shows.
    hidden = [
        (player, slot)
        for player in range(rules.players)
        for slot in range(1, 1 + slot_count(rules))
        if (table["blind"][player] | table["private"][player] * (player != mover)) >> slot & 1
    ]
    stock = deck["stock"][: deck["in_stock"]]
    mixed = random.permutation([*stock, *(cards[place] for place in hidden)])
    stock[:] = mixed[: len(stock)]
    for place, card in zip(hidden, mixed[len(stock) :], strict=True):
        cards[place] = card
    deck["stream"] = deck["bits"] = random.integers(2**60)
    return twin[0]


@pytest.mark.parametrize("policy", ["random", "threshold:4", "expected", "strong", "card"])
@pytest.mark.parametrize(
    "house",
    [
        "two, optional flip",
        "four-card",
        pytest.param("a peek with flips", marks=pytest.mark.slow),
        pytest.param("every further rule", marks=pytest.mark.slow),
    ],
)
def test_reshuffling_the_hidden_cards_never_changes_a_move(policy, house):
    rules, random, asked = (HOUSES | FAMILIES)[house], np.random.default_rng(1), 0
    for hole in positions(rules, [policy], 25):
        if hole["table"]["question"] == OVER:
            continue
        twin, mover = disguised(hole, rules, random), hole["table"]["player"]
        for player in (*range(rules.players), mover):  # so that the table is made anew
            look_as(twin, player)
        assert (twin["table"]["shown"][:, 1:] == hole["table"]["shown"][:, 1:]).all()
        assert (twin["table"]["unseen"] == hole["table"]["unseen"]).all()
        assert next_answer(twin) == next_answer(hole)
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


@pytest.mark.parametrize(
    ("preset", "mean"), [("standard", 30.8416), ("four-card", 19.2195), ("nine-card", 51.7155)]
)
def test_random_scores_a_layout_as_it_was_dealt(preset, mean):
    for row in golf.compare(["random"] * 3, preset, deals=100_000, seed=1).rows:
        assert row.mean == approx(mean, abs=4 * row.se)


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
