"""Policies: the base class for a user's own, the two built-in ones, and their text."""

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.inputs.notation import JOKER
from simfarkle.core.policies.base import CardPolicy, Named
from simfarkle.core.policies.loading import Catalogue, Kind
from simfarkle.trash.rules import Rules, jokers
from simfarkle.trash.view import View


class Policy(CardPolicy):
    """A way to play. Define `take`. It may remember: each match starts with a fresh copy."""

    _QUESTIONS: ClassVar = {"take": bool}

    def take(self, view: View) -> bool:
        """Whether to take the top discard instead of drawing. Asked only when it fits."""
        raise NotImplementedError("a Trash policy must define take(self, view)")

    @staticmethod
    def _viewer(rules: Rules) -> tuple[np.dtype[Any], Any]:
        from simfarkle.trash.hand import TABLE, viewer

        return TABLE, viewer(JOKER + 1 if jokers(rules) else JOKER)


class _Always(Named, Policy):
    _TAKES: ClassVar[bool]

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.trash.hand import always

        return always

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        return np.array([(self._TAKES,)], [("takes", np.int64)])


class Take(_Always):
    """Takes any discard that fits."""

    name, _TAKES = "take", True


class Draw(_Always):
    """Never takes the discard."""

    name, _TAKES = "draw", False


PolicyLike = Policy | type[Policy] | str
PoliciesLike = Iterable[PolicyLike] | PolicyLike

_CATALOGUE = Catalogue(Policy, {"take": Kind(Take), "draw": Kind(Draw)})
one_policy, many_policies = _CATALOGUE.one, _CATALOGUE.many
