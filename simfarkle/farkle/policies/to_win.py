"""The policy `to-win`: each turn solved against everybody's chances between turns."""

import functools
from collections.abc import Sequence

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.standing import Standing, parse_standing
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.max_wins import MaxWins
from simfarkle.farkle.policies.view import Turn
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.turn.backward import TurnValues
from simfarkle.farkle.turn.keep_tree import TIE
from simfarkle.farkle.wins.methods import AUTO, EXACT, Outlook, parse_method, table_method

_checked = functools.lru_cache(maxsize=64)(parse_standing)


class ToWin(Policy):
    """The strongest play for the win, at any table. For two players it is `max-wins`.

    `method` is "exact", "estimate", or by default exact where solving takes only seconds.
    """

    name = "to-win"
    _method = AUTO

    def __init__(self, *, method: str = AUTO, name: str | None = None) -> None:
        self._method = parse_method(method)
        if self._method != AUTO:
            self._name_by_text(f"to-win,method={self._method}")
        self._call_it(name)

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        if self._is_perfect(turn):
            return MaxWins().keep(turn, options)
        solved, stage, level = self._solved(turn)
        graph = solved.graph
        values = [
            solved.after[level + keep.points // graph.step, graph.phase_after(stage, keep)]
            for keep in options
        ]
        return options[next(n for n, value in enumerate(values) if value >= max(values) - TIE)]

    def bank(self, turn: Turn) -> bool:
        if self._is_perfect(turn):
            return MaxWins().bank(turn)
        solved, stage, level = self._solved(turn)
        place = level, solved.graph.phase(turn.dice, stage)
        return bool(solved.end[place] > max(solved.roll[place] - TIE, 0))

    def press(self, turn: Turn) -> bool:
        if self._is_perfect(turn):
            return MaxWins().press(turn)
        solved, stage, level = self._solved(turn)
        fresh = solved.roll[0, solved.graph.phase(turn.rules.dice, stage)]
        return bool(solved.roll[level, solved.graph.phase(turn.dice, stage)] > fresh + TIE)

    def _method_at(self, rules: Rules, players: int) -> str:
        """Not by what is cached, so that a seed plays the same games on every machine."""
        return _table_method(rules, players, self._method)

    def _is_perfect(self, turn: Turn) -> bool:
        return len(turn.opponents) == 1 and self._method_at(turn.rules, 2) == EXACT

    def _solved(self, turn: Turn) -> tuple[TurnValues, int, int]:
        if not turn.opponents or turn.total < 0:
            raise SimfarkleError(
                "to-win needs the opponents' scores, and a turn total of 0 or more."
            )
        scores, streaks = (turn.score, *turn.opponents), (turn.farkles, *turn.opponent_farkles)
        standing, graph = (
            _checked(turn.rules, scores, streaks, turn.seat, False),
            turn_graph(turn.rules),
        )
        level, method = turn.total // graph.step, self._method_at(turn.rules, len(scores))
        highest = graph.step << (level | 63).bit_length()  # so that a turn is seldom solved twice
        solved = _solve(turn.rules, standing, method, highest)
        return solved, solved.graph.stage(turn.score > 0, turn.qualified), level


_table_method = functools.lru_cache(maxsize=64)(table_method)


@functools.lru_cache(maxsize=1024)
def _solve(rules: Rules, standing: Standing, method: str, highest: int) -> TurnValues:
    return Outlook(rules, standing, method, highest).turn()
