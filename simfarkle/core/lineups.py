"""The policies at a card table, ready to be seated in any thread or process."""

import contextlib
import functools
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simfarkle.core.card_policies import CardPolicy
from simfarkle.core.deck import Record
from simfarkle.core.seats import NO_MIND, IllegalMove, built_in_address
from simfarkle.core.user_methods import UserMethod, failure


class Lineup:
    """Holds no addresses itself, so that it pickles."""

    def __init__(self, policies: Sequence[CardPolicy], rules: Any) -> None:
        self.policies = list(policies)
        minds = [policy._mind(rules) for policy in policies]
        self.minds = [np.zeros(1, NO_MIND) if mind is None else mind for mind in minds]
        self._token = uuid.uuid4().hex

    @contextlib.contextmanager
    def seated(self, seats: Record) -> Iterator[None]:
        """Fill in a `SEATS` record, for use within the block."""
        minds = [mind.copy() for mind in self.minds]
        methods = _user_methods(self._token)
        for seat, (policy, mind) in enumerate(zip(self.policies, minds, strict=True)):
            seats["mind"][seat] = mind.ctypes.data
            if answer := policy._kernel():
                seats["answer"][seat] = built_in_address(answer, policy._viewer()[0], mind.dtype)
                continue
            for question, name in enumerate(policy._QUESTIONS):
                key = (self.policies.index(policy), name)
                method = methods.get(key) or methods.setdefault(key, UserMethod(policy, name))
                seats["answer"][seat, question] = method.address()
        try:
            yield
        except IllegalMove:
            error = vars(failure).pop("error", None)
            if error is None:
                raise
            raise error from error.__cause__


@functools.lru_cache(maxsize=16)
def _user_methods(token: str) -> dict[tuple[int, str], UserMethod]:
    """Kept by process, so that a cluster's worker compiles a method once and not for each chunk."""
    return {}
