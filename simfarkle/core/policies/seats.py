"""The policies at a card table: how a kernel asks one for a move, be it ours or a user's.

A policy is a function `answer(table, mind)`. The table is a record of what everyone can see, with
the `player` to move, the `question`, and a bit in `legal` for each answer allowed. It also has the
stream of the `match` and a count of the `matches` begun, by which a user's policy starts afresh.
The mind is a record of the policy's own settings and scratch space.

A user's methods start as plain Python. In a longer run they are compiled, if that cannot change an
answer, and so never where one stores anything. Whenever a compiled method gives up or breaks a
rule, Python is asked, so errors always come from the user's own code.
"""

import contextlib
import copy
import functools
import random
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.errors import SimfarkleError, summary
from simfarkle.core.inputs.limits import CARD_PLAYERS
from simfarkle.core.jit.answers import (
    NO_MIND,
    IllegalMove,
    PythonAnswer,
    allows,
    call_answer,
    compile_answer,
    compile_method,
    explained,
)
from simfarkle.core.jit.kernels import inline
from simfarkle.core.jit.lanes import aligned_copy
from simfarkle.core.policies.base import CardPolicy, policy_name, refuse_overrides
from simfarkle.core.policies.determinism import (
    BadAnswerError,
    Memory,
    Read,
    Snapshot,
    ask_once,
    blame,
    cached_in,
    is_due,
    yes_or_no,
)
from simfarkle.core.progress import notice

_MAX_QUESTIONS = 6

SEATS = np.dtype(
    [
        ("answer", np.intp, (CARD_PLAYERS, _MAX_QUESTIONS)),
        ("mind", np.intp, CARD_PLAYERS),
        ("policy", np.uint64, CARD_PLAYERS),  # its number in a tournament
    ],
    align=True,
)

_UNPREDICTABLE = {
    *("Random", "RandomState", "default_rng", "SystemRandom", "secrets", "urandom", "uuid4"),
    *("time", "time_ns", "monotonic", "perf_counter", "process_time", "now"),
}
"""Coins and clocks that leave no trace in a `Memory`."""
_ADVICE = (
    "Keep a memory on self, made in __init__; and for a coin, self.coin = random.Random(), "
    "which each match seeds."
)

_TRIAL_QUESTIONS = 500
_MOST_HANDED_BACK = 100_000
"""Numba leaks the view each time that a compiled method gives up, so this ends compiled play."""


@inline
def ask_seat(seats: Record, table: Record) -> int:
    """The answer of the player to move."""
    player, question = np.uint64(table.player), np.uint64(table.question)
    answer: int = call_answer(seats.answer[player, question], table, seats.mind[player])
    if not allows(table.legal, answer):
        raise IllegalMove
    return answer


built_in_address = functools.cache(compile_answer)


class Copies:
    def __init__(self, policy: CardPolicy, methods: list[str], place: int) -> None:
        """`place` is in the lineup's list, wherever the policy then sits."""
        self._policy, self._place, self._asked = policy, place, 0
        self._memory = Memory(policy, methods)
        self._fixed = Snapshot(policy, caches=True).fixed
        self._unused = self._copy()
        self._as_new = Snapshot(self._unused, caches=True).content
        self._match: int | None = None
        self._playing: list[CardPolicy] = []
        """The copy; and if its code names something unpredictable, a twin that must agree."""

    def ask(self, table: Record, name: str, read: Read, view: object, legal: int) -> int:
        if (match := int(table["matches"])) != self._match:
            self._end_match()
            count = 2 if self._memory.names & _UNPREDICTABLE else 1
            self._playing = self._playing or [self._copy(int(table["match"])) for _ in range(count)]
            self._match = match
        move, *others = {ask_once(each, name, read, view, legal) for each in self._playing}
        if others:
            fault = f"{name}() gave two different answers in the same match, at {view}."
            raise blame(self._policy, f"{fault}\n{_ADVICE}")
        self._asked += 1
        if is_due(self._asked):
            self._check_the_shared()
        return move

    def finish(self) -> None:
        """After some matches, and before their results are used."""
        self._end_match()
        self._check_the_shared()

    def _check_the_shared(self) -> None:
        if name := self._memory.changed():
            raise self._refusal(f"`{name}` changed as it played, and all its copies share that")

    def _refusal(self, cause: str) -> SimfarkleError:
        fault = f"{cause}, so one match could get two different answers."
        return blame(self._policy, f"{fault}\n{_ADVICE}")

    def _end_match(self) -> None:
        """A copy that is as good as new plays on, since a large table is slow to copy."""
        self._match = None
        if self._playing and not self._is_as_new(self._playing[0]):
            self._playing = []
            if self._memory.holds_policy:
                raise self._refusal("a closure or a global holds the object, and not its copy")

    def _is_as_new(self, used: CardPolicy) -> bool:
        for name in set(cached_in(used)) - vars(self._unused).keys():
            with contextlib.suppress(Exception):  # it may need what the match has stored
                getattr(self._unused, name)
                self._as_new = Snapshot(self._unused, caches=True).content
        return Snapshot(used, caches=True).content == self._as_new

    def _copy(self, stream: int = 0) -> CardPolicy:
        copied = dict(self._fixed)
        try:
            fresh = copy.deepcopy(self._policy, copied)
        except Exception as error:
            fault = f"each match needs a copy of it, but copy.deepcopy raised {summary(error)}."
            raise blame(self._policy, fault) from error
        # Or else every match would see the same tosses, or tosses that no seed brings back.
        for number, coin in enumerate(each for each in copied.values() if _is_coin(each)):
            _seed(coin, np.random.SeedSequence([stream, self._place, number]))
        return fresh


def _is_coin(value: object) -> bool:
    return isinstance(value, random.Random | np.random.Generator | np.random.RandomState)


def _seed(coin: Any, seed: np.random.SeedSequence) -> None:
    if isinstance(coin, np.random.Generator):
        bits: Any = type(coin.bit_generator)
        coin.bit_generator.state = bits(seed).state
    elif isinstance(coin, np.random.RandomState):
        coin.seed(seed.generate_state(4))
    else:
        coin.seed(seed.generate_state(1, np.uint64).item())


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


class Lineup:
    """Pickles without its addresses, which each process makes for itself."""

    def __init__(self, policies: Sequence[CardPolicy], rules: Any) -> None:
        for policy in policies:
            refuse_overrides(policy)
        self.policies, self._rules = list(policies), rules
        minds = [policy._mind(rules) for policy in policies]
        self.minds = [np.zeros(1, NO_MIND) if mind is None else mind for mind in minds]
        self.methods = UserMethods(policies, rules)

    @contextlib.contextmanager
    def seated(self, seats: Record) -> Iterator[None]:
        """Fill in a `SEATS` record, for use within the block."""
        minds = [aligned_copy(mind) for mind in self.minds]
        with self.methods.addresses() as addresses:
            for seat, (policy, mind) in enumerate(zip(self.policies, minds, strict=True)):
                seats["mind"][seat] = mind.ctypes.data
                if answer := policy._kernel():
                    table = policy._viewer(self._rules)[0]
                    seats["answer"][seat] = built_in_address(answer, table, mind.dtype)
                else:
                    seats["answer"][seat, : len(addresses[seat])] = addresses[seat]
            with explained():
                yield

    def __getstate__(self) -> dict[str, Any]:
        return {"policies": self.policies, "minds": self.minds, "_rules": self._rules}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, methods=UserMethods(state["policies"], state["_rules"]))
