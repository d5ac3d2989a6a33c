import functools
import random
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from simfarkle import trash
from simfarkle.core.policies.seats import Lineup
from simfarkle.trash.hand import deal_hand, new_hands, play_turn
from tests.proofreading import proofread
from tests.trash import plain

EVERY_WILD = "jacks,queens,kings,jokers"


def house(seed):
    chooser = random.Random(seed)
    cards = chooser.randint(3, 10)
    goal = chooser.randrange(cards)
    return trash.Rules(
        cards=cards,
        goal=goal,
        wilds=chooser.sample(list(plain.WILDS), seed % 5),
        first_discard=seed % 2 == 0,
        next_starter=chooser.choice(["winner", "loser", "alternate"][: cards - goal]),
    )


def table(seed):
    pick, rules = random.Random(seed).choice, house(seed)
    players = 2 + seed % 5
    decks = pick([2, 3, 1 if players * rules.cards <= 42 else 2])
    keys = {"players": players, "decks": decks, "last_turn": pick([True, False])}
    return trash.Rules._load_stored(rules, keys | {"wilds_move": pick([True, False])})


TABLES = {f"table {seed}": table(seed) for seed in range(20, 38)}
TABLES["crowded"] = trash.Rules(players=6, decks=1, cards=7, goal=5)
HOUSES = {
    "classic": trash.Rules.load("classic"),
    **{f"seed {seed}": house(seed) for seed in range(10)},
    "standard": trash.Rules(),
    "last turn": trash.Rules(last_turn=True),
    "last turn, wild": trash.Rules(
        last_turn=True, cards=4, goal=0, wilds="jacks", first_discard=True
    ),
    "two decks": trash.Rules(decks=2, last_turn=True, wilds="jokers", next_starter="loser"),
    "jacks": trash.Rules(wilds="jacks", next_starter="loser"),
    "to the end": trash.Rules(cards=4, goal=0, next_starter="alternate"),
    "small, jacks": trash.Rules(cards=3, goal=1, wilds="jacks"),
}
every_house = pytest.mark.parametrize("rules", HOUSES.values(), ids=HOUSES)


def test_reference_figures():
    plain_hand, wild = trash.solve(), trash.solve(trash.Rules(wilds="jacks"))
    assert plain_hand.win == approx(0.5122720435, abs=1e-10)
    assert plain_hand.turns == approx(18.0526324, abs=1e-7)
    assert plain_hand.match_win == approx(0.503348, abs=1e-6)
    assert plain_hand.hands == approx(7.4989, abs=1e-4)
    assert wild.win == approx(0.5324230, abs=1e-7)
    assert wild.turns == approx(10.85524, abs=1e-5)
    assert trash.solve(cards="10,8").win == approx(0.5159, abs=1e-4)


@pytest.mark.parametrize(
    ("keys", "wins", "turns"),
    [
        ({"players": 3}, (0.3497, 0.3360, 0.3142), 28.37),
        ({"players": 3, "decks": 1}, (0.3575, 0.3362, 0.3063), 22.64),
        ({"wilds": "jacks", "wilds_move": False}, (0.5190, 0.4810), 14.11),
    ],
)
def test_reference_figures_that_are_simulated(keys, wins, turns):
    result = trash.solve(trash.Rules(**keys), seed=1)
    assert (result.exact, "simulated" in repr(result)) == (False, True)
    assert result.wins == approx(wins, abs=0.0016 + 2 * result.se)
    assert result.turns == approx(turns, abs=0.03 + 2 * result.turns_se)


def test_a_last_turn_is_exact():
    result = trash.solve(trash.Rules(last_turn=True))
    assert (result.exact, result.win) == (True, approx(0.5122720435))
    assert (result.shared, result.turns) == (approx(0.2008, abs=0.0016), approx(19.0526324))


def test_decks_follow_the_players_unless_they_are_set():
    assert [trash.Rules(players=players).decks for players in range(2, 7)] == [1, 2, 2, 3, 3]
    assert trash.tournament(["take"] * 5, games=5).rules.decks == 3
    assert trash.tournament(["take"] * 5, trash.Rules(decks=2), games=5).rules.decks == 2


def test_the_view_shows_every_other_layout():
    views = []

    class Watcher(trash.Policy):
        def take(self, view):
            views.append(view)
            return True

    trash.simulate(["take", Watcher(), "take"], cards="10,9,7", hands=3, seed=1)
    for view in views:
        assert (len(view.cards), view.opponent.tolist()) == (9, view.opponents[0, :7].tolist())
        assert (view.opponents >= 0).sum(axis=1).tolist() == [7, 10]
    assert views


