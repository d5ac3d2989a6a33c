"""What can be solved for wins, known before any solver is loaded."""

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, backward
from simfarkle.farkle.turn.reach import levels_to_bank, reach

LAST_TURNS_CUT_OFF = 1e-7
LEAST_OPENING_CHANCE = 1e-5
_MOST_CELLS = 20_000_000


def last_turns_fit(rules: Rules, state: States, total: int) -> bool:
    graph, house = turn_graph(rules), house_of(rules, 2)
    beyond = reach(rules, LAST_TURNS_CUT_OFF) + total + graph.levels(graph.gate)
    scores, left = state.scores[0], state.last_turns[0]
    levels = beyond + (scores.max() - scores[:left].min()) // house.step
    bests = beyond * house.step if left > 1 and not house.exact else 16
    return bool(left and bests * levels * graph.edges.stage_phases <= _MOST_CELLS)


def check_games_end(rules: Rules, pool: Pool = FAIR) -> None:
    graph = turn_graph(rules, pool=pool)
    beyond = levels_to_bank(graph) + 1 if pool else reach(rules, LEAST_OPENING_CHANCE / 10)
    levels = graph.levels(graph.gate) + graph.longest + beyond
    if (
        rules.exact_target
        and 1 not in graph.edges.keep_gain[graph.class_phase[graph.keep_class] == 0]
    ):
        raise SimfarkleError(
            f"exact_target would strand a player who is {graph.step:,} short, since no first roll "
            "of these dice scores just that. Use other dice, or leave the key out."
        )
    opens = backward(graph, Endings(np.ones((levels, len(graph.phases))), 0, 0, 1.0))
    if opens.roll[0, graph.edges.unopened] < LEAST_OPENING_CHANCE and not rules.exact_target:
        raise SimfarkleError(
            f"Under these rules fewer than one turn in {1 / LEAST_OPENING_CHANCE:,.0f} can make a "
            "first bank, so a game would hardly ever end. Lower opening or min_bank."
        )
