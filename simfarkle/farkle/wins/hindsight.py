"""Every turn of a game that has been played, solved together, with everybody's chances before it.

The methods are those of `Outlook`, so a review agrees with advice. Turns go `LANES` at a time.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.game import house_of, is_opened
from simfarkle.farkle.model.graph import ROLL, STOP, TurnGraph, standing_in, turn_graph
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward_simd import LANES, new_batch
from simfarkle.farkle.turn.keep_tree import keep_tree
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.wins.estimate.values import Estimate, estimate, estimated_wins
from simfarkle.farkle.wins.grid import Seat
from simfarkle.farkle.wins.horizon import FARKLED, STOPPED, Appraiser, Laid, new_laid, tops_of
from simfarkle.farkle.wins.methods import ESTIMATE, EXACT, Doubt, solves_final_round, table_method
from simfarkle.farkle.wins.planning import TOP, Plan, solve_group
from simfarkle.farkle.wins.three.values import three_players
from simfarkle.farkle.wins.values import best_values, win_endings

_SIGHT_CHANCE = 1e-9


class SolvedTurn(NamedTuple):
    graph: TurnGraph
    roll: Floats
    """`[level, phase]`"""
    bank: Floats
    """`[level, opened phase]`"""
    farkle: float
    stop: float
    doubt: Doubt
    wins: list[float]
    """Everybody's chance, from the mover on, were there nothing to press."""

    def edge(self, action: int, level: int, phase: int) -> float:
        if action == ROLL:
            return float(
                self.roll[standing_in(self.graph.period, level, len(self.roll) - 1), phase]
            )
        twin = phase % self.graph.edges.stage_phases
        return (
            self.stop if action == STOP else float(self.bank[min(level, len(self.bank) - 1), twin])
        )


class _ExactForTwo:
    def __init__(self, rules: Rules, workers: int) -> None:
        self._graph = turn_graph(rules, opened=True)
        self._grid, self._values = best_values(rules, workers)

    def lay(self, states: States, laid: Laid) -> None:
        columns = np.column_stack([states.scores, states.streaks, states.last_turns, states.place])
        seat, levels = Seat(*columns.T[..., None]), np.arange(laid.bank.shape[1])
        endings = win_endings(self._graph, self._grid, self._values, seat, levels)
        laid.bank[:], laid.scoreless[:] = endings.bank, np.hstack([endings.farkle, endings.stop])


class Hindsight:
    def __init__(self, rules: Rules, players: int, method: str, workers: int) -> None:
        self._rules, self._players, self._asked, self._workers = rules, players, method, workers
        self._graph, self._house = turn_graph(rules), house_of(rules, players)
        self._method = table_method(rules, players, method, using_cache=True)
        self._tree, self._sight = keep_tree(self._graph), reach(rules, _SIGHT_CHANCE)
        self._appraiser = functools.cache(self._new_appraiser)

    @functools.cached_property
    def _estimate(self) -> Estimate:
        return estimate(self._rules, self._players, self._workers)

    def _new_appraiser(self, method: str) -> tuple[Appraiser, Doubt]:
        rules = self._rules
        if self._players == 2 and method == EXACT:
            return _ExactForTwo(rules, self._workers), Doubt()
        from simfarkle.farkle.wins.appraisers import Estimated, ExactForThree

        if method == EXACT:
            unsettled = three_players(rules, self._workers).unsettled
            return ExactForThree(rules), Doubt(unsettled=unsettled)
        model, *errors = self._estimate
        return Estimated(rules, self._players, model), Doubt(ESTIMATE, *errors)

    def turns(self, states: States, highest: Ints) -> Iterator[SolvedTurn]:
        """In the order played. `highest` is the level that each reached, or was offered."""
        by_tables = self._players == 2 and self._method == EXACT
        usual = int(np.count_nonzero(states.last_turns * (not by_tables) == 0))
        reached = states._replace(offer_level=highest + self._graph.longest)
        for first in range(0, usual, LANES):
            yield from self._appraised(
                reached.take(np.s_[first : min(first + LANES, usual)]), self._method
            )
        for turn in range(usual, len(highest)):
            state, level = reached.take([turn]), int(highest[turn])
            if not solves_final_round(self._rules, state, level, self._asked):
                yield from self._appraised(state, ESTIMATE)
                continue
            from simfarkle.farkle.wins.last_turns import FinalRound

            final = FinalRound(self._rules, state, level, everybody=True)
            yield next(self._solved(state, final.laid(), Doubt()))._replace(wins=final.wins())

    def _appraised(self, states: States, method: str) -> Iterator[SolvedTurn]:
        rules, graph, house = self._rules, self._graph, self._house
        tops, (appraiser, doubt) = (
            tops_of(graph, house, states, self._sight),
            self._appraiser(method),
        )
        if 4 * 8 * LANES * len(graph.phases) * int(tops.max()) > limits.TABLE_BYTES:
            raise SimfarkleError(
                "These scores are too many steps apart to solve for the win. Use --by points."
            )
        laid = new_laid(graph, house, states, tops)
        appraiser.lay(states, laid)
        for game, turn in enumerate(self._solved(states, laid, doubt)):
            stage = graph.stage(is_opened(states.scores[game, 0]))
            own = turn.edge(ROLL, 0, graph.phase(graph.dice, stage))
            if self._players == 2:
                wins = [own, 1 - own]
            elif method == EXACT:
                wins = three_players(rules).wins(states.take([game]))
            else:
                wins = estimated_wins(rules, self._estimate.model, states.take([game]), own)
            yield turn._replace(wins=wins)

    def _solved(self, states: States, laid: Laid, doubt: Doubt) -> Iterator[SolvedTurn]:
        graph, levels = self._graph, int(laid.tops.max()) + 1
        plan = Plan(self._tree, new_batch(graph.edges, self._tree, levels), np.zeros(2, np.int64))
        solve_group(graph.edges, plan, states, laid, 0)
        rolls = plan.batch.roll.reshape(-1, len(graph.phases), LANES)[: plan.at[TOP] + 1]
        for game, top in enumerate(laid.tops):
            farkle, stop = laid.scoreless[game, [FARKLED, STOPPED]].tolist()
            yield SolvedTurn(
                graph, rolls[..., game], laid.bank[game, : top + 1], farkle, stop, doubt, []
            )