@pytest.mark.slow
@pytest.mark.parametrize("rules", [trash.Rules(), TABLES["table 24"]])
def test_every_word_of_the_card_is_printed_and_fits(rules):
    printed = trash.card(rules)
    assert min(proofread(printed, paper) for paper in ("a4", "letter")) >= 9
    field = ["take", *["draw"] * (rules.players - 1)]
    played = trash.tournament(field, rules, games=printed.games, seed=printed.seed)
    assert printed.win_share == played.rows[0].win_share


def test_one_slot_each_is_a_race_to_the_first_ace():
    none_yet, win = 1.0, 0.0
    for turn in range(49):
        win += none_yet * 4 / (52 - turn) * (turn % 2 == 0)
        none_yet *= 1 - 4 / (52 - turn)
    result = trash.solve(cards=(1, 1))
    assert (result.win, result.turns) == approx((win, 53 / 5))


@pytest.mark.parametrize("first_discard", [False, True])
@pytest.mark.parametrize(("wilds", "copies", "deck"), [("none", 0, 52), ("kings,jokers", 6, 54)])
def test_small_hands_against_a_recursion_over_every_rank(wilds, copies, deck, first_discard):
    """Rank 0 is any wild card, and the last rank any dead one."""

    def fits(card, layout):
        return card == 0 or card in layout[0]

    def show(unseen, then):
        less = [(*unseen[:card], n - 1, *unseen[card + 1 :]) for card, n in enumerate(unseen)]
        return sum(n * then(card, less[card]) for card, n in enumerate(unseen) if n) / sum(unseen)

    def place(card, own, other, unseen):
        if not fits(card, own):
            return 1 - turn(card, other, own, unseen)
        return draw((own[0] - {card}, own[1] - 1), other, unseen) if own[1] > 1 else 1

    def turn(top, own, other, unseen):
        return place(top, own, other, unseen) if fits(top, own) else draw(own, other, unseen)

    @functools.cache
    def draw(own, other, unseen):
        return show(unseen, lambda card, rest: place(card, own, other, rest))

    rules, start = trash.Rules(wilds=wilds, first_discard=first_discard), (copies, 4, 4, 4)
    start += (deck - sum(start),)
    for sizes in ((1, 3), (3, 1), (2, 3), (2, 2)):
        pair = [(frozenset(range(1, size + 1)), size) for size in sizes]
        win = draw(*pair, start)
        if first_discard:
            win = show(start, lambda top, rest, pair=pair: turn(top, *pair, rest))
        assert trash.solve(rules, cards=sizes).win == approx(win, abs=1e-12)


@pytest.mark.parametrize(
    ("typed", "wilds"),
    [
        ([], "none"),
        (["Jacks"], "jacks"),
        ("kings", "kings"),
        ("Jokers, jacks", ("jacks", "jokers")),
        ({"kings", "queens"}, ("queens", "kings")),
    ],
)
def test_wilds_have_one_form_and_survive_a_file(typed, wilds, tmp_path):
    rules = trash.Rules(wilds=typed)
    (tmp_path / "ours.toml").write_text(rules.to_toml())
    assert trash.Rules.load(tmp_path / "ours.toml").wilds == rules.wilds == wilds


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"wilds": "jacks"}, "Q and K are dead; a jack fills any slot"),
        ({"wilds": "jacks,kings"}, "Q is dead; a jack or king fills any slot"),
        ({"wilds": EVERY_WILD}, "A jack, queen, king or joker fills any slot"),
        ({"wilds": "jokers"}, "52 cards and two jokers"),
        ({"first_discard": True}, "one more starts the discard pile"),
    ],
)
def test_rules_in_words(keys, words):
    assert words in " ".join(row.text for row in trash.Rules(**keys).describe().rows)


def test_a_replay_names_the_first_discard_and_the_wild_that_moves():
    rows = trash.replay(None, trash.Rules(wilds=EVERY_WILD, first_discard=True), seed=1).rows
    assert all(row.text.startswith("the pile starts with") == (row.turn == 1) for row in rows)
    story = " ".join(row.text for row in rows)
    assert all(f"({wild} moves to" in story for wild in ("J", "Q", "K", "joker"))


