"""Which method answers a question about winning, and the mover's turn solved by it."""

from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.parsing import Count, parse_choice
from simfarkle.farkle.model.game import house_of, is_opened
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.model.states import States, state_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import TurnValues, backward
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.wins.estimate.endings import lay_plainly
from simfarkle.farkle.wins.estimate.values import estimate, estimated_wins
from simfarkle.farkle.wins.grid import make_grid, seat_at, turn_number
from simfarkle.farkle.wins.horizon import Laid, new_laid, tops_of
from simfarkle.farkle.wins.sizes import last_turns_fit
from simfarkle.farkle.wins.three.numbering import make_cube
from simfarkle.farkle.wins.three.values import is_quick, is_solved, lay_turn, three_players, trio_of
from simfarkle.farkle.wins.values import best_turn, best_values, by_place

AUTO, EXACT, ESTIMATE = METHODS = "auto", "exact", "estimate"
_SIGHT_CHANCE = 1e-6


def parse_method(method: object) -> str:
    return parse_choice(method, "method", METHODS)


def table_method(rules: Rules, players: int, method: str, using_cache: bool = False) -> str:
    """For whole games. An exact one that cannot be had is refused."""
    if method == AUTO:
        solved = players == 3 and (is_quick(rules) or (using_cache and is_solved(rules)))
        method = EXACT if players == 2 or solved else ESTIMATE
    if method == EXACT and players > 3:
        raise SimfarkleError(
            f"Only two or three players can be solved exactly, not {players}, until the final "
            "round. Use the estimate (--method estimate)."
        )
    if method == EXACT:
        (make_grid if players == 2 else make_cube)(rules)
    return method


def check_weighted(players: int, method: str) -> None:
    """Nothing but the exact solution for two knows of weighted dice."""
    if players > 2:
        raise SimfarkleError(
            f"With weighted dice, only two players can be solved for the win, not {players}.\n"
            "Give two scores; or simulate, with tournament or advise --against max-points."
        )
    if method == ESTIMATE:
        raise SimfarkleError("The estimate knows only fair dice. With a loadout, use method exact.")


def solves_final_round(rules: Rules, state: States, level: int, method: str) -> bool:
    """Exactly, which is refused if it was asked for and cannot be had."""
    fits = last_turns_fit(rules, state, level)
    if not fits and method == EXACT:
        raise SimfarkleError(
            "These scores are too many steps apart to solve the final round exactly. "
            "Use the estimate (--method estimate)."
        )
    return fits


class Doubt(NamedTuple):
    """How far an answer may be off."""

    method: str = EXACT
    error: float = 0.0
    move_error: float = 0.0
    unsettled: float = 0.0


class Outlook:
    """A game between turns, and the mover's turn in it, for totals up to `highest`."""

    def __init__(
        self,
        rules: Rules,
        standing: Standing,
        method: str,
        highest: int = 0,
        workers: Count | None = None,
        pools: tuple[Pool, ...] = (),
    ) -> None:
        """`pools` are in turn order, unless all dice are fair."""
        if pools:
            check_weighted(len(standing.scores), method)
        self._pools, (self._placed, self._place) = pools, by_place(rules, pools, standing.place)
        self._rules, self._standing, self._highest = rules, standing, highest
        self._graph, self._players = turn_graph(rules), len(standing.scores)
        self._house = house_of(rules, self._players)
        self._state, self._laid = state_of(self._house, standing), list[Laid]()
        final = self._state.last_turns[0] > 0 and (self._players > 2 or method == ESTIMATE)
        level = highest // self._graph.step
        self._final = final and solves_final_round(rules, self._state, level, method)
        self.doubt = Doubt()
        if self._final:
            return
        if pools:
            best_values(rules, workers, self._placed)
        elif final or table_method(rules, self._players, method, using_cache=True) == ESTIMATE:
            self.doubt = Doubt(ESTIMATE, *estimate(rules, self._players, workers)[1:])
        elif self._players == 3:
            self.doubt = Doubt(unsettled=three_players(rules, workers).unsettled)
        else:
            best_values(rules, workers)

    def turn(self, lowest: int = 0, highest: int | None = None) -> TurnValues:
        """Good from a total of `lowest` to one keep past `highest`."""
        rules, highest = self._rules, self._highest if highest is None else highest
        if self._players == 2 and self.doubt.method == EXACT and not self._final:
            return best_turn(rules, self._standing, lowest, highest, self._pools)
        if not self._laid:
            self._laid.append(self._lay())
        graph, first = (
            turn_graph(rules, is_opened(self._standing.scores[0])),
            lowest // self._graph.step,
        )
        levels = np.arange(
            first, max(highest, lowest) // graph.step + 2 * graph.longest + reach(rules)
        )
        return backward(graph, self._laid[0].endings(graph, 0, levels), first)

    def wins(self) -> list[float]:
        """Everybody's chance before a fresh turn, in turn order."""
        rules, state = self._rules, self._state
        if self._final:
            from simfarkle.farkle.wins.last_turns import FinalRound

            return FinalRound(rules, state, 0, everybody=True).wins()
        if self.doubt.method == ESTIMATE:
            turn, model = self.turn(0, 0), estimate(rules, self._players).model
            return estimated_wins(
                rules, model, state, float(turn.roll[0, turn.graph.edges.unopened])
            )
        if self._players == 3:
            return three_players(rules).wins(state)
        grid, values = best_values(rules, pools=self._placed)
        seat = seat_at(grid, self._standing.scores, self._standing.farkles, self._place)
        hopeless = seat.last and seat.other - seat.score > grid.deficits and not rules.instant_win
        win = float(values.wins[turn_number(grid, seat)]) * (not hopeless)
        return [win, 1 - win]

    def _lay(self) -> Laid:
        rules, graph, house, level = (
            self._rules,
            self._graph,
            self._house,
            self._highest // self._graph.step,
        )
        if self._final:
            from simfarkle.farkle.wins.last_turns import FinalRound

            return FinalRound(rules, self._state, level).laid()
        state: States = self._state._replace(offer_level=np.array([level + graph.longest]))
        laid = new_laid(
            graph, house, state, tops_of(graph, house, state, reach(rules, _SIGHT_CHANCE))
        )
        if self.doubt.method == ESTIMATE:
            lay_plainly(house, graph.edges, estimate(rules, house.players).model, state, laid)
        else:
            solution, spare = three_players(rules), np.empty(graph.edges.stage_phases)
            lay_turn(
                solution.cube, graph.edges, solution.chances, trio_of(state, 0), laid, 0, spare
            )
        return laid
