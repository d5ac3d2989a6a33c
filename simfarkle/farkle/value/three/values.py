"""The solved three-player game: its tables, and any turn's endings read from them."""

import functools
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays, Slot
from simfarkle.core.run.jobs import resolve_workers
from simfarkle.farkle.model.state import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.value.three.numbering import (
    Chances,
    make_cube,
    trio_of,
    turn_number,
    value_turn,
    work,
)
from simfarkle.farkle.value.two.values import solved_table, table_key
from simfarkle.farkle.value.value_function import (
    Accuracy,
    Catching,
    TerminalValues,
    ValueFunction,
    check_games_end,
)

_KIND = "farkle-three"
_NOTICEABLE = 1e-6
QUICK_WORK = 2e8
"""About twenty seconds on one core."""


class ThreePlayers(ValueFunction):
    def __init__(self, rules: Rules, workers: Count | None = None) -> None:
        super().__init__(rules, 3)
        self.cube = make_cube(rules)
        draft = Slot(f"{_KIND}-draft", table_key(rules), rules.name)

        def build() -> Arrays:
            from simfarkle.farkle.value.three.solver import solve_chances

            check_games_end(rules)
            arrays = solve_chances(rules, self.cube, resolve_workers(workers), draft)
            draft.discard()
            return arrays

        arrays = solved_table(_KIND, rules, build)
        self.chances = Chances(arrays["wins"], arrays["gains"])
        (unsettled,) = arrays["unsettled"].tolist()
        self.accuracy = Accuracy(unsettled=unsettled if unsettled >= _NOTICEABLE else 0.0)

    def __reduce__(self) -> tuple[Any, ...]:
        """Tables do not travel: another machine makes its own."""
        return ThreePlayers, (self.rules,)

    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        """Only the compiled way values last turns, for play. Advice solves them exactly."""
        cube, edges, terminal = self.cube, self.graph.edges, self._blank(states, tops)
        spare = np.empty(edges.stage_phases)
        if compiled:
            from simfarkle.farkle.value.three.solver import value_turns

            value_turns(cube, edges, self.chances, self._catching, states, terminal, spare)
            return terminal
        for game in range(len(tops)):
            value_turn(cube, edges, self.chances, trio_of(states, game), terminal, game, spare)
        return terminal

    def wins(self, state: States, own: float | None = None) -> list[float]:
        """Short of a final round."""
        mover, previous = self.chances.wins[turn_number(self.cube, trio_of(state, 0))].tolist()
        return [mover, max(1 - mover - previous, 0.0), previous]

    @functools.cached_property
    def _catching(self) -> Catching:
        from simfarkle.farkle.value.last_turns import solve_catching

        return solve_catching(self.rules)


def is_quick(rules: Rules) -> bool:
    try:
        return work(rules, make_cube(rules)) <= QUICK_WORK
    except SimfarkleError:
        return False


def is_solved(rules: Rules) -> bool:
    return Slot(_KIND, table_key(rules)).is_filled()
