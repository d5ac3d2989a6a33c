"""The base of the card games' policies."""

from typing import Any, ClassVar, NoReturn

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import GamePolicy, is_ours


class CardPolicy(GamePolicy):
    """A user's subclass answers each question with a method; a built-in one has a kernel."""

    _QUESTIONS: ClassVar[dict[str, type]]
    """Each question's method and the type of its answer, in the order of the questions' numbers."""

    def __init_subclass__(cls) -> None:
        if cls._kernel is CardPolicy._kernel:
            return
        if "_kernel" in vars(cls):
            for question in cls._QUESTIONS:
                setattr(cls, question, _compiled_whole)
        refuse_overrides(cls)

    def _asked(self, rules: Any) -> list[str]:
        """The first of `_QUESTIONS`: as many as these rules need."""
        return list(self._QUESTIONS)

    @staticmethod
    def _viewer(rules: Any) -> tuple[np.dtype[Any], Any]:
        """The type of the game's table, and the kernel that turns one into a user's `View`."""
        raise NotImplementedError

    @staticmethod
    def _kernel() -> Any:
        """A built-in policy's `answer(table, mind)`."""
        return None

    def _mind(self, rules: Any) -> NDArray[np.void] | None:
        """One record of settings for the kernel, if it has any."""
        return None


def refuse_overrides(policy: CardPolicy | type[CardPolicy]) -> None:
    """A kernel would ignore them, whether they are on a subclass, a mixin or the object."""
    if policy._kernel is CardPolicy._kernel:
        return
    kind = policy if isinstance(policy, type) else type(policy)
    for question in policy._QUESTIONS:
        owners = [policy, *(base for base in kind.__mro__ if not is_ours(base))]
        if any(vars(each).get(question, _compiled_whole) is not _compiled_whole for each in owners):
            raise SimfarkleError(
                f"{kind.__name__} cannot change {question}() of a built-in policy, which is "
                "compiled whole. Subclass Policy instead."
            )


def _compiled_whole(self: CardPolicy, view: Any) -> NoReturn:
    raise SimfarkleError(f"The built-in policy {self} is compiled whole, so it has no such method.")
