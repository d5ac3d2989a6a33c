"""A user's own policy, `strong`, and the card."""

import random
import re

import cloudpickle
import numpy as np
import pytest
from pytest import approx

from simfarkle import SimfarkleError, golf
from simfarkle.core.run.jobs import seed_key
from simfarkle.golf.api.matches import holes_job
from simfarkle.golf.cheatsheet import card_sentences, measure_cost
from tests.golf import plain
from tests.golf.heedless import HeedlessCard, HeedlessStrong
from tests.golf.house_rules import FAMILIES, HOUSES
from tests.golf.hurried import Hurried


class Lowball(golf.Policy):
    limit = 3

    def take(self, view):
        return view.values[view.card] <= self.limit

    def place(self, view):
        return view.cards.index(0) + 1 if view.values[view.card] <= self.limit else 0


class Wordy(Lowball):
    """The same moves, in Python that does not compile."""

    def place(self, view):
        return Lowball.place(self, view)


def played_in_two_chunks(policy):
    play = holes_job([policy, golf.Threshold()], golf.Rules(players=2), 1).play
    sums = play(seed_key(1), 0, 100)["sums"] + play(seed_key(1), 100, 300)["sums"]
    return play, sums.tolist(), play.engine.lineup.methods.compiled


def played_as_python(policy):
    """Methods are compiled only between chunks."""
    play = holes_job([policy, golf.Threshold()], golf.Rules(players=2), 1).play
    sums = play(seed_key(1), 0, 300)["sums"].tolist()
    assert not play.engine.lineup.methods.compiled
    return sums


@pytest.mark.kernels
def test_compiled_and_plain_methods_play_alike():
    play, sums, compiled = played_in_two_chunks(Lowball())
    assert compiled
    assert played_in_two_chunks(Wordy())[1:] == (sums, False)
    copy = cloudpickle.loads(cloudpickle.dumps(play))
    assert copy(seed_key(1), 0, 300)["sums"].tolist() == sums


def test_a_users_expected_plays_as_the_built_in_one():
    own, built_in = (
        golf.compare([policy, "threshold:4", "random"], deals=40, seed=5)
        for policy in (Hurried(bonus=0), "expected")
    )
    assert [row.mean for row in own.rows] == [row.mean for row in built_in.rows]


def test_the_view_shows_the_table_from_the_movers_seat():
    views = []

    class Watcher(Lowball):
        def place(self, view):
            views.append(view)
            return super().place(view)

    rows = golf.replay(["threshold:4", Watcher(), "random"], golf.Rules(holes=2), seed=1).rows
    first, last = views[0], views[-1]
    assert (first.turns, first.hole, sum(first.unseen) <= 52 - 7) == (1, 1, True)
    assert str(first).startswith(f"the layout {rows[1].layout}")
    assert (first.opponents > 0).sum(axis=1)[0] == 2
    totals = [int(row.text.split()[-1]) for row in rows if "total" in row.text]
    assert (last.hole, last.totals.tolist()) == (2, [totals[1], totals[2], totals[0]])


@pytest.mark.parametrize(("jokers", "value"), [(0, 0), (3, -2)])
def test_jokers_count_in_the_view_only_where_there_are_some(jokers, value):
    views = []

    class Watcher(Lowball):
        def turn_up(self, view):
            views.append(view)
            return super().turn_up(view)

    golf.compare([Watcher(), "random"], golf.Rules(jokers=jokers, turn_up=1), deals=1, seed=1)
    assert {(view.values[14], sum(view.unseen)) for view in views} == {(value, 51 + jokers)}


@pytest.mark.slow
@pytest.mark.kernels
def test_a_policy_that_knows_no_further_rule_plays_and_compiles_under_them_all():
    def played(policy):
        play = holes_job([policy, *[golf.Threshold()] * 2], HOUSES["every further rule"], 1).play
        sums = play(seed_key(1), 0, 100)["sums"] + play(seed_key(1), 100, 300)["sums"]
        return sums.tolist(), play.engine.lineup.methods.compiled

    assert played(Lowball()) == (played(Wordy())[0], True)


def test_only_a_face_down_card_can_be_flipped_as_a_turn():
    odd = type("Odd", (Lowball,), {"flip_instead": lambda self, view: 1})
    with pytest.raises(SimfarkleError, match=r"flip_instead\(\) returned 1, not one of 0, 3"):
        golf.compare([odd, "random"], golf.Rules(flip_as_turn=True), deals=3, seed=1)


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"place": lambda self, view: 7}, r"place\(\) returned 7, not one of .*at the layout"),
        ({"place": lambda self, view: 0}, "returned 0, not one of 1, 2, 3, 4, 5, 6"),
        ({"place": lambda self, view: None}, "returned None"),
        ({"place": lambda self, view: True}, "returned True"),
        ({"turn_up": lambda self, view: 1}, "returned 1, not one of 2, 3"),
        ({"take": lambda self, view: 1}, "not True or False"),
        ({"take": lambda self, view: 1 / 0}, "raised ZeroDivisionError"),
        ({"take": golf.Policy.take}, "must define take"),
        ({"place": lambda self, view: random.randint(1, 6)}, "two different answers"),
    ],
)
def test_a_policy_that_misbehaves_is_named(methods, message):
    with pytest.raises(SimfarkleError, match=f"Policy Odd: .*{message}"):
        golf.compare([type("Odd", (Lowball,), methods), "random"], deals=30, seed=1)


