"""The base of the card games' policies."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.errors import SimfarkleError
from simfarkle.core.policies import GamePolicy


class CardPolicy(GamePolicy):
    """A user's subclass answers each question with a method; a built-in one has a kernel."""

    _QUESTIONS: ClassVar[dict[str, type]]
    """Each question's method and the type of its answer, in the order of the questions' numbers."""

    def __init_subclass__(cls) -> None:
        own = [method for method in getattr(cls, "_QUESTIONS", ()) if method in vars(cls)]
        if own and cls._kernel is not CardPolicy._kernel:
            raise SimfarkleError(
                f"{cls.__name__} cannot change {own[0]}() of a built-in policy, which is compiled "
                "whole. Subclass Policy instead."
            )

    @staticmethod
    def _viewer() -> tuple[np.dtype[Any], Any]:
        """The type of the game's table, and the kernel that turns one into a user's `View`."""
        raise NotImplementedError

    @staticmethod
    def _kernel() -> Any:
        """A built-in policy's `answer(table, mind)`."""
        return None

    def _mind(self, rules: Any) -> NDArray[np.void] | None:
        """One record of settings for the kernel, if it has any."""
        return None
