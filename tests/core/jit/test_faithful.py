"""Compiled Python gives Python's answer, or none."""

import itertools
import math
import textwrap

import numpy as np
import pytest
from numba.core.errors import NumbaError

from simfarkle.core.jit.faithful import Unfaithful, compile_faithfully

INTS = [0, 1, -1, 2, 3, -3, 5, -7, 31, 32, 64, 46341, 2**31 - 1, 1 - 2**31]
FLOATS = [0.0, 0.1, -0.5, 1.5, 2.5, -3.0, 1e-300, 1e30, math.inf]
SAMPLES = {"i": INTS, "f": FLOATS, "b": [False, True]}
SCOPE = {
    "math": math,
    "np": np,
    "ROW": (4, 0, 2, 2),
    "GRID": np.array([[3, 0, 5], [1, 1, 0]]),
    "BYTES": np.array([200, 100], np.uint8),
    "REALS": np.array([0.1, 0.2, 0.3]),
    "LIST": [1, 2],
    "HUGE": 2**62,
    "NAN": math.nan,
    "twice": lambda x, times=2: x * times,
}


def define(body):
    scope = dict(SCOPE)
    body = body if "return" in body else f"return {body}"
    exec("def function(a, b):\n" + textwrap.indent(body, " "), scope)
    return scope["function"]


def outcome(function, *arguments):
    try:
        with np.errstate(all="raise", under="ignore"):
            answer = function(*arguments)
    except Exception:
        return None
    return answer, isinstance(answer, bool | np.bool_)


def check(kinds, body):
    function = define(body)
    compiled, answered = compile_faithfully(function), 0
    for pair in itertools.product(*(SAMPLES[kind] for kind in kinds)):
        if answer := outcome(compiled, *pair):
            answered += 1
            assert answer == outcome(function, *pair), pair
            assert answer == outcome(function, *(np.array(each)[()] for each in pair)), pair
    assert answered


@pytest.mark.parametrize("body", ["a ** b", "a * b * b", "a << b", "a // b", "GRID[a, b]"])
def test_integers_keep_their_meaning(body):
    check("ii", body)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kinds", "body"),
    [
        *[(kinds, f"a {sign} b") for sign in "+-*" for kinds in ("ii", "if", "bi", "fb")],
        *[(kinds, f"a {sign} b") for sign in ("/", "<", ">=", "==") for kinds in ("ii", "if")],
        *[(kinds, f"a {sign} b") for sign in ("&", "|", "^", "!=") for kinds in ("ii", "bb")],
        *[("ii", f"a {sign} b") for sign in ("%", ">>")],
        *[(kinds, "a == b") for kinds in ("bi", "fb")],
        *[(kind + "b", f"{call}(a)") for call in ("int", "bool", "not ") for kind in "bif"],
        *[(kind + "b", f"{call}(a)") for call in ("abs", "round", "float", "-") for kind in "if"],
        *[(kind + "b", "math.sqrt(a)") for kind in "if"],
        ("ib", "~a"),
        ("ib", "a ** 3"),
        ("if", "min(a, b), max(a, b, 2), max(-math.inf, a)"),
        ("ib", "ROW[a]"),
        ("ii", "(4, b, 2, 2).index(a)"),
        ("fb", "a in ROW, a not in GRID[0]"),
        ("ii", "GRID[a][b]"),
        ("ii", "GRID[0, a:b].sum(), len(GRID[1][a:]), sum(ROW[1:])"),
        ("ii", "GRID[:, a].max()"),
        ("ii", "GRID[0][a::b].argmin()"),
        ("ii", "min(GRID[0][a:b])"),
        ("if", "((GRID > a) & ~(GRID == b)).sum(), (GRID < a).any(), np.count_nonzero(GRID > b)"),
        ("ii", "twice(a) + twice(a, times=b)"),
        ("ii", "a **= b\nreturn a"),
        ("ii", "assert a > b, 'no'\nreturn a"),
        ("if", "x = a if a > 2 else b\nreturn x * x + 1"),
        ("ii", "x = 1\nfor n in range(a % 50, 0, b):\n x *= n\nreturn x"),
        ("ii", "for n, (x, y) in enumerate(zip(ROW, GRID[0]), b):\n a += n * x - y\nreturn a"),
        ("ii", "for row in GRID:\n x, y, z = row\n a, b = b + x, a - z\nreturn a, b"),
        ("ii", "while 0 < a < 99:\n a += 7\n if a == b:\n  break\nelse:\n a = 0\nreturn a"),
    ],
)
def test_every_listed_operation_keeps_its_meaning(kinds, body):
    check(kinds, body)


@pytest.mark.parametrize(
    "body",
    [
        "(a > 0) + (b > 0)",
        "~(a > 0)",
        "a > 0 or b",
        "if a:\n return True\nreturn 2",
        "if a:\n return 1",
        "if a:\n x = 1\nreturn x",
        "for n in range(a):\n b = n\nreturn n",
        "x = x + a\nreturn x",
        "x, y = (a, True) if a else (b, 2)\nreturn y",
        "x = a > 0\nfor n in range(b):\n x += 1\nreturn x",
        "x = 1\ndel x\nreturn x",
        "a ** 0.5",
        "a // 0.1",
        "math.exp(a)",
        "round(a / 3, 2)",
        "a is b",
        "a + HUGE",
        "max(a, NAN)",
        "BYTES[0] + BYTES[1]",
        "np.uint8(a)",
        "REALS.sum()",
        "GRID.sum(axis=0)[0]",
        "(GRID * a).max()",
        "ROW[a > 0]",
        "LIST[0]",
        "len([a, b])",
        "np.random.randint(2)",
        "GRID[0, 0] = a\nreturn a",
        "x = GRID > a\nx &= GRID > b\nreturn x.sum()",
        "try:\n return a ** b\nexcept Exception:\n return 0",
        "pairs = zip(ROW, ROW)\nfor x, y in pairs:\n a += x\nreturn a",
        "(lambda: a ** b)()",
        "a if a < 1 else function(a - 1, b)",
    ],
)
def test_what_could_differ_is_not_compiled(body):
    with pytest.raises((Unfaithful, NumbaError)):
        compile_faithfully(define(body)).compile("int64, int64")
