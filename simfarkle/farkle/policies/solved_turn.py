"""The moves of a turn that has been solved for the win."""

import functools
from collections.abc import Sequence

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.standing import Standing, parse_standing
from simfarkle.farkle.model.states import state_of
from simfarkle.farkle.policies.view import Turn, phase_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.turn.backward import TurnValues
from simfarkle.farkle.turn.keep_tree import TIE
from simfarkle.farkle.wins.methods import value_function_at

_checked = functools.lru_cache(maxsize=64)(parse_standing)


def standing_of(turn: Turn) -> Standing:
    scores, streaks = (turn.score, *turn.opponents), (turn.farkles, *turn.opponent_farkles)
    return _checked(turn.rules, scores, streaks, turn.seat, False)


class SolvedTurn:
    def __init__(self, turn: Turn, method: str) -> None:
        if len(turn._held.pools) == 1:
            raise SimfarkleError(
                "With weighted dice, play for the win is solved against one rival's dice alone."
            )
        step = turn_graph(turn.rules).step
        self._turn, self._level = turn, turn.total // step
        highest = step << (self._level | 63).bit_length()  # so that a turn is seldom solved twice
        solve = _weighted_turn if turn._held.pools else _fair_turn
        self._values = solve(turn.rules, standing_of(turn), method, highest, turn._held.pools)
        self._graph = self._values.graph
        self._stage = self._graph.stage(turn.score > 0, turn.qualified)

    def keep(self, options: Sequence[Keep]) -> Keep:
        after, graph = self._values.after, self._graph
        values = [
            after[self._level + keep.points // graph.step, graph.phase_after(self._stage, keep)]
            for keep in options
        ]
        return options[next(n for n, value in enumerate(values) if value >= max(values) - TIE)]

    def bank(self) -> bool:
        place = self._level, phase_of(self._turn, self._graph, self._stage)
        return bool(self._values.end[place] > max(self._values.roll[place] - TIE, 0))

    def press(self) -> bool:
        roll, graph = self._values.roll, self._graph
        fresh = roll[0, graph.phase(graph.dice, self._stage)]
        return bool(roll[self._level, phase_of(self._turn, graph, self._stage)] > fresh + TIE)


def _solve(
    rules: Rules, standing: Standing, method: str, highest: int, pools: tuple[Pool, ...]
) -> TurnValues:
    state = state_of(rules, standing)
    return value_function_at(rules, state, highest, method, pools=pools).turn(state, 0, highest)


_fair_turn, _weighted_turn = (functools.lru_cache(maxsize=size)(_solve) for size in (1024, 256))
