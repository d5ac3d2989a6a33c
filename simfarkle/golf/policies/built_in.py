"""Policies: the base class for a user's own, and the built-in ones."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.inputs.parsing import Count, parse_choice, parse_count
from simfarkle.core.policies.base import CardPolicy, Named
from simfarkle.golf.keys import MAX_VALUE, slot_count
from simfarkle.golf.model.scoring import with_scoring
from simfarkle.golf.model.view import View
from simfarkle.golf.rules import Rules


class Policy(CardPolicy):
    """A way to play. Define `take` and `place`; the other methods have defaults.

    Slots count along the top row first: 1 2 3 over 4 5 6. A policy may remember, on `self`: each
    match starts with a fresh copy.
    """

    _QUESTIONS: ClassVar = {
        "turn_up": int,
        "take": bool,
        "place": int,
        "flip": int,
        "flip_instead": int,
        "knock": bool,
    }

    def turn_up(self, view: View) -> int:
        """A slot to turn up, or to peek at, for each card of the opening. By default, in order."""
        return view.cards.index(0) + 1

    def take(self, view: View) -> bool:
        """Whether to take the top discard, `view.card`, instead of drawing."""
        raise NotImplementedError("a Golf policy must define take(self, view)")

    def place(self, view: View) -> int:
        """The slot for `view.card`, or 0 to discard it, which a taken discard does not allow."""
        raise NotImplementedError("a Golf policy must define place(self, view)")

    def flip(self, view: View) -> int:
        """A face-down slot to turn up after discarding, or 0. By default, only when forced."""
        return view.face_down.index(1) + 1 if view.forced else 0

    def flip_instead(self, view: View) -> int:
        """Under `flip_as_turn`: a face-down slot to spend the turn on, or 0 (the default)."""
        return 0

    def knock(self, view: View) -> bool:
        """Under `knock`: whether to spend the turn so. By default, once you know all your cards."""
        return 0 not in view.cards

    def _asked(self, rules: Rules) -> list[str]:
        questions = list(self._QUESTIONS)
        last = "knock" if rules.knock else "flip_instead" if rules.flip_as_turn else "flip"
        return questions[: questions.index(last) + 1]

    @staticmethod
    def _viewer(rules: Rules) -> tuple[np.dtype[Any], Any]:
        from simfarkle.golf.model.table import TABLE, viewer

        return TABLE, viewer(slot_count(rules))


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
        from simfarkle.golf.policies.simple_players import THRESHOLD_MIND

        mind = with_scoring(THRESHOLD_MIND, rules)
        mind["limit"] = self._limit
        return mind


class Expected(Named, Policy):
    """Makes the swap that lowers its own expected score most, counting the cards seen."""

    name = "expected"

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.golf.policies.simple_players import play_expected

        return play_expected

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        from simfarkle.golf.policies.simple_players import EXPECTED_MIND

        return with_scoring(EXPECTED_MIND, rules)


class Strong(Policy):
    """Plays for its chance of the match; or `by="hole"`, for its margin over the others in each."""

    name = "strong"
    _revision = 3

    def __init__(self, *, by: str = "match", name: str | None = None) -> None:
        self._by = parse_choice(by, "by value", ("match", "hole"))
        if self._by == "hole":
            self._name_by_text("strong,by=hole")
        self._call_it(name)

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.golf.policies.strong import play_strong

        return play_strong

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        from simfarkle.golf.policies.strong import tuned_weights
        from simfarkle.golf.policies.survey import strong_mind

        return strong_mind(rules, tuned_weights(), self._by == "match")
