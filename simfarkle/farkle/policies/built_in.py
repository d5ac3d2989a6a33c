"""Policies: the base class for a user's own, and the built-in ones."""

import functools
import os
from collections.abc import Sequence

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_choice, parse_count, plain_name
from simfarkle.core.policies.base import GamePolicy
from simfarkle.farkle.model.scoring import Keep
from simfarkle.farkle.policies.threshold_tables import (
    Thresholds,
    ThresholdsLike,
    parse_thresholds,
    read_thresholds,
    thresholds_text,
)
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import TIE, TurnSolution, least_bank, solve_turn

KEEP_RULES = ("most", "best", "simple")
_PRESS_RULES: dict[str, Thresholds | None] = {
    "points": None,
    "never": (None,) * 6,
    "always": (0,) * 6,
}


class Policy(GamePolicy):
    """A way to play. Define `bank`; `keep` and `press` have defaults.

    Each answer must depend on the arguments alone, because it is stored in a table.
    """

    _keep_rule = "most"
    _press_from: Thresholds | None = None
    _minds_the_finish = False
    """Whether games overrule it at the finish: to take an outright win, and on a last turn to
    roll until it is strictly ahead and then bank."""

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        """One of the options. By default the first: most points, then most dice to roll."""
        if self._keep_rule == "most":
            return options[0]
        if self._keep_rule == "simple":
            most = options[0]
            if not most.dice_left or self._would_bank(turn, most):
                return most
            return min(options, key=lambda keep: len(keep.dice))
        solution = _solution(turn)
        step = solution.table.step
        values = [
            solution.following(keep.points).after[
                (turn.total + keep.points) // step, keep.dice_left
            ]
            for keep in options
        ]
        good_enough = max(values) - TIE
        return next(keep for keep, v in zip(options, values, strict=True) if v >= good_enough)

    def bank(self, turn: Turn) -> bool:
        """Whether to bank. Asked only where the rules allow both banking and rolling."""
        raise NotImplementedError("a Farkle policy must define bank(self, turn)")

    def press(self, turn: Turn) -> bool:
        """Whether to take over this total and these dice. By default, when that scores more."""
        return _reached(turn, self._press_from or press_by_points(turn.rules))

    def _would_bank(self, turn: Turn, keep: Keep) -> bool:
        """Whether it may and would bank after this keep, which is not hot dice."""
        rules = turn.rules
        after = turn._after(keep.points, keep.dice_left)
        least = least_bank(rules, after.opened or after.qualified)
        banks = least is not None and after.total >= least and self.bank(after)
        turn._game_read |= after._game_read
        return bool(banks)

    def _set_options(self, text: str, keep: str, usual_keep: str, press: ThresholdsLike) -> None:
        """Take the options that built-in policies share, and the name that spells them out."""
        self._keep_rule = parse_choice(keep, "keep rule", KEEP_RULES)
        self.name = text if self._keep_rule == usual_keep else f"{text},keep={self._keep_rule}"
        if isinstance(press, str) and "/" not in press:
            press = parse_choice(press, "press rule", [*_PRESS_RULES, "1250/900/700/500/350"])
            self._press_from = _PRESS_RULES[press]
        else:
            given = parse_thresholds(press, "press", (5, 6))
            # Six dice and any total beat six dice and none.
            self._press_from, press = (*given, 0)[:6], thresholds_text(given)
        if press != "points":
            self.name += f",press={press}"


def _reached(turn: Turn, thresholds: Thresholds) -> bool:
    threshold = thresholds[turn.dice - 1]
    return threshold is not None and turn.total >= threshold


@functools.lru_cache(maxsize=64)
def press_by_points(rules: Rules) -> Thresholds:
    return tuple(solve_turn(rules).press_from())


def _solution(turn: Turn) -> TurnSolution:
    return solve_turn(turn.rules, turn.opened or turn.qualified, total=turn.total)


class Table(Policy):
    """Banks from a threshold for each of 1 to 6 dice (None = never), or from a CSV of them."""

    _minds_the_finish = True

    def __init__(
        self,
        thresholds: ThresholdsLike | PathLike,
        *,
        keep: str = "best",
        press: ThresholdsLike | None = None,
    ) -> None:
        own_press = None
        if isinstance(thresholds, os.PathLike | str) and _is_file(thresholds):
            self._bank_at, own_press = read_thresholds(thresholds)
            text = os.fspath(thresholds)
        else:
            self._bank_at = parse_thresholds(thresholds, "table", (6,))
            text = thresholds_text(self._bank_at)
        self._set_options(f"table:{text}", keep, "best", "points" if press is None else press)
        self._press_from = self._press_from or own_press

    def bank(self, turn: Turn) -> bool:
        return _reached(turn, self._bank_at)


def _is_file(source: PathLike) -> bool:
    if not isinstance(source, str):
        return True
    return source.lower().endswith((".csv", ".tsv", ".txt", ".xlsx")) or os.path.isfile(source)


class BankAt(Table):
    """Banks from `points`, but always rolls `roll_with` dice or more (hot dice are six)."""

    def __init__(
        self,
        points: Count,
        roll_with: Count | None = None,
        *,
        keep: str = "most",
        press: ThresholdsLike = "points",
    ) -> None:
        if plain_name(points) == "":
            raise SimfarkleError("Say from what total to bank, as in bank:300.")
        points = parse_count(points, "bank", 0, limits.TARGET)
        rolls = 7 if roll_with is None else parse_count(roll_with, "roll-with", 1, 6)
        self._bank_at = tuple(points if dice < rolls else None for dice in range(1, 7))
        text = f"bank:{points}" if roll_with is None else f"bank:{points},roll-with={rolls}"
        self._set_options(text, keep, "most", press)


class MaxPoints(Policy):
    """The most expected points this turn, ignoring streak penalties."""

    _minds_the_finish = True

    def __init__(self, *, keep: str = "best", press: ThresholdsLike = "points") -> None:
        self._set_options("max-points", keep, "best", press)

    def bank(self, turn: Turn) -> bool:
        solution = _solution(turn)
        return bool(turn.total >= solution.roll[turn.total // solution.table.step, turn.dice] - TIE)


class Random(Policy):
    """Any keep with equal chance, then a coin for banking or pressing.

    The simulator draws its moves from the seeded stream, so it has no answers of its own.
    """

    name = "random"
