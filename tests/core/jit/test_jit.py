import contextlib
import gc
import importlib
import os
import subprocess
import sys
import textwrap

import numba
import pytest

from simfarkle.core.jit import kernels

PROGRAM = "from toy.outer import answer; print(answer(), sum(answer.stats.cache_hits.values()))"
HEADER = """
import enum, typing
import numpy as np
from numba import types
from numba.extending import intrinsic, overload, register_jitable
from simfarkle.core.jit.kernels import inline, kernel
"""


class Toy:
    """A package whose kernel, `answer`, is in `outer` and draws on `inner`."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "toy").mkdir()
        self.write("__init__", "from .inner import *")

    def write(self, module, source):
        (self.folder / f"toy/{module}.py").write_text(HEADER + textwrap.dedent(source))

    def kernel(self, imports="from .inner import X", body="X", arguments=""):
        self.write("outer", f"{imports}\n@kernel\ndef answer({arguments}):\n    return {body}")

    def load(self):
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]
        importlib.invalidate_caches()
        return importlib.import_module("toy.outer")

    def run(self):
        """The answer, and whether it came from the disk."""
        answer = self.load().answer
        return answer(), bool(answer.stats.cache_hits)

    def run_apart(self, first="", **variables):
        environment = {**os.environ, "NUMBA_CACHE_DIR": "", **variables}
        command = [sys.executable, "-B", "-c", f"{first}\n{PROGRAM}"]
        return subprocess.check_output(command, cwd=self.folder, env=environment, text=True).split()

    def files(self):
        return list(self.folder.glob("toy/__pycache__/*.nb?"))


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    toy = Toy(tmp_path)
    toy.write("inner", "X = 1")
    toy.kernel()
    return toy


RELATIVE = "from .inner import X"
ROUTES = {
    "relative import": ("X = {}", RELATIVE, "X"),
    "re-export": ("X = {}", "from toy import X as Y", "Y"),
    "module attribute": ("X = {}", "import toy.inner", "toy.inner.X"),
    "array": ("X = np.arange(2000); X[1000] = {}", RELATIVE, "X[1000]"),
    "dtype": ("X = np.dtype([('a', 'u1', ({},))])", RELATIVE, "np.zeros(1, X).itemsize"),
    "enum": ("class X(enum.Enum):\n  A = {}", RELATIVE, "X.A.value"),
    "default": ("@inline\ndef X(a={}): return a", RELATIVE, "X()"),
    "closure": ("X = (lambda a: inline(lambda: a))({})", RELATIVE, "X()"),
    "wrapped": ("Y = {}\ndef X(): return Y", "from . import inner\nX = inline(inner.X)", "X()"),
    "jitable": ("Y = {}\n@register_jitable\ndef X(): return Y", RELATIVE, "X()"),
    "overload": ("def X(): ...\n@overload(X)\ndef _(): return lambda: {}", RELATIVE, "X()"),
    "recursion": ("@inline\ndef X(n):\n  return {} if n < 1 else X(n - 1)", RELATIVE, "X(3)"),
    "intrinsic": (
        "Y = {}\n@intrinsic\ndef X(_):\n"
        "  return types.int64(), lambda context, *_: context.get_constant(types.int64, Y)",
        RELATIVE,
        "X()",
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_change_in_anything_that_a_kernel_reaches_recompiles_it(toy, route):
    inner, imports, body = ROUTES[route]
    toy.kernel(imports, body)
    toy.write("inner", inner.format(1))
    assert [toy.run(), toy.run()] == [(1, False), (1, True)]
    toy.write("inner", inner.format(2))
    assert toy.run() == (2, False)


def test_so_does_a_change_in_a_helpers_options(toy):
    toy.kernel(body="X(0)")
    helper = "@register_jitable(error_model='{}')\ndef X(n): return 1 // n"
    toy.write("inner", helper.format("numpy"))
    assert toy.run() == (0, False)
    toy.write("inner", helper.format("python"))
    with pytest.raises(ZeroDivisionError):
        toy.run()


def test_so_does_a_change_in_the_fields_of_an_argument(toy):
    toy.kernel(body="pair.a", arguments="pair")
    for fields, expected in (("a b", 1), ("b a", 2)):
        toy.write("inner", f"import collections\nX = collections.namedtuple('X', '{fields}')")
        outer = toy.load()
        assert outer.answer(outer.X(1, 2)) == expected
        assert not outer.answer.stats.cache_hits


def test_other_changes_do_not(toy):
    toy.run()
    toy.write("inner", "X = 1\nUNUSED = 2")
    toy.kernel(f"# A comment moves every line.\n{RELATIVE}\ndef other(): ...")
    assert toy.run() == (1, True)


@pytest.mark.parametrize("decorator", ["inline", "kernel"])
def test_a_callee_raises_through_its_caller_and_python_can_call_it_too(toy, decorator):
    toy.write("inner", f"@{decorator}\ndef X(n):\n  if n < 0: raise ValueError(n)\n  return n + 1")
    toy.kernel(body="X(n)", arguments="n")
    for _ in ("compiled", "from the disk"):
        outer = toy.load()
        assert (outer.answer(1), outer.X(2)) == (2, 3)
        with pytest.raises(ValueError, match="-5"):
            outer.answer(-5)


def test_a_kernel_that_is_called_is_kept_for_its_next_caller(toy):
    toy.write("inner", "@kernel\ndef X(): return 1")
    toy.kernel(body="X()")
    toy.run()
    toy.kernel(body="X() + 1")
    outer = toy.load()
    assert outer.answer() == 2
    assert outer.X.callee.stats.cache_hits
    assert toy.run_apart() == ["2", "1"]


def test_only_our_own_compiles_are_shown_and_each_once(toy, monkeypatch):
    shown = []
    monkeypatch.setattr(
        kernels, "waiting", lambda label: contextlib.nullcontext(shown.append(label))
    )
    toy.write("inner", "@inline\ndef X(): return 1")
    toy.kernel(body="X()")
    assert [toy.run(), toy.run(), numba.njit(lambda: 1)()] == [(1, False), (1, True), 1]
    assert shown == ["Compiling for this machine"]
    toy.kernel(body="X(1, 2)")
    with pytest.raises((numba.TypingError, TypeError)):
        toy.run()
    assert len(shown) == 2
    assert gc.isenabled()


def test_old_forms_are_dropped_and_a_damaged_one_is_replaced(toy):
    toy.run()
    (first,) = toy.files()
    for number in range(100):
        first.with_stem(f"{first.stem}{number}").touch()
    toy.write("inner", "X = 3")
    toy.run()
    assert len(toy.files()) == 24
    for file in toy.files():
        file.write_bytes(b"junk")
    assert [toy.run(), toy.run()] == [(3, False), (3, True)]


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
def test_a_failed_write_does_not_bring_old_code_back(toy):
    toy.run()
    toy.write("inner", "X = 2")
    small_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    assert toy.run_apart(small_disk) == ["2", "0"]
    assert toy.run() == (2, False)
    assert toy.run_apart() == ["2", "1"]


def test_kernels_run_with_nowhere_to_cache(toy):
    blocked = toy.folder / "toy/__pycache__"
    blocked.touch()  # a file, under which not even root can make a folder
    assert toy.run_apart(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["1", "0"]


@pytest.mark.slow
def test_every_kernel_has_one_fingerprint_in_every_process():
    program = """
        import importlib, pkgutil, numba, simfarkle
        from simfarkle.core.jit.fingerprints import fingerprint
        for found in pkgutil.walk_packages(simfarkle.__path__, "simfarkle."):
            if not found.name.endswith("__main__"):
                for name, value in list(vars(importlib.import_module(found.name)).items()):
                    if numba.extending.is_jitted(value):
                        print(found.name, name, fingerprint(value))
    """
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", textwrap.dedent(program)],
            env={**os.environ, "PYTHONHASHSEED": seed},
        ).splitlines()
        for seed in "12"
    )
    assert first == second
    assert len(first) > 100


def test_disabling_the_compiler_is_a_clear_error():
    command = [sys.executable, "-m", "simfarkle", "golf", "compare", "random", "random"]
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=environment, text=True, capture_output=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "NUMBA_DISABLE_JIT is set" in done.stderr
