"""A Golf or Trash policy may remember: a fresh copy for each match, each question asked once."""

import copy
import functools
import random
import secrets
import threading

import numpy as np
import pytest

from simfarkle import SimfarkleError, golf, trash
from tests.golf import plain as plain_golf
from tests.trash import plain as plain_trash

PAIR = golf.Rules(players=2, holes=2)
SMALL = trash.Rules(cards=6, goal=4)


class Counting(golf.Policy):
    """Its limit turns on its turns so far in the match, and on the discards that it has seen."""

    turns = 0

    def __init__(self):
        self.seen = {"discards": []}

    def limit(self):
        return 2 + (self.turns + sum(self.seen["discards"])) % 5

    def take(self, view):
        self.turns += 1
        self.seen["discards"].append(view.card)
        return view.values[view.card] <= self.limit()

    def place(self, view):
        return view.cards.index(0) + 1 if view.values[view.card] <= self.limit() else 0


class PlainCounting(plain_golf.Threshold):
    def __init__(self):
        self.count = 0

    def take(self, hole, card):
        self.count += 1 + card
        return hole.value(card) <= 2 + self.count % 5

    def place(self, hole, card, taken):
        return hole.seen().index(None) if hole.value(card) <= 2 + self.count % 5 else None


class EveryThird(trash.Policy):
    asked = 0

    def take(self, view):
        self.asked += 1
        return self.asked % 3 > 0

    __bool__ = functools.partialmethod(take, None)  # how the plain game asks


def scores(games):
    return games.to_frame().filter(like="score").to_numpy().tolist()


@pytest.mark.kernels
def test_golf_is_played_as_the_plain_game_plays_it():
    policy = Counting()
    expected = [
        np.sum([each for _, each in plain_golf.match(PAIR, seats, 1, game)], axis=0).tolist()
        for game in range(20)
        for seats in [[PlainCounting(), PlainCounting()]]
    ]
    assert scores(golf.games([policy, policy], PAIR, games=20, seed=1, workers=3)) == expected
    assert golf.replay([policy, policy], PAIR, game=18, seed=1).scores == expected[17]
    wins = np.mean([(np.sign(other - own) + 1) / 2 for own, other in expected])
    played = golf.tournament([policy, policy], PAIR, games=20, seed=1, workers=1)
    assert played.rows[0].win_share == pytest.approx(wins)
    assert vars(policy) == vars(Counting())


def test_each_deal_of_a_comparison_starts_afresh():
    class Fresh(Counting):
        def turn_up(self, view):
            assert not self.turns
            return super().turn_up(view)

    assert golf.compare([Fresh(), "random", Fresh()], deals=30, seed=1).rows


def test_trash_is_played_as_the_plain_game_plays_it():
    policy, games = EveryThird(), 80
    matches = [
        plain_trash.match(SMALL, [EveryThird(), EveryThird()], 2, n)[1] for n in range(games)
    ]
    played = trash.games([policy, policy], SMALL, games=games, seed=2, workers=2).to_frame()
    assert played["turns"].tolist() == [sum(hand[1] for hand in hands) for hands in matches]
    assert len(trash.replay([policy, policy], SMALL, game=9, seed=2).rows) == played["turns"][8]
    assert policy.asked == 0


def test_a_sweep_plays_the_tournaments_matches():
    policy, how = EveryThird(), {"games": 40, "seed": 3}
    swept = trash.sweep("goal", [5, 4], SMALL, policy=policy, against="take", **how)
    played = trash.tournament([policy, "take"], SMALL, **how)
    assert swept.rows[1].skill == played.rows[0].win_share


def test_a_checkpoint_resumes_to_the_same_result(tmp_path):
    def play(**how):
        return trash.simulate([policy, "take"], hands=300, seed=1, **how).rows

    policy, path = EveryThird(), tmp_path / "run.json"
    assert play(checkpoint=path) == play(checkpoint=path) == play()


def test_each_question_is_asked_once_and_a_log_may_be_kept():
    asked = []

    class Logging(Counting):
        cards = []  # noqa: RUF012

        def take(self, view):
            asked.append((view.hole, view.turns))
            self.cards.append(view.cards)
            return super().take(view)

    turns = golf.games([Logging(), Logging()], PAIR, games=1, seed=1).to_frame()["turns"][0]
    assert len(asked) == len(set(asked)) == len(Logging.cards) == turns


SEEN = []


def noted(card):
    SEEN.append(card)
    return len(SEEN)


def in_a_closure():
    count = 0

    def take(self, view):
        nonlocal count
        count += 1
        return count < 10**9

    return {"take": take}


def by_the_original():
    def start(self):
        self.seen, self.count = [], lambda: len(self.seen)

    return {"__init__": start, "take": lambda s, view: s.seen.append(1) or s.count() < 3}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"seen": [], "take": lambda s, view: s.seen.append(1) or len(s.seen) > 0}, "`seen`"),
        ({"take": lambda self, view: noted(view.card) < 10**9}, "`SEEN`"),
        ({"take": lambda self, view, seen=[]: seen.append(1) or len(seen) > 0}, "`seen`"),
        (in_a_closure(), "`count`"),
        (by_the_original(), "holds the object"),
        ({"take": lambda self, view: random.random() < 2}, "`random`"),
        ({"take": lambda self, view: np.random.rand() < 2}, "`rand`"),
        ({"take": lambda self, view: np.random.default_rng().random() < 0.5}, "in the same match"),
        ({"take": lambda self, view: secrets.randbelow(2) == 0}, "in the same match"),
    ],
)
def test_what_a_copy_cannot_isolate_is_refused(members, cause):
    with pytest.raises(SimfarkleError, match=f"Policy Mine: .*{cause}.*\nKeep a memory on self"):
        trash.simulate([type("Mine", (trash.Policy,), members), "take"], hands=100, seed=1)


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng, np.random.RandomState])
def test_a_policys_own_coin_follows_the_seed_and_differs_by_match_and_seat(make):
    tosses = []

    class Tossing(trash.Policy):
        def __init__(self):
            self.coin = make()

        def take(self, view):
            tosses.append(toss := self.coin.random())
            return toss < 0.5

    def play(workers):
        tosses.clear()
        trash.simulate([Tossing()] * 2, hands=60, seed=1, workers=workers)
        return sorted(tosses)

    first = play(1)
    assert first == play(3) == sorted(set(first))


def test_what_is_costly_or_cannot_be_copied_is_kept_by_a_policy_with_no_memory():
    made = []

    class Tabled(trash.Policy):
        def __init__(self):
            self.lock, self.library = threading.Lock(), copy

        @functools.cached_property
        def table(self):
            made.append(1)
            return dict.fromkeys(range(15), True)

        def take(self, view):
            with self.lock:
                return self.table[view.card]

    own, usual = (trash.simulate([each, "take"], hands=80, seed=1) for each in (Tabled, "take"))
    assert own.turns == usual.turns
    assert len(made) <= 2


def test_a_memory_in_a_cached_property_starts_afresh_too():
    class Listing(trash.Policy):
        seen = functools.cached_property(lambda self: [])

        def take(self, view):
            self.seen.append(view.card)
            return len(self.seen) % 3 > 0

    own, usual = (trash.simulate([p, "take"], hands=200, seed=1) for p in (Listing, EveryThird))
    assert (own.win, own.turns) == (usual.win, usual.turns)
