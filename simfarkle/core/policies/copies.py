"""A user's card policy in one seat, which starts every match as a fresh copy."""

import contextlib
import copy
import random
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.inputs.errors import SimfarkleError, summary
from simfarkle.core.policies.card_games import CardPolicy
from simfarkle.core.policies.examiner import Read, ask_once, blame, is_due
from simfarkle.core.policies.memory import Memory, Snapshot, cached_in

_UNPREDICTABLE = {
    *("Random", "RandomState", "default_rng", "SystemRandom", "secrets", "urandom", "uuid4"),
    *("time", "time_ns", "monotonic", "perf_counter", "process_time", "now"),
}
"""Coins and clocks that leave no trace in a `Memory`."""
_ADVICE = (
    "Keep a memory on self, made in __init__; and for a coin, self.coin = random.Random(), "
    "which each match seeds."
)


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