def test_an_error_after_compiling_still_comes_from_the_users_code():
    class Rare(Lowball):
        def take(self, view):
            return view.cards[0 if view.turns < 34 else view.turns] > 99

    play = holes_job([Rare(), golf.Threshold(0)], golf.Rules(players=2), 1).play
    for _ in range(200):  # enough questions to be worth compiling, from a hole that ends early
        play(seed_key(2), 0, 1)
    with pytest.raises(SimfarkleError, match=r"take\(\) raised IndexError"):
        play(seed_key(2), 1, 5000)
    assert play.engine.lineup.methods.compiled


class Halving(Lowball):
    """Numba alone would make this power zero, and so never take a discard late in a hole."""

    def take(self, view):
        return 2 ** (12 - view.turns) > 0 and view.values[view.card] <= 3


class Planning(Lowball):
    """`place` could be compiled, were it not for what `take` leaves for it."""

    slot = 1

    def take(self, view):
        self.slot = view.cards.index(0) + 1
        return view.values[view.card] <= 3

    def place(self, view):
        return self.slot if view.values[view.card] <= 3 else 0


class Borrowing(Lowball):
    limit = 9

    def __init__(self):
        self.take, self.place = Lowball().take, Lowball().place


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "compiles"), [(Halving, 1), (Planning, 0), (Borrowing, 1)])
def test_compiling_changes_no_move(kind, compiles):
    assert played_in_two_chunks(kind())[1:] == (played_as_python(Lowball()), compiles)


@pytest.mark.slow
def test_threads_do_not_share_a_policy_in_mid_turn():
    planning, plain = (
        golf.compare([kind(), "expected"], deals=600, seed=1, workers=workers).rows[0].mean
        for kind, workers in ((Planning, 4), (Wordy, 1))
    )
    assert planning == plain


@pytest.mark.slow
def test_a_policy_with_helpers_and_floats_compiles_and_plays_the_same():
    assert played_in_two_chunks(Hurried())[1:] == (played_as_python(Hurried()), True)


@pytest.mark.slow
def test_hurrying_costs_points_and_wins_matches():
    result = golf.tournament([Hurried(), "expected", "expected"], games=8_000, seed=1)
    # 100,000 matches give 39.1% ± 0.3%. An independent simulation gave 39.9%, with no interval.
    assert result.rows[0].win_share == approx(0.391, abs=2 * result.rows[0].se)
    assert result.means[0] > 7.381


def test_strong_beats_two_expected():
    result = golf.tournament(["strong", "expected", "expected"], games=300, seed=11)
    assert result.rows[0].win_share - 3 * result.rows[0].se > 0.45


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        *HOUSES.values(),
        *FAMILIES.values(),
        golf.Rules(values=[10 * n for n in (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 0, -3)]),
    ],
    ids=[*HOUSES, *FAMILIES, "values never tuned on"],
)
def test_strong_and_the_card_beat_expected_under_house_rules(rules):
    for policy, games in (("strong", 9000 // rules.holes), ("card", 60_000 // rules.holes)):
        field = [policy, *["expected"] * (rules.players - 1)]
        row = golf.tournament(field, rules, games=games, seed=12).rows[0]
        assert row.win_share - 2 * row.se > 1 / rules.players


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"extends": "classic"},
        {"jokers": 2},
        {"turn_up": 0},
        {"turn_up": 1},
        {"flip_as_turn": True},
        {"going_out_penalty": 10},
    ],
    ids=str,
)
def test_strong_wins_seven_matches_in_ten_under_each_further_rule(keys):
    field = ["strong", "expected", "expected"]
    row = golf.tournament(field, golf.Rules(**keys), games=500, seed=12).rows[0]
    assert row.win_share - 2 * row.se > 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("policy", "heedless", "keys", "games"),
    [
        ("strong", HeedlessStrong, {"going_out_penalty": 10}, 1000),
        ("strong", HeedlessStrong, {"flip_as_turn": True, "players": 2, "turn_up": 0}, 200),
        ("card", HeedlessCard, {"going_out_penalty": 10}, 20_000),
        ("card", HeedlessCard, {"flip_as_turn": True, "players": 2}, 20_000),
    ],
)
def test_heeding_a_rule_beats_ignoring_it(policy, heedless, keys, games):
    rules = golf.Rules(**keys)
    field = [policy, *[heedless()] * (rules.players - 1)]
    row = golf.tournament(field, rules, games=games, seed=12).rows[0]
    assert row.win_share - 2 * row.se > 1 / rules.players


@pytest.mark.slow
def test_tuning_learns():
    from scripts import tune_golf

    field = [tune_golf.Learner(tune_golf.tune(rounds=8, seed=1)), "expected", "expected"]
    for rules in (None, golf.Rules(going_out_penalty=10)):
        assert golf.tournament(field, rules, games=300, seed=1).rows[0].win_share > 0.6


