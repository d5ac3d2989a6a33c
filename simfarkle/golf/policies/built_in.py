"""Policies: the base class for a user's own, and the built-in ones."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.inputs.parsing import Count, parse_count
from simfarkle.core.policies.base import CardPolicy, Named
from simfarkle.golf.model.view import View
from simfarkle.golf.rules import MAX_VALUE, Rules


class Policy(CardPolicy):
    """A way to play. Define `take` and `place`; the other methods have defaults.

    Slots are 1 2 3 over 4 5 6. It may remember, on `self`: each match starts with a fresh copy.
    """

    _QUESTIONS: ClassVar = {
        "turn_up": int,
        "take": bool,
        "place": int,
        "flip": int,
        "flip_instead": int,
    }

    def turn_up(self, view: View) -> int:
        """A face-down slot to turn up, for each card of the opening. By default 1, then 2."""
        return view.cards.index(0) + 1

    def take(self, view: View) -> bool:
        """Whether to take the top discard, `view.card`, instead of drawing."""
        raise NotImplementedError("a Golf policy must define take(self, view)")

    def place(self, view: View) -> int:
        """The slot for `view.card`, or 0 to discard it, which a taken discard does not allow."""
        raise NotImplementedError("a Golf policy must define place(self, view)")

    def flip(self, view: View) -> int:
        """A face-down slot to turn up after discarding, or 0. By default, only when forced."""
        return view.cards.index(0) + 1 if view.forced else 0

    def flip_instead(self, view: View) -> int:
        """Under `flip_as_turn`: a face-down slot to spend the turn on, or 0 (the default)."""
        return 0

    def _asked(self, rules: Rules) -> list[str]:
        return list(self._QUESTIONS)[: None if rules.flip_as_turn else -1]

    @staticmethod
    def _viewer(rules: Rules) -> tuple[np.dtype[Any], Any]:
        from simfarkle.golf.model.table import TABLE, view_of

        return TABLE, view_of


class Random(Named, Policy):
    """Any legal answer, each as likely as the next."""

    name = "random"

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.golf.policies.simple_players import play_random

        return play_random


class Threshold(Policy):
    """Makes pairs, and otherwise keeps only cards worth `limit` or less."""

    def __init__(self, limit: Count = 4, *, name: str | None = None) -> None:
        self._limit = parse_count(limit, "threshold", -MAX_VALUE, MAX_VALUE)
        self._name_by_text(f"threshold:{self._limit}")
        self._call_it(name)

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.golf.policies.simple_players import play_threshold

        return play_threshold

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        from simfarkle.golf.policies.simple_players import threshold_choices

        return threshold_choices(rules, self._limit)


class Expected(Named, Policy):
    """Makes the swap that lowers its own expected score most, counting the cards seen."""

    name = "expected"

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.golf.policies.simple_players import play_expected

        return play_expected

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        from simfarkle.golf.policies.simple_players import EXPECTED_MIND

        return np.zeros(1, EXPECTED_MIND)


class Strong(Named, Policy):
    """Plays for its margin over the others, minding their cards, its discards and going out."""

    name = "strong"
    _revision = 2

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.golf.policies.strong import play_strong

        return play_strong

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        from simfarkle.golf.policies.strong import strong_mind, tuned_weights

        return strong_mind(rules, tuned_weights())
