"""The built-in policies that need no more than one turn solved."""

import os
from collections.abc import Sequence
from typing import NoReturn

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_choice, parse_count, plain_name
from simfarkle.core.policies.base import Named
from simfarkle.farkle.keys import FEWEST_DICE, MOST_DICE
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.policies.base import (
    KEEP_RULES,
    Policy,
    Thresholds,
    ThresholdsLike,
    best_points,
    by_hand,
    parse_thresholds,
    reached,
    read_thresholds,
    thresholds_text,
    wrong_length,
)
from simfarkle.farkle.policies.view import Turn, phase_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.turn.points import TIE

_PRESS_RULES: dict[str, Thresholds] = {
    "points": (),
    "never": (None,) * MOST_DICE,
    "always": (0,) * MOST_DICE,
}


class _WithOptions(Policy):
    _minds_the_finish = True
    _presses: Thresholds = ()
    _presses_listed = 0
    """For how many dice, where the user listed them."""

    def _press_from(self, rules: Rules, opened: bool = True, pool: Pool = FAIR) -> Thresholds:
        if rules.press and self._presses_listed not in (0, rules.dice - 1, rules.dice):
            raise wrong_length("press", self._presses[: self._presses_listed], rules.dice - 1)
        if self._presses:
            return by_hand(self._presses[: rules.dice], pool)
        return super()._press_from(rules, opened, pool)

    def _set_options(self, text: str, keep: str, usual_keep: str, press: ThresholdsLike) -> None:
        """Take the options that these policies share, and the name that spells them out."""
        self._keep_rule = parse_choice(keep, "keep rule", KEEP_RULES)
        text += "" if self._keep_rule == usual_keep else f",keep={self._keep_rule}"
        if isinstance(press, str) and "/" not in press:
            press = parse_choice(press, "press rule", [*_PRESS_RULES, "1250/900/700/500/350"])
            self._presses = _PRESS_RULES[press]
        else:
            given = parse_thresholds(press, "press", FEWEST_DICE - 1)
            # All the dice and any total beat all the dice and none.
            self._presses, press = (*given, 0), thresholds_text(given)
            self._presses_listed = len(given)
        self._name_by_text(text if press == "points" else f"{text},press={press}")


class Table(_WithOptions):
    """Banks from a threshold for each number of dice (None = never), or from a CSV of them."""

    def __init__(
        self,
        thresholds: ThresholdsLike | PathLike,
        *,
        keep: str = "best",
        press: ThresholdsLike | None = None,
        name: str | None = None,
    ) -> None:
        own_press = None
        if isinstance(thresholds, os.PathLike | str) and _is_file(thresholds):
            self._bank_at, own_press = read_thresholds(thresholds)
            text = os.fspath(thresholds)
        else:
            self._bank_at = parse_thresholds(thresholds, "table", FEWEST_DICE)
            text = thresholds_text(self._bank_at)
        self._set_options(f"table:{text}", keep, "best", "points" if press is None else press)
        self._presses = self._presses or own_press or ()
        self._call_it(name)

    def bank(self, turn: Turn) -> bool:
        return reached(turn, by_hand(self._bank_from(turn.rules), turn._held.pool))

    def _bank_from(self, rules: Rules) -> Thresholds:
        if len(self._bank_at) != rules.dice:
            raise wrong_length("table", self._bank_at, rules.dice)
        return self._bank_at


def _is_file(source: PathLike) -> bool:
    if not isinstance(source, str):
        return True
    return source.lower().endswith((".csv", ".tsv", ".txt", ".xlsx")) or os.path.isfile(source)


class BankAt(Table):
    """Banks from `points`, but always rolls `roll_with` dice or more (hot dice are all of them)."""

    def __init__(
        self,
        points: Count,
        roll_with: Count | None = None,
        *,
        keep: str = "most",
        press: ThresholdsLike = "points",
        name: str | None = None,
    ) -> None:
        if plain_name(points) == "":
            raise SimfarkleError("Say from what total to bank, as in bank:300.")
        points = parse_count(points, "bank", 0, limits.TARGET)
        rolls = MOST_DICE + 1
        if roll_with is not None:
            rolls = parse_count(roll_with, "roll-with", 1, MOST_DICE)
        self._bank_at = tuple(points if dice < rolls else None for dice in range(1, MOST_DICE + 1))
        text = f"bank:{points}" if roll_with is None else f"bank:{points},roll-with={rolls}"
        self._set_options(text, keep, "most", press)
        self._call_it(name)

    def _bank_from(self, rules: Rules) -> Thresholds:
        # Up to six is taken with any dice, so that one policy serves a sweep over their number.
        if self._bank_at[-1] is None and self._bank_at[max(rules.dice, 6) - 1] is not None:
            raise SimfarkleError(
                f"roll-with must be from 1 to {rules.dice}, the dice in this game."
            )
        return self._bank_at[: rules.dice]


class MaxPoints(_WithOptions):
    """The most expected points this turn, ignoring streak penalties."""

    def __init__(
        self, *, keep: str = "best", press: ThresholdsLike = "points", name: str | None = None
    ) -> None:
        self._set_options("max-points", keep, "best", press)
        self._call_it(name)

    def bank(self, turn: Turn) -> bool:
        solution, stage = best_points(turn)
        place = turn.total // solution.graph.step, phase_of(turn, solution.graph, stage)
        return bool(turn.total >= solution.roll[place] - TIE)


class Random(Named, Policy):
    """Any keep with equal chance, then a coin for banking or pressing."""

    name = "random"

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        _no_answer()

    def bank(self, turn: Turn) -> bool:
        _no_answer()

    def press(self, turn: Turn) -> bool:
        _no_answer()


def _no_answer() -> NoReturn:
    raise SimfarkleError("random draws its moves from the seed, so it has no answer to give")
