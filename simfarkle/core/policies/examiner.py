"""Questioning users' policies, whose answers go into tables and so must never vary."""

from collections.abc import Callable
from typing import Any

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError, quoted, summary
from simfarkle.core.policies.base import GamePolicy, policy_name

_OFTEN_CHECKED, _ALWAYS_CHECKED, _THEN_EVERY = 32, 2000, 64
_REPEATS, _REMEMBERED = 8, 251


class Reads:
    """What a policy has read of a position, as bits. Copies of the position share it."""

    __slots__ = ("parts",)

    def __init__(self) -> None:
        self.parts = 0

    def __deepcopy__(self, memo: object) -> "Reads":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        self.parts = -1  # there is no telling what is read of a pickled copy
        return Reads, ()


class BadAnswerError(Exception):
    """The message says what the answer should have been."""


def yes_or_no(answer: object, allowed: object) -> bool:
    if not isinstance(answer, bool | np.bool_):
        raise BadAnswerError("True or False")
    return bool(answer)


class Examiner:
    """Asks one method of a policy, and asks some questions again, to catch a coin or a memory."""

    def __init__(
        self, policy: GamePolicy, method: str, read: Callable[[Any, Any], int], revisit: bool = True
    ) -> None:
        """`read(answer, allowed)` gives the move as a number, or raises `BadAnswerError`.

        Without `revisit`, only the question in hand is repeated, and never an earlier one.
        """
        self._policy, self._method, self._read, self._revisit = policy, method, read, revisit
        self._earlier: list[tuple[Any, Any, int]] = []
        self.asked = 0

    def ask(self, position: object, allowed: Any = None) -> int:
        """A list of what is `allowed` is shown to the policy too."""
        move, self.asked = self._ask_once(position, allowed), self.asked + 1
        if self.asked <= _ALWAYS_CHECKED or not self.asked % _THEN_EVERY:
            again = [(position, allowed, move)]
            if self._revisit:
                if len(self._earlier) < _REMEMBERED:
                    self._earlier += again
                again.insert(0, self._earlier[self.asked // 2 % len(self._earlier)])
            for position, allowed, expected in again * (
                _REPEATS if self.asked <= _OFTEN_CHECKED else 1
            ):
                if self._ask_once(position, allowed) != expected:
                    raise self.inconsistent(position)
        return move

    def _ask_once(self, position: object, allowed: Any) -> int:
        try:
            method = getattr(self._policy, self._method)
            answer = method(position, allowed.copy()) if type(allowed) is list else method(position)
        except (Exception, SystemExit) as error:
            raise self._blame(f"raised {summary(error)}", position) from error
        try:
            return self._read(answer, allowed)
        except BadAnswerError as wanted:
            raise self._blame(f"returned {quoted(answer)}, not {wanted}", position) from None

    def inconsistent(self, position: object) -> SimfarkleError:
        return SimfarkleError(
            f"{self._blame('gave two different answers', position)}\n"
            "A policy must depend on its arguments alone: no memory and no randomness."
        )

    def _blame(self, what: str, position: object) -> SimfarkleError:
        name = policy_name(self._policy)
        return SimfarkleError(f"Policy {name}: {self._method}() {what}, at {position}.")
