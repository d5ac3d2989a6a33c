"""The methods of users' card policies, as functions that kernels can call.

They start as plain Python. In a longer run they are compiled, if that cannot change an answer, and
so never where one stores anything. Whenever a compiled method gives up or breaks a rule, Python is
asked, so errors always come from the user's own code.
"""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.answers import PythonAnswer, compile_method
from simfarkle.core.policies.base import policy_name
from simfarkle.core.policies.card_games import CardPolicy
from simfarkle.core.policies.copies import Copies
from simfarkle.core.policies.examiner import BadAnswerError, ask_once, yes_or_no
from simfarkle.core.progress import notice

_TRIAL_QUESTIONS = 500
_MOST_HANDED_BACK = 100_000
"""Numba leaks the view each time that a compiled method gives up, so this ends compiled play."""


class UserMethods:
    """Those of one table. All are compiled or none is, for compiled code holds the settings as
    constants, and a method left in Python could change them."""

    def __init__(self, policies: Sequence[CardPolicy], rules: Any) -> None:
        self._copies: list[Copies] = []
        self._seats: list[list[_Method]] = [[] for _ in policies]
        for place, policy in enumerate(policies):
            if not policy._kernel():
                names = policy._asked(rules)
                self._copies.append(copies := Copies(policy, names, place))
                self._seats[place] = [_Method(policy, name, rules, copies) for name in names]
        self._methods = [method for seat in self._seats for method in seat]
        self._tried = self.compiled = False
        self._lock = threading.RLock()

    @contextlib.contextmanager
    def addresses(self) -> Iterator[list[list[int]]]:
        """For each seat, that of each question's method; none for a built-in policy."""
        with self._lock:
            asked = max((method.asked for method in self._methods), default=0)
            if not self._tried and asked >= _TRIAL_QUESTIONS:
                self._tried = True
                self.compiled = self._compile()
            self.compiled &= asked < _MOST_HANDED_BACK
            if self._methods and not self.compiled:
                # One thread at a time: Python gains nothing by more, and a seat has one copy.
                yield [[method.python for method in seat] for seat in self._seats]
                for copies in self._copies:
                    copies.finish()
                return
        yield [[method.native for method in seat] for seat in self._seats]

    def _compile(self) -> bool:
        """Once for an object, however many seats it has."""
        firsts: dict[tuple[int, str], _Method] = {}
        for method in self._methods:
            first = firsts.setdefault((id(method.policy), method.name), method)
            if method is first and not method.compile():
                return False
            method.native, method.asked = first.native, 0
        for method in self._methods:
            method.copies = None
        return True


class _Method:
    def __init__(self, policy: CardPolicy, name: str, rules: Any, copies: Copies) -> None:
        self.policy, self.name, self.asked = policy, name, 0
        self.copies: Copies | None = copies
        """None once compiling has shown that the policy stores nothing."""
        self._table_type, self._view_of = policy._viewer(rules)
        self._callback = PythonAnswer(self._answer, self._table_type)
        self.python = self.native = self._callback.address
        self._read = yes_or_no if policy._QUESTIONS[name] is bool else _slot

    def compile(self) -> bool:
        try:
            self._compile()
        except Exception:  # Numba refuses Python in many ways
            name = policy_name(self.policy)
            notice(f"{name}: {self.name}() does not compile, so the games run as plain Python.")
            return False
        return True

    def _answer(self, table: Record) -> int:
        self.asked += 1
        question = self.name, self._read, self._view_of(table.copy()), int(table["legal"])
        if self.copies:
            return self.copies.ask(table, *question)
        return ask_once(self.policy, *question)

    def _compile(self) -> None:
        bound = getattr(self.policy, self.name)
        kind, returns = self._table_type, self.policy._QUESTIONS[self.name]
        self._keeps_address_valid, self.native = compile_method(
            bound, self._view_of, kind, self.python, returns
        )


def _slot(answer: object, mask: int) -> int:
    legal = [move for move in range(mask.bit_length()) if mask >> move & 1]
    if isinstance(answer, int | np.integer) and answer in legal and type(answer) is not bool:
        return int(answer)
    raise BadAnswerError(f"one of {', '.join(map(str, legal))}")
