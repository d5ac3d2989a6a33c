"""A method of a user's card policy, as a function that kernels can call.

Every method starts as plain Python, asked each question twice. After enough questions it is
compiled, and the compiled form takes over if it repeats those answers. Whenever the compiled form
fails or breaks a rule, Python is asked again, so errors always come from the user's own code.
"""

import collections
import ctypes
import inspect
import numbers
import threading
import types
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from simfarkle.core.card_policies import CardPolicy
from simfarkle.core.deck import Record
from simfarkle.core.errors import quoted
from simfarkle.core.policies import ask, ask_yes_or_no, inconsistent, misbehaved, policy_name
from simfarkle.core.progress import notice
from simfarkle.core.seats import NO_MIND, PythonAnswer, allows, call_answer, compile_answer

_TRIAL_QUESTIONS = 500
_REFUSED = -1

failure = threading.local()
"""`failure.error` is why this thread's kernel was stopped."""


class UserMethod:
    def __init__(self, policy: CardPolicy, name: str) -> None:
        self._policy, self._name = policy, name
        self._table_type, self._view_of = policy._viewer()
        self._answered: list[tuple[NDArray[np.void], int]] = []
        self._callback = PythonAnswer(self._called)
        self._python = self._address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._tried, self._lock = False, threading.Lock()
        self.compiled: Any = None

    def address(self) -> int:
        with self._lock:
            if not self._tried and len(self._answered) >= _TRIAL_QUESTIONS:
                self._tried = True
                try:
                    self._compile()
                except Exception:  # Numba refuses Python in many ways
                    name = policy_name(self._policy)
                    notice(f"{name}: {self._name}() does not compile, so it runs as plain Python.")
        return self._address

    def _called(self, answer: Any, exception: int, table: int, mind: int) -> int:
        try:
            copy = ctypes.string_at(table, self._table_type.itemsize)
            answer[0] = self._answer(np.frombuffer(copy, self._table_type).copy())
        except BaseException as error:  # ctypes would print it and carry on
            failure.error, answer[0] = error, _REFUSED
        return 0

    def _answer(self, tables: NDArray[np.void]) -> int:
        answer = self._legal_answer(tables[0])
        if len(self._answered) < _TRIAL_QUESTIONS:
            if self._legal_answer(tables[0]) != answer:
                raise inconsistent(self._policy, self._name, self._view_of(tables[0]))
            self._answered.append((tables, answer))
        return answer

    def _legal_answer(self, table: Record) -> int:
        policy, name, view = self._policy, self._name, self._view_of(table)
        if policy._QUESTIONS[name] is bool:
            return int(ask_yes_or_no(policy, name, view))
        answer, mask = ask(policy, name, view), int(table["legal"])
        legal = [move for move in range(mask.bit_length()) if mask >> move & 1]
        if isinstance(answer, int | np.integer) and answer in legal and type(answer) is not bool:
            return int(answer)
        what = f"returned {quoted(answer)}, not one of {', '.join(map(str, legal))}"
        raise misbehaved(policy, name, view, what)

    def _compile(self) -> None:
        function = getattr(self._policy, self._name).__func__
        method, settings = _jitted(function, {}), _settings(self._policy, function)
        view_of, python = self._view_of, self._python

        @numba.njit(nogil=True)  # type: ignore[untyped-decorator]
        def answer(table: Record, mind: Record) -> Any:
            try:
                move = np.int64(method(settings, view_of(table)))
            except Exception:
                move = np.int64(_REFUSED)
            return move if allows(table.legal, move) else call_answer(python, table, 0)  # type: ignore[arg-type]

        address = compile_answer(answer, self._table_type, NO_MIND)
        wanted = numba.types.Boolean if self._policy._QUESTIONS[self._name] is bool else None
        returned = method.nopython_signatures[0].return_type
        mind = np.zeros(1, NO_MIND)[0]
        if not isinstance(returned, wanted or numba.types.Integer) or any(
            answer(tables[0], mind) != move for tables, move in self._answered
        ):
            raise ValueError("the compiled method plays another game")
        self.compiled, self._address = answer, address


def _names(code: types.CodeType) -> set[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, types.CodeType)]
    return set(code.co_names).union(*map(_names, inner))


def _jitted(function: Any, done: dict[Any, Any]) -> Any:
    """The function compiled, along with the plain functions of its own file that it calls."""
    if function not in done:
        scope = dict(function.__globals__)
        copy = types.FunctionType(
            function.__code__, scope, None, function.__defaults__, function.__closure__
        )
        done[function] = numba.njit(boundscheck=True)(copy)
        for name in _names(function.__code__):
            helper = scope.get(name)
            if inspect.isfunction(helper) and helper.__globals__ is function.__globals__:
                scope[name] = _jitted(helper, done)
    return done[function]


def _settings(policy: CardPolicy, function: Any) -> Any:
    """Stands in for `self`: the numbers, tuples and arrays that the method reads from it."""
    found = {name: getattr(policy, name, None) for name in sorted(_names(function.__code__))}
    plain = {k: v for k, v in found.items() if isinstance(v, numbers.Real | tuple | np.ndarray)}
    fields: dict[str, Any] = plain or {"unused": 0}
    return collections.namedtuple("Settings", fields)(**fields)
