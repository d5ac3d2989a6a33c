"""A dice policy that changes itself is refused, however slowly; one with a mere cache is not."""

import collections
import functools
import itertools
import logging
import random
import types

import numpy as np
import pandas as pd
import pytest

from simfarkle import SimfarkleError, farkle, yahtzee

SHORT = farkle.Rules(target=600, opening=0, dice=3)
FEW_BOXES = yahtzee.Rules(boxes="ones,twos,chance")
MILLION = 10**6
calls = 0
COUNTS, SEEN, MEMO, FLAGS = {}, set(), {}, {}


def on_itself(self):
    self.calls = getattr(self, "calls", 0) + 1
    return self.calls


def on_its_class(self):
    type(self).calls = getattr(self, "calls", 0) + 1
    return self.calls


def in_a_global(self):
    global calls
    calls += 1
    return calls


def in_a_nest(self):
    self.nest["a"][0].calls += 1
    return self.nest["a"][0].calls


def in_an_array(self):
    self.array[-1] += 1
    return self.array[-1]


def in_a_default(self, log=[]):  # noqa: B006
    same = log
    same += [1]
    return len(log)


def in_a_cached_property(self):
    self.listed.append(1)
    return len(self.listed)


def in_a_defaultdict(self):
    self.counts[0] += 1
    return self.counts[0]


def in_a_dict(self):
    COUNTS[0] = COUNTS.get(0, 0) + 1
    return COUNTS[0]


def in_a_size(self):
    SEEN.add(object())
    return len(SEEN)


def with_count(base, count, **methods):
    def start(self):
        self.nest, self.array = {"a": [types.SimpleNamespace(calls=0)]}, np.zeros(5000)
        self.counts, self.numbers = collections.defaultdict(int), (n for n in itertools.count())

    members = {"__init__": start, "count": count, "listed": functools.cached_property(lambda _: [])}
    return type("Mine", (base,), members | methods)()


def banking(count):
    def bank(self, turn):
        return bool(self.count() < MILLION and turn.total >= 300 - turn.score)

    return with_count(farkle.Policy, count, bank=bank)


def keeping(count):
    def keep(self, turn):
        return turn.dice if self.count() < MILLION else []

    return with_count(yahtzee.Policy, count, keep=keep, box=lambda self, turn: turn.open[0])


PATHS = {
    "evaluate": lambda count: farkle.evaluate(banking(count), SHORT),
    "compare": lambda count: farkle.compare([banking(count), "bank:300"], SHORT),
    "games": lambda count: farkle.tournament([banking(count), "bank:300"], SHORT, games=99, seed=1),
    "replay": lambda count: farkle.replay([banking(count), "bank:300"], SHORT, seed=1),
    "exact": lambda count: farkle.tournament([banking(count), "bank:300"], SHORT, exact=True),
    "yahtzee mean": lambda count: yahtzee.compare(keeping(count), FEW_BOXES, games=5, seed=1),
    "yahtzee replay": lambda count: yahtzee.replay([keeping(count)], FEW_BOXES, seed=1),
}


@pytest.mark.parametrize(
    ("count", "name"),
    [
        (on_itself, "calls"),
        (on_its_class, "calls"),
        (in_a_global, "calls"),
        (in_a_dict, "COUNTS"),
        (in_a_size, "SEEN"),
        (lambda self: FLAGS.setdefault("scared", 1), "FLAGS"),
        (in_a_nest, "nest"),
        (in_an_array, "array"),
        (in_a_default, "log"),
        (in_a_cached_property, "listed"),
        (in_a_defaultdict, "counts"),
        (lambda self: next(self.numbers), "numbers"),
        (lambda self: random.random(), "random"),
        (property(lambda self: functools.partial(in_a_global, self)), "calls"),
    ],
)
def test_a_memory_is_found_wherever_it_is_kept(count, name):
    with pytest.raises(SimfarkleError, match=f"Policy Mine: `{name}` changed as it played"):
        PATHS["evaluate"](count)


@pytest.mark.parametrize("path", PATHS)
def test_a_change_at_the_very_last_question_is_found_on_every_path(path):
    class Fuse:
        """Its own state is kept where nothing looks."""

        left = staticmethod(functools.cache(lambda: [MILLION]))

    def count(self):
        Fuse.left()[0] -= 1
        if not Fuse.left()[0]:
            self.blown = True
        return 0

    PATHS[path](count)
    Fuse.left()[0] = MILLION - Fuse.left()[0]
    with pytest.raises(SimfarkleError, match="`blown` changed"):
        PATHS[path](count)


def test_an_error_in_the_last_turn_of_an_exact_match_is_not_lost():
    policy = with_count(farkle.Policy, None, bank=lambda self, turn: 1 / (not turn.last_turn) > 0)
    with pytest.raises(SimfarkleError, match="ZeroDivisionError"):
        farkle.tournament([policy, "bank:300"], SHORT, exact=True)


class Limits:
    least = functools.cached_property(lambda self: 100)


class Caching(farkle.Policy):
    frame = pd.DataFrame({"least": [50] * 7})
    half = staticmethod(np.vectorize(lambda points: points // 2))
    log = logging.getLogger("caching")

    def __init__(self):
        self.limits, self.extra = Limits(), collections.defaultdict(lambda: 25)
        self.twice = functools.cache(lambda points: 2 * points)

    @functools.cached_property
    def table(self):
        return {"least": 50}

    @functools.cache  # noqa: B019
    def quarter(self, dice):
        return 25

    def bank(self, turn):
        self.log.debug("asked at %s", turn.total)
        least = self.limits.least + self.table["least"] + self.frame["least"][turn.dice]
        least += self.extra[turn.dice] + self.quarter(turn.dice) + self.half(self.twice(50))
        if (key := (turn.total, turn.dice)) not in MEMO:
            MEMO[key] = turn.total >= least
        return MEMO[key]


def test_a_cache_is_no_memory():
    assert farkle.evaluate(Caching(), SHORT).mean == farkle.evaluate("bank:300", SHORT).mean
