"""The compiled appraisers that play at a table: by the estimate, and by the exact solution."""

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.compiled.jit import kernel
from simfarkle.farkle.model.game import House, house_of
from simfarkle.farkle.model.graph import Edges, turn_graph
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.catching import Catching, lay_last_turn
from simfarkle.farkle.wins.estimate.kernels import Compiled
from simfarkle.farkle.wins.estimate.model import Model
from simfarkle.farkle.wins.estimate.self_play import states_from_play
from simfarkle.farkle.wins.estimate.values import estimate
from simfarkle.farkle.wins.horizon import Laid
from simfarkle.farkle.wins.last_turns import solve_catching
from simfarkle.farkle.wins.three.numbering import Chances, Cube
from simfarkle.farkle.wins.three.values import lay_turn, three_players, trio_of


class Estimated(Compiled):
    def __init__(self, rules: Rules, players: int, model: Model | None = None) -> None:
        model = model or estimate(rules, players).model
        super().__init__(house_of(rules, players), turn_graph(rules).edges, model)


class ExactForThree:
    def __init__(self, rules: Rules) -> None:
        self._solution, self._catching = three_players(rules), solve_catching(rules)

    def lay(self, states: States, laid: Laid) -> None:
        solution, spare = self._solution, np.empty(laid.bank.shape[2])
        cube, edges, chances = solution.cube, solution.edges, solution.chances
        _lay_exactly(cube.house, cube, edges, chances, self._catching, states, laid, spare)


@kernel(_nrt=False)
def _lay_exactly(
    house: House,
    cube: Cube,
    edges: Edges,
    chances: Chances,
    catching: Catching,
    states: States,
    laid: Laid,
    spare: Floats,
) -> None:
    """A real game's lead can pass those in the table, so last turns go by `catching`."""
    for game in range(len(laid.tops)):
        if states.last_turns[game]:
            lay_last_turn(house, edges, catching, states, game, laid)
        else:
            lay_turn(cube, edges, chances, trio_of(states, game), laid, game, spare)


def sample_states(rules: Rules, players: int, count: int) -> States:
    """Positions from games in which everybody plays to win."""
    return states_from_play(rules, players, estimate(rules, players).model, count)
