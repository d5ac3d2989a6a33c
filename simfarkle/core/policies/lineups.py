"""The policies at a card table, ready to be seated in any thread or process."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simfarkle.core.arrays import Record
from simfarkle.core.compiled.answers import NO_MIND, explained
from simfarkle.core.policies.card_games import CardPolicy, refuse_overrides
from simfarkle.core.policies.seats import built_in_address
from simfarkle.core.policies.user_methods import UserMethods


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
        minds = [mind.copy() for mind in self.minds]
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
