"""The policies that play for the win: `max-wins` against one rival, and `to-win` at any table."""

import functools
from collections.abc import Sequence

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.policies.base import Named
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.state import Standing, is_opened, parse_standing, state_of
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.view import Turn, phase_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep
from simfarkle.farkle.turn.backward import TurnValues
from simfarkle.farkle.turn.keep_tree import TIE
from simfarkle.farkle.value.methods import (
    AUTO,
    check_weighted,
    parse_method,
    table_method,
    value_function_at,
)
from simfarkle.farkle.value.two.grid import seat_at
from simfarkle.farkle.value.two.values import Moves, best_moves, move_row
from simfarkle.farkle.value.value_function import EXACT

_checked = functools.lru_cache(maxsize=64)(parse_standing)

_recent_moves = functools.lru_cache(maxsize=2)(best_moves)


def standing_of(turn: Turn) -> Standing:
    scores, streaks = (turn.score, *turn.opponents), (turn.farkles, *turn.opponent_farkles)
    return _checked(turn.rules, scores, streaks, turn.seat, False, turn.round)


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
    values = value_function_at(rules, state, highest, method, pools=pools, everybody=False)
    return values.turn(state, 0, highest)


_fair_turn, _weighted_turn = (functools.lru_cache(maxsize=size)(_solve) for size in (1024, 256))


class MaxWins(Named, Policy):
    """The best chance of winning a two-player game. The rules are solved when it first plays."""

    name = "max-wins"

    def keep(self, turn: Turn, options: Sequence[Keep]) -> Keep:
        if turn._held.pools or turn.rules.rounds:
            return SolvedTurn(turn, EXACT).keep(options)
        moves, row, _ = _look_up(turn)
        graph, given = turn_graph(turn.rules, opened=True), tuple(options)
        rolled = graph.class_by_keeps.get(given)
        if rolled is None and moves.grid.house.exact:
            spare = moves.grid.house.points - turn.score - turn.total
            legal = (tuple(each for each in keeps if each.points <= spare) for keeps in graph.keeps)
            rolled = next((number for number, keeps in enumerate(legal) if keeps == given), None)
        if rolled is None:
            raise SimfarkleError("max-wins must be given all of a roll's keeps, in their order.")
        return graph.keeps[rolled][int(moves.keeps[row, rolled])]

    def bank(self, turn: Turn) -> bool:
        if turn._held.pools or turn.rules.rounds:
            return SolvedTurn(turn, EXACT).bank()
        moves, row, phase = _look_up(turn)
        return bool(moves.banks[row, phase])

    def press(self, turn: Turn) -> bool:
        if turn._held.pools or turn.rules.rounds:
            return SolvedTurn(turn, EXACT).press()
        moves, row, phase = _look_up(turn)
        return bool(moves.presses[row, phase])

    def _method_at(self, rules: Rules, players: int) -> str:
        return _table_method(rules, players, EXACT)


def _look_up(turn: Turn) -> tuple[Moves, int, int]:
    if len(turn.opponents) != 1:
        raise SimfarkleError(
            f"max-wins plays against one opponent, not {len(turn.opponents)}. "
            "With more players, use to-win."
        )
    if turn.total < 0:
        raise SimfarkleError(f"A turn total cannot be {turn.total:,}.")
    standing = standing_of(turn)
    moves, graph = _recent_moves(turn.rules), turn_graph(turn.rules)
    stage, level = graph.stage(is_opened(turn.score), turn.qualified), turn.total // graph.step
    return (
        moves,
        move_row(moves, seat_at(moves.grid, *standing[:3]), stage, level),
        graph.phase(turn.dice),
    )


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
        return self._solved(turn).keep(options)

    def bank(self, turn: Turn) -> bool:
        return MaxWins().bank(turn) if self._is_perfect(turn) else self._solved(turn).bank()

    def press(self, turn: Turn) -> bool:
        return MaxWins().press(turn) if self._is_perfect(turn) else self._solved(turn).press()

    def _method_at(self, rules: Rules, players: int) -> str:
        """Not by what is cached, so that a seed plays the same games on every machine."""
        return _table_method(rules, players, self._method)

    def _is_perfect(self, turn: Turn) -> bool:
        if turn._held.pools:
            check_weighted(turn.rules, len(turn.opponents) + 1, self._method)
            return True
        return len(turn.opponents) == 1 and self._method_at(turn.rules, 2) == EXACT

    def _solved(self, turn: Turn) -> SolvedTurn:
        if not turn.opponents or turn.total < 0:
            raise SimfarkleError(
                "to-win needs the opponents' scores, and a turn total of 0 or more."
            )
        return SolvedTurn(turn, self._method_at(turn.rules, len(standing_of(turn).scores)))


_table_method = functools.lru_cache(maxsize=64)(table_method)