class Reader:
    """Plays from the printed sentences alone."""

    def __init__(self, rules):
        self.rules, self.text = rules, " ".join(map(" ".join, card_sentences(rules).values()))
        slots = re.findall("[0-9]+", self.text.partition("(")[0])
        self.opening = [int(slot) - 1 for slot in slots]

    def number(self, phrase):
        found = re.search(phrase.replace("N", "(−?[0-9]+)"), self.text)
        return int(found[1].replace("−", "-")) if found else 0

    def flips(self, hole):
        return "unless it is your only one" in self.text and len(hole.face_down()) > 1

    def count(self, cards, hidden):
        return plain.score(self.rules, cards) + hidden * cards.count(None)

    def stands(self, hole, cards, verb):
        hidden = self.number("card as N")
        slack = self.number(f"{verb} at most N point") - self.number(f"{verb} at least N point")
        lowest = min(self.count(hole.seen(other), hidden) for other in range(1, self.rules.players))
        return self.count(cards, hidden) <= lowest + slack

    def is_late(self, hole):
        return hole.turns // self.rules.players >= self.number("had N turns")

    def knocks(self, hole, card):
        late = self.is_late(hole) and "turns, knock" in self.text
        ahead = "knock when" in self.text and self.stands(hole, hole.seen(), "lies")
        return (late or ahead) and not self.take(hole, card)

    def flips_instead(self, hole, card):
        if "drawing, turn up" not in self.text or hole.out is not None or self.take(hole, card):
            return False
        most = 1 if "drawing, turn up your last" in self.text else self.number("have N or fewer")
        return len(hole.face_down()) <= (most or 12) and self.stands(hole, hole.seen(), "is")

    def joins(self, cards, slot, card):
        if "its own rank" not in self.text:
            return plain.completes(self.rules, cards, slot, card)
        lines = [line for line in plain.lines_of(self.rules) if slot in line]
        return any(cards[other] == card for line in lines for other in line if other != slot)

    def bonus(self, hole, slot, card):
        seen, theirs, old = hole.seen(), hole.seen(1), hole.seen()[slot]
        bonus = self.number("N if it [mj]") * (card != old and self.joins(seen, slot, card))
        if card != old and slot in plain.counting(self.rules, seen) and self.joins(seen, slot, old):
            bonus -= self.number("N if it breaks")
        if not old:
            replaces = "N if the card that it replaces"
            bonus += self.number(f"Add {replaces}") - self.number(f"Take off {replaces}")
        if not any(seen[slot % self.rules.columns :: self.rules.columns]):
            bonus += self.number("N if the whole column")
        if old and any(plain.completes(self.rules, theirs, each, old) for each in hole.slots):
            bonus -= self.number("N if it throws")
        return bonus

    def savings(self, hole, card):
        seen, last, savings = hole.seen(), hole.out is not None, {}
        hidden = self.number("card as N")
        for slot in hole.replaceable():
            after = plain.put(seen, slot, card)
            saving = self.count(seen, hidden) - self.count(after, hidden)
            goes_out = "Use the slot" in self.text and hole.face_down() == [slot]
            if last or not goes_out or self.is_late(hole) or self.stands(hole, after, "be"):
                savings[slot] = saving + (0 if last else self.bonus(hole, slot, card))
        return savings or {None: -1000}

    def take(self, hole, card):
        phrase = "discard if it is worth N" if hole.out is None else "discard if it saves N"
        return max(self.savings(hole, card).values()) >= self.number(phrase)

    def place(self, hole, card, taken):
        savings = self.savings(hole, card)
        slot = max(savings, key=savings.get)
        enough = self.number("play the card if it is worth N") if hole.out is None else 1
        if "whatever you draw" in self.text and hole.out is None and len(hole.face_down()) == 1:
            taken |= not (self.is_late(hole) or self.stands(hole, hole.seen(), "stands"))
        return slot if taken or savings[slot] >= enough else None


@pytest.mark.kernels
@pytest.mark.parametrize(
    "name",
    ["standard", "two, optional flip", "four-card"]
    + [pytest.param(name, marks=pytest.mark.slow) for name in [*HOUSES][2:] + [*FAMILIES][1:]],
)
def test_card_plays_exactly_what_its_page_says(name):
    rules = (HOUSES | FAMILIES)[name]
    readers = [Reader(rules)] * rules.players
    for game in range(5):
        totals = np.sum([scores for _, scores in plain.match(rules, readers, 9, game)], axis=0)
        replay = golf.replay(["card"] * rules.players, rules, game=game + 1, seed=9, shuffle=False)
        assert replay.scores == totals.tolist()


def test_the_pages_cost_is_what_its_command_measures(cli):
    cost = measure_cost(golf.Rules(), games=60, seed=3)
    printed = cli.json("golf tournament card strong strong --games 60 --seed 3")
    assert cost.win_share == printed["rows"][0]["win_share"]
    assert cost.points == approx(printed["means"][0] - np.mean(printed["means"][1:]))
    assert 0 < cost.points_margin < cost.points
