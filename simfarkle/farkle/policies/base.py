"""The base class of policies, with the keep rules, press rules and thresholds that they share."""

import functools
import re
from collections.abc import Iterable, Sequence

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike, read_csv
from simfarkle.core.inputs.parsing import Count, parse_count, plain_name, split_list
from simfarkle.core.policies.base import GamePolicy
from simfarkle.farkle.keys import FEWEST_DICE, MOST_DICE
from simfarkle.farkle.model.graph import UNOPENED, TurnGraph, may_bank, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool, counts_of, hands_of
from simfarkle.farkle.policies.view import Turn, unchecked_turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.turn.points import TIE, BestPoints, solve_thresholds, solve_turn

Thresholds = tuple[int | None, ...]
"""By the number of dice, from one. None is never."""
ThresholdsLike = str | Iterable[Count | None]

_NEVER = ("never", "", "-", "–", "—", "none", "null", "nan", "n/a", "na", "<na>", "inf")
_COLUMNS = {"dice": (), "bank_at": (), "press_from": ("press", "press_at")}
_COMMA_DECIMAL = re.compile(r"([0-9]+),0{1,2}")

KEEP_RULES = ("most", "best", "simple")


def _threshold(value: object, what: str) -> int | None:
    if plain_name(value) in _NEVER:
        return None
    if isinstance(value, str) and (whole := _COMMA_DECIMAL.fullmatch(value)):
        value = whole[1]
    return parse_count(value, what, 0, limits.TARGET)


def parse_thresholds(value: object, what: str, fewest: int) -> Thresholds:
    """Whether there is one for each number of dice is known only once they meet some rules."""
    items = value.split("/") if isinstance(value, str) else split_list(value, what)
    blank = any(isinstance(item, str) and not item.strip() for item in items)
    if blank or not fewest <= len(items) <= MOST_DICE:
        example = "350/250/450/1050/3100" + "/never" * (fewest == FEWEST_DICE)
        raise SimfarkleError(
            f"{what} needs a threshold for each number of dice, from one up, as in {example}; "
            f"not {quoted(value)}."
        )
    return tuple(_threshold(item, f"A {what} threshold") for item in items)


def wrong_length(what: str, given: Thresholds, needed: int) -> SimfarkleError:
    return SimfarkleError(
        f"{what} needs {needed} thresholds under these rules, for 1 to {needed} dice; "
        f"{thresholds_text(given)} has {len(given)}."
    )


def thresholds_text(thresholds: Thresholds) -> str:
    return "/".join("never" if points is None else str(points) for points in thresholds)


def read_thresholds(path: PathLike) -> tuple[Thresholds, Thresholds | None]:
    """The `bank_at` column of a CSV, and its `press_from` column if it has one."""
    bank_at: dict[int, int | None] = {}
    press_from: dict[int, int | None] = {}
    rows = read_csv(
        path, "threshold table", _COLUMNS, ("dice", "bank_at"), ("bank_at", "press_from")
    )
    for line, cells in rows:
        where = f"{path}, line {line}"
        filled = [cell for cell in cells.values() if cell]
        if len(bank_at) >= FEWEST_DICE and len(filled) == 1 and not filled[0][0].isdigit():
            continue  # a footnote
        dice = _threshold(cells["dice"], f"{where}: dice")
        if dice is None or not 1 <= dice <= MOST_DICE:
            given = quoted(cells["dice"])
            raise SimfarkleError(f"{where}: dice must be 1 to {MOST_DICE}, not {given}.")
        if dice in bank_at:
            raise SimfarkleError(f"{where}: a second row for {dice} dice. Remove one.")
        bank_at[dice] = _threshold(cells["bank_at"], f"{where}: bank_at")
        if "press_from" in cells:
            press_from[dice] = _threshold(cells["press_from"], f"{where}: press_from")
    order = range(1, max([FEWEST_DICE, *bank_at]) + 1)
    if missing := [str(dice) for dice in order if dice not in bank_at]:
        raise SimfarkleError(
            f"{path} has no row for {', '.join(missing)} dice. It needs one for each number."
        )
    return tuple(map(bank_at.get, order)), tuple(map(press_from.get, order)) if press_from else None


