"""Trees against the Python that they were traced from."""

import bisect
import collections
import dataclasses
import functools
import itertools
import math
import random
from typing import NamedTuple

import numpy as np
import pytest

from simfarkle.core.policies.decision_trees import UNKNOWN, Forest, UntraceableError
from simfarkle.core.policies.purity import Purity
from simfarkle.core.policies.tracing import Trace, Traced

pytestmark = pytest.mark.kernels

STEPS, ARRAY = (-40, -5, 0, 12, 30), np.array([3, -8, 20])
PAIRS = random.Random(0).sample([*itertools.product(range(-12, 13), repeat=2)], 400)


def learn(forest, root, function, inputs):
    trace = Trace(len(inputs))
    answer = function(*(Traced(trace, 1 + n, value) for n, value in enumerate(inputs)))
    assert answer == function(*inputs)
    forest.graft(root, trace.ending_in(int(answer)))


def answered_by_tree(function, positions):
    """How many were. Each such answer must be Python's, which must not have raised."""
    forest, answered = Forest(), 0
    root = forest.reserve(1)
    for inputs in positions:
        reply = forest.reply(root, inputs)
        try:
            expected = function(*inputs)
        except (ArithmeticError, LookupError, ValueError):
            assert reply == UNKNOWN, inputs
            continue
        if reply == UNKNOWN:
            learn(forest, root, function, inputs)
        answered += reply != UNKNOWN
        assert forest.reply(root, inputs) == expected, inputs
    return answered


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: x // y < -1,
        lambda x, y: y == 0 or x % y >= 2,
        lambda x, y: -3 < x <= y != 7,
        lambda x, y: (x > y) + (x > 2) * 2 + (not y),
        lambda x, y: x * 0.1 + y * 0.2 == 0.3,
        lambda x, y: [1 / y, x < 3][1],
        lambda x, y: round(x / 2) > math.ceil(y / 3),
        lambda x, y: int(x / 5) == math.floor(y * 0.3),
        lambda x, y: max(x, y, 0) - min(abs(x), +y) > -x,
        lambda x, y: STEPS[x // 2] < y,
        lambda x, y: {1: 4, -2: 0}.get(x, 7) < y or x in (3, 5) or y in range(2, 4),
        lambda x, y: bisect.bisect(STEPS, x * y),
        lambda x, y: ARRAY[x % 3] + y > np.float64(0.5) * x,
        lambda x, y: bool((ARRAY[0] < x) + (ARRAY[1] < y) == 1),  # NumPy's True + True is True
        lambda x, y: x**2 > y**3 or y**-1 > 0.3,
        lambda x, y: math.sqrt(x) > y,
        lambda x, y: 2**x + (x << 2) + (x & 6) + round(x, -1) + x // 2.5 > y,
        lambda x, y: sum((x, y)) / 2 + 0.5 > 1,
        lambda x, y: x < math.inf and y > -1e300,
    ],
)
def test_few_paths_answer_many_positions(function):
    assert answered_by_tree(function, PAIRS) > len(PAIRS) / 3


def random_sum(pick, depth):
    if not depth:
        return pick(["x", "y", "x", "y", "3", "-7", "0.1", "2.5", "True"])
    left, right = random_sum(pick, depth - 1), random_sum(pick, pick(range(depth)))
    sums = [f"({left} {sign} {right})" for sign in ("+", "-", "*", "/", "//", "%", "or", "<")]
    calls = [f"{name}({left})" for name in ("abs", "round", "int", "-")]
    return pick([*sums, *calls, f"max({left}, {right})"])


def test_random_arithmetic():
    pick, answered = random.Random(1).choice, 0
    for _ in range(150):
        text = f"{random_sum(pick, 3)} {pick(['<', '<=', '==', '!=', '>'])} {random_sum(pick, 2)}"
        answered += answered_by_tree(eval(f"lambda x, y: {text}"), PAIRS[:60])
    assert answered > 3000


def test_numbers_too_large_for_floats_are_left_to_python():
    def odd(x, y):
        return (x * y + 1) % 2 == 1

    forest = Forest()
    root = forest.reserve(1)
    for inputs in ((2, 3), (3, 3)):
        learn(forest, root, odd, inputs)
    assert forest.reply(root, (2**25, 2**26)) == 1
    assert forest.reply(root, (2**27, 2**27)) == UNKNOWN
    with pytest.raises(UntraceableError):
        learn(forest, root, odd, (2**27, 2**27))


@pytest.mark.parametrize(
    "function",
    [
        lambda x: sum([0.1, 0.2, x]) > 1,
        lambda x: f"{x}" == "5",
        lambda x: all(x > -n for n in range(1000)),
    ],
)
def test_what_no_tree_holds(function):
    forest = Forest()
    with pytest.raises(UntraceableError):
        learn(forest, forest.reserve(1), function, (5,))


class Limits(NamedTuple):
    low: int


@dataclasses.dataclass(frozen=True, slots=True)
class Settings:
    limits: Limits


def doubled(number, times=2):
    return number * times


class Base:
    LEAST = 300

    def ask(self, turn):
        return turn.total > 1


class Subject(Base):
    __hash__ = None

    def __init__(self):
        self.table, self.log, self.settings = {1: [2, 3]}, [], Settings(Limits(3))
        self.coin, self.counts = random.Random(1), collections.defaultdict(int)
        self.calls, self.cached = itertools.count(), functools.cache(doubled)

    @property
    def low(self):
        return self.settings.limits.low

    @property
    def noisy(self):
        return random.random()

    def remember(self, turn):
        self.last = turn.total

    def by_super(self, turn):
        return super().ask(turn)


def purity_of(method):
    return Purity(type("Mine", (Subject,), {"ask": method})(), ["ask"], {"total"}, ())


@pytest.mark.parametrize(
    "method",
    [
        lambda self, turn: doubled(turn.total) > self.low * math.pi,
        lambda self, turn: any(turn.total > n for n in self.table.get(1, STEPS)),
        lambda self, turn: (self.table.get(turn.total) is None) + ARRAY[0] < np.inf,
        lambda self, turn: self.by_super(turn),
        lambda self, turn: Base.ask(self, turn) and turn.total > Base.LEAST,
    ],
)
def test_pure_methods(method):
    assert purity_of(method)


def catches(self, turn):
    try:
        return turn.total > 1
    except TypeError:
        return False


def stores(self, turn):
    self.table[1] = turn.total


def with_a_memory():
    count = 0

    def ask(self, turn):
        nonlocal count
        count += 1

    return ask


@pytest.mark.parametrize(
    "method",
    [
        lambda self, turn: random.random() < 0.5,
        lambda self, turn: self.coin.random() < 0.5,
        lambda self, turn: self.noisy < 0.5,
        lambda self, turn: next(self.calls),
        lambda self, turn: self.counts[turn.total],
        lambda self, turn: self.cached(turn.total),
        lambda self, turn: self.log.append(turn.total),
        lambda self, turn: self.remember(turn),
        lambda self, turn: Subject.remember(self, turn),
        lambda self, turn: Subject().low,
        lambda self, turn: print(turn.total),
        lambda self, turn: isinstance(turn.total, int),
        lambda self, turn: turn.total.__class__,
        lambda self, turn: turn.total.bit_length(),
        lambda self, turn: turn.total is self.low,
        catches,
        stores,
        with_a_memory(),
    ],
)
def test_impure_methods(method):
    with pytest.raises(UntraceableError):
        purity_of(method)
