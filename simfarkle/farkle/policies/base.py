"""The base class of policies, with the keep rules and the press rules that they share."""

import functools
from collections.abc import Sequence

import numpy as np

from simfarkle.core.arrays import Bools
from simfarkle.core.policies.base import GamePolicy
from simfarkle.farkle.model.graph import UNOPENED, TurnGraph, may_bank, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool, counts_of, hands_of
from simfarkle.farkle.policies.threshold_tables import Thresholds
from simfarkle.farkle.policies.view import Turn, unchecked_turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.turn.points import TIE, BestPoints, solve_thresholds, solve_turn

KEEP_RULES = ("most", "best", "simple")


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
    solution = solve_thresholds(rules, opened or not rules.press_unopened, 0.0, pool)
    return tuple(solution.press_from(solution.graph.stage(opened)))


def best_points(turn: Turn) -> tuple[BestPoints, int]:
    """The solution for this player, and their stage in it. Qualified is as good as opened."""
    opened = turn.opened or turn.qualified
    solution = solve_turn(turn.rules, opened, total=turn.total, pool=turn._held.pool)
    return solution, UNOPENED * bool(solution.graph.edges.unopened)