class Policy(GamePolicy):
    """A way to play. Define `bank`; `keep` and `press` have defaults.

    Each answer must depend on the arguments alone, because it is stored in a table.
    """

    _keep_rule = "most"
    _minds_the_finish = False
    """Whether games overrule its built-in methods at the finish; see `turn.playing`."""

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        """One of the options. By default the first: most points, then most dice to roll."""
        if self._keep_rule == "best":
            solution, stage = best_points(turn)
            graph = solution.graph
            values = [
                solution.after[
                    (turn.total + keep.points) // graph.step, graph.phase_after(stage, keep)
                ]
                for keep in options
            ]
            return options[next(n for n, value in enumerate(values) if value >= max(values) - TIE)]
        return options[0] if self._keep_rule == "most" else self._simple_keep(turn, options)

    def bank(self, turn: Turn) -> bool:
        """Whether to bank. Asked only where the rules allow both banking and rolling."""
        raise NotImplementedError("a Farkle policy must define bank(self, turn)")

    def press(self, turn: Turn) -> bool:
        """Whether to take over this total and these dice. By default, when that scores more."""
        return reached(turn, self._press_from(turn.rules, turn.opened, turn._held.pool))

    def _press_from(self, rules: Rules, opened: bool = True, pool: Pool = FAIR) -> Thresholds:
        """By hand, from one die up."""
        return press_by_points(rules, opened, pool)

    def _simple_keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        if self._takes_most(turn, options[0]):
            return options[0]
        return min(options, key=lambda keep: len(keep.dice))

    def _takes_most(self, turn: Turn, most: Keep) -> bool:
        """Under the simple keep rule."""
        return not most.dice_left or self._would_bank(turn, most)

    def _would_bank(self, turn: Turn, keep: Keep) -> bool:
        graph, total = turn_graph(turn.rules, pool=turn._held.pool), turn.total + keep.points
        phase = graph.phases[graph.phase_after(graph.stage(turn.opened, turn.qualified), keep)]
        dice, stage, twin = phase[["dice", "stage", "twin"]].item()
        held = turn._held._replace(hand=twin % len(graph.hands))
        after = unchecked_turn(turn.rules, turn._game, total, dice, stage, turn._reads, held)
        return bool(may_bank(phase, total // graph.step) and self.bank(after))


def reached(turn: Turn, thresholds: Thresholds) -> bool:
    """They are by hand, from one die up."""
    threshold = thresholds[turn._held.hand - 1 if turn._held.pool else turn.dice - 1]
    return threshold is not None and turn.total >= threshold


def reached_at(graph: TurnGraph, levels: int, thresholds: Thresholds) -> Bools:
    """The same by `[level, phase]`."""
    least = np.array([np.inf if points is None else points for points in thresholds])
    by_phase = least[graph.phases["twin"] % len(graph.hands) - 1]
    return np.asarray(np.arange(levels)[:, None] * graph.step >= by_phase)


@functools.lru_cache(maxsize=256)
def by_hand(thresholds: Thresholds, pool: Pool) -> Thresholds:
    """From one for each number of dice."""
    if not pool:
        return thresholds
    full, *others = hands_of(counts_of(pool, 0))
    return tuple(thresholds[sum(hand) - 1] for hand in (*others, full))


@functools.lru_cache(maxsize=64)
def press_by_points(rules: Rules, opened: bool, pool: Pool = FAIR) -> Thresholds:
    solution = solve_thresholds(rules, opened or rules.press_unopened is not True, 0.0, pool)
    return tuple(solution.press_from(solution.graph.stage(opened)))


def best_points(turn: Turn) -> tuple[BestPoints, int]:
    """The solution for this player, and their stage in it. Qualified is as good as opened."""
    opened = turn.opened or turn.qualified
    solution = solve_turn(turn.rules, opened, total=turn.total, pool=turn._held.pool)
    return solution, UNOPENED * bool(solution.graph.edges.unopened)
