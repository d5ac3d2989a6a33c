"""Questioning users' policies. A dice policy's answers go into tables, and so must never vary."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError, quoted, summary
from simfarkle.core.policies.base import GamePolicy, policy_name
from simfarkle.core.policies.memory import Memory

_OFTEN_CHECKED, _ALWAYS_CHECKED, _THEN_EVERY = 32, 2000, 64
_REPEATS, _REMEMBERED = 8, 251
_RULE = "A dice policy must depend on its arguments alone: no memory and no randomness."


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


Read = Callable[[Any, Any], int]
"""`read(answer, allowed)` gives the move as a number, or raises `BadAnswerError`."""


def ask_once(policy: GamePolicy, name: str, read: Read, position: object, allowed: Any) -> int:
    """The move of the method with this name. A list of what is `allowed` is shown to it too."""
    try:
        method = getattr(policy, name)
        answer = method(position, allowed.copy()) if type(allowed) is list else method(position)
    except (Exception, SystemExit) as error:
        raise blame(policy, f"{name}() raised {summary(error)}, at {position}.") from error
    try:
        return read(answer, allowed)
    except BadAnswerError as wanted:
        fault = f"{name}() returned {quoted(answer)}, not {wanted}, at {position}."
        raise blame(policy, fault) from None


def blame(policy: GamePolicy, fault: str) -> SimfarkleError:
    return SimfarkleError(f"Policy {policy_name(policy)}: {fault}")


def is_due(asked: int) -> bool:
    """Whether to look for a memory after so many questions: often at first, then ever less."""
    return asked <= _OFTEN_CHECKED or asked.bit_count() == 1


class DeterminismCheck:
    """Asks a dice policy. It watches for a memory, and asks some questions again for a coin."""

    def __init__(self, policy: GamePolicy, readers: Mapping[str, Read]) -> None:
        """`readers` are by the name of the method."""
        self._policy, self._readers = policy, readers
        self._memory = Memory(policy, readers, dice=True)
        self._earlier: dict[str, list[tuple[Any, Any, int]]] = {name: [] for name in readers}
        self.asked = dict.fromkeys(readers, 0)
        self._unchecked = False

    def ask(self, name: str, position: object, allowed: Any = None) -> int:
        """Call `check_unchanged` before the answers are used."""
        policy, read, earlier = self._policy, self._readers[name], self._earlier[name]
        move, self._unchecked = ask_once(policy, name, read, position, allowed), True
        asked = self.asked[name] = self.asked[name] + 1
        if asked <= _ALWAYS_CHECKED or not asked % _THEN_EVERY:
            this = position, allowed, move
            if len(earlier) < _REMEMBERED:
                earlier.append(this)
            repeats = _REPEATS if asked <= _OFTEN_CHECKED else 1
            for shown, offered, expected in [earlier[asked // 2 % len(earlier)], this] * repeats:
                if ask_once(policy, name, read, shown, offered) != expected:
                    raise self.inconsistent(name, shown)
            if is_due(asked):
                self.check_unchanged(f", at {position}")
        return move

    def check_unchanged(self, where: str = "") -> None:
        if self._unchecked and (name := self._memory.changed()):
            fault = f"`{name}` changed as it played, so it could give two different answers{where}."
            raise blame(self._policy, f"{fault}\n{_RULE} For a cache, use functools.cache.")
        self._unchecked = False

    def inconsistent(self, name: str, position: object) -> SimfarkleError:
        return blame(self._policy, f"{name}() gave two different answers, at {position}.\n{_RULE}")