@pytest.mark.kernels
@pytest.mark.parametrize(("wilds", "ranks"), [("kings", 14), ("jokers", 15)])
def test_a_policy_sees_jokers_only_where_the_deck_has_them(wilds, ranks):
    class Counting(trash.Policy):
        length = ranks

        def take(self, view):
            return len(view.unseen) == self.length and view.unseen[view.card] < 4

    rules = trash.Rules(wilds=wilds, first_discard=True)
    own, usual = (trash.simulate([p, "take"], rules, hands=500, seed=1) for p in (Counting, "take"))
    assert (own.win, own.turns) == (usual.win, usual.turns)


@pytest.mark.kernels
@pytest.mark.parametrize("rules", (HOUSES | TABLES).values(), ids=HOUSES | TABLES)
@pytest.mark.parametrize("field", [("take", "take"), ("take", "draw"), ("draw", "draw")])
def test_kernels_play_as_the_plain_game_does(rules, field):
    field, games = (field * 3)[: rules.players], 60 // rules.players**2 + 2
    takes, asked = [name == "take" for name in field], {"seed": 5, "shuffle": False}
    matches = [plain.match(rules, takes, 5, game) for game in range(games)]
    result = trash.tournament(field, rules, games=games, **asked)
    shares = [(1 in winners) / len(winners) for winners, _ in matches]
    assert result.rows[1].win_share == approx(np.mean(shares))
    assert result.hands == approx(np.mean([len(hands) for _, hands in matches]))
    for game in (0, 1):
        rows = trash.replay(field, rules, game=game + 1, **asked).rows
        assert list(Counter(row.hand for row in rows).values()) == [h[1] for h in matches[game][1]]
    decks = [decks for _, hands in matches for *_, decks in hands]
    if rules is HOUSES["standard"] and not any(takes):
        assert any(each[0].reshuffles for each in decks)
    if rules is TABLES["crowded"]:
        assert max(map(len, decks)) > 1


@pytest.mark.kernels
@pytest.mark.parametrize("wilds", ["none", "jacks", "jokers"])
def test_every_card_is_accounted_for_after_every_turn(wilds):
    jokers = wilds == "jokers"
    rules, reshuffled = trash.Rules(wilds=wilds, first_discard=jokers), False
    hand = new_hands(rules)[0]
    table, deck = hand["table"], hand["deck"]
    table["sizes"] = 10
    with Lineup([trash.Draw(), trash.Draw()], rules).seated(hand["seats"]):
        for number in range(3000):
            if reshuffled and number >= 60:
                break
            deal_hand(hand, np.uint64(1), number, number % 2)
            while not hand["over"]:
                play_turn(hand)
                shown = table["shown"][:2, 1:11]
                unseen = [*deck["stock"][: deck["in_stock"]], *hand["hidden"][:2, 1:11][shown == 0]]
                cards = [*unseen, *shown[shown > 0], *deck["pile"][: deck["in_pile"]]]
                assert np.bincount(cards).tolist() == [0] + [4] * 13 + [2] * jokers
                assert (np.bincount(unseen, minlength=15) == table["unseen"]).all()
                reshuffled |= deck["dealt"] > 52 + 2 * jokers
    assert reshuffled


@every_house
def test_simulation_agrees_with_the_solver(rules):
    for cards in ((rules.cards, rules.cards - 2), (1, rules.cards)):
        exact = trash.solve(rules, cards=cards)
        played = trash.simulate(None, rules, cards=cards, hands=200_000, seed=1)
        assert played.win == approx(exact.win, abs=4 * played.se)
        assert played.turns == approx(exact.turns, abs=4 * played.turns_se)
        assert played.shared == approx(exact.shared, abs=4 * played.se)
    matches = trash.tournament(None, rules, games=100_000, seed=1)
    assert matches.seats[0] == approx(exact.match_win, abs=4 * matches.seats_se[0])
    assert matches.hands == approx(exact.hands, abs=0.02)


def test_workers_do_not_change_the_result():
    one, three = (trash.simulate(["take", "draw"], hands=20_000, seed=1, workers=n) for n in (1, 3))
    assert (one.win, one.turns) == (three.win, three.turns)


@pytest.mark.parametrize(
    ("starter", "cards", "arises"),
    [
        ("winner", "10,10", True),
        ("winner", "8,10", True),
        ("winner", "10,8", False),
        ("loser", "10,8", True),
        ("loser", "8,10", False),
        ("alternate", "10,8", True),
        ("alternate", "5,8", False),
    ],
)
def test_a_hand_that_no_match_has_is_answered_with_a_note(starter, cards, arises):
    result = trash.solve(trash.Rules(next_starter=starter), cards=cards)
    assert 0 < result.win < 1
    assert ("cannot arise" not in repr(result)) == arises
