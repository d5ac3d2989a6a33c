"""Two perfect players: their chances of winning, and their moves as tables that a kernel can read.

Nothing here needs Numba once the tables are on disk, which keeps advice quick.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Floats, Ints, Record
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.jit.parts import part
from simfarkle.core.run.cache import Arrays, remembered
from simfarkle.farkle.model.decisions import BANK_NOW, KEEP_WHAT, NO
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    NO_OFFER,
    STOP,
    TurnGraph,
    standing_in,
    turn_graph,
)
from simfarkle.farkle.model.pools import FAIR, Pool, dice_argument
from simfarkle.farkle.model.state import States, is_opened
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, TurnValues, backward
from simfarkle.farkle.turn.reach import levels_to_bank, reach
from simfarkle.farkle.value.two.grid import (
    Grid,
    Seat,
    Values,
    make_grid,
    next_number,
    next_seat,
    offer_number,
    room_in,
    scoreless_chance,
    seat_in,
    turn_number,
)
from simfarkle.farkle.value.value_function import TerminalValues, ValueFunction

SOLVER_VERSION = 6


def table_key(rules: Rules, **more: object) -> dict[str, object]:
    keys = {key: value for key, value in rules.to_dict().items() if key != "name"}
    return {"rules": keys, "version": SOLVER_VERSION, **more}


def solved_table(kind: str, rules: Rules, build: Callable[[], Arrays], **more: object) -> Arrays:
    return remembered(kind, table_key(rules, **more), rules.name, build)


def by_place(rules: Rules, pools: tuple[Pool, ...], place: int) -> tuple[tuple[Pool, ...], int]:
    """From the players' dice, the mover's first: those dice by place, and the mover's place.

    Unless turns are equal, either may have place 0, so one table serves whoever is to move.
    """
    if pools and not rules.equal_turns:
        place = int(pools[0] > pools[1])
    return pools[:: -1 if place else 1], place


def best_values(
    rules: Rules, workers: Count | None = None, pools: tuple[Pool, ...] = ()
) -> tuple[Grid, Values]:
    """`pools` are by place, unless all dice are fair."""
    grid, dice = make_grid(rules, pools), dice_argument(pools)

    def build() -> Arrays:
        from simfarkle.farkle.value.two.solver import solve_values

        return solve_values(rules, grid, workers, pools)._asdict()

    return grid, Values(**solved_table("farkle-wins", rules, build, **dice))


class TwoPlayers(ValueFunction):
    """`pools` are in turn order, unless all dice are fair."""

    def __init__(
        self, rules: Rules, workers: Count | None = None, pools: tuple[Pool, ...] = ()
    ) -> None:
        super().__init__(rules, 2)
        self._workers = workers
        self._pools = pools

    def terminal_values(self, states: States, tops: Ints, compiled: bool = True) -> TerminalValues:
        terminal = self._blank(states, tops)
        columns = *states.scores.T, *states.streaks.T, states.last_turns, states.place
        seats = Seat(*(column[:, None] for column in columns))
        levels = np.minimum(np.arange(terminal.bank.shape[1]), terminal.room[:, None])
        grid, values = best_values(self.rules, self._workers)
        endings = _endings(turn_graph(self.rules, opened=True), grid, values, seats, levels)
        terminal.bank[:] = endings.bank
        terminal.scoreless[:] = np.hstack([endings.farkle, endings.stop])
        return terminal

    def wins(self, state: States, own: float | None = None) -> list[float]:
        if own is None:
            grid, values, seat = self._seated(state)
            too_far = seat.last and seat.other - seat.score > grid.deficits
            hopeless = too_far and not self.rules.instant_win
            own = 0.0 if hopeless else float(values.wins[turn_number(grid, seat)])
        return [own, 1 - own]

    def turn(self, state: States, lowest: int = 0, highest: int = 0) -> TurnValues:
        """Only the levels asked for are valued, so a total may be of any size."""
        grid, values, seat = self._seated(state)
        pool = self._pools[0] if self._pools else FAIR
        graph, house = turn_graph(self.rules, is_opened(seat.score), pool), grid.house
        if not self._pools or (house.last_turns and not house.exact):
            beyond = reach(self.rules, pool=pool)
        else:  # these dice may never farkle, but no more points matter past the target
            beyond = grid.tallest // house.step + 1 + (0 if house.exact else levels_to_bank(graph))
        first = lowest // graph.step
        size = max(highest - lowest, 0) // graph.step + 2 * graph.longest + beyond
        return backward(graph, _endings(graph, grid, values, seat, first + np.arange(size)), first)

    def _seated(self, state: States) -> tuple[Grid, Values, Seat]:
        placed, place = by_place(self.rules, self._pools, int(state.place[0]))
        grid, values = best_values(self.rules, self._workers, placed)
        numbers = *state.scores[0], *state.streaks[0], state.last_turns[0], place
        return grid, values, Seat(*map(int, numbers))


def _endings(graph: TurnGraph, grid: Grid, values: Values, seat: Seat, levels: Any) -> Endings:
    """The mover's chance after each ending: one less the other player's."""
    follower, over, may_press = next_seat(grid, seat, BANK, levels)
    unpressed = 1 - values.wins[next_number(grid, follower, over)]
    bank = np.repeat(unpressed[..., None], len(graph.phases), axis=-1)
    offers = may_press * offer_number(grid, follower, levels)
    offered = graph.phases["offer"] != NO_OFFER
    bank[..., offered] -= values.gains[offers][..., graph.phases["offer"][offered]]
    farkle, stop = (scoreless_chance(grid, values.wins, seat, how) for how in (FARKLE, STOP))
    return Endings(bank, farkle, stop, 1.0, room_in(grid, seat))


def fresh_chances(
    rules: Rules, farkles: tuple[int, ...] = (0, 0), place: int = 0, pools: tuple[Pool, ...] = ()
) -> tuple[Ints, Floats]:
    """The scores short of the target, and by `[score, other's score]` the mover's chance."""
    placed, place = by_place(rules, pools, place)
    grid, values = best_values(rules, pools=placed)
    every = np.arange(grid.house.floor, grid.house.target)
    return every * grid.house.unit, values.wins[
        turn_number(grid, Seat(every[:, None], every, farkles[0], farkles[1], 0, place))
    ]


class Moves(NamedTuple):
    """A *row* holds one stage's choices at one level. Millions of those share far fewer rows."""

    grid: Grid
    spans: NDArray[np.int64]
    """`[turn number, stage]`: where its levels start in `rows`, and its top level."""
    rows: NDArray[np.uint32]
    keeps: NDArray[np.uint8]
    """`[row, opened class]`: a place among the class's keeps."""
    banks: Bools
    """`[row, opened phase]`, as is `presses`."""
    presses: Bools


def best_moves(rules: Rules, workers: Count | None = None) -> Moves:
    def build() -> Arrays:
        from simfarkle.farkle.value.two.solver import list_moves

        return list_moves(rules, *best_values(rules, workers))

    return Moves(make_grid(rules), **solved_table("farkle-moves", rules, build))


@part
def level_in_table(grid: Grid, seat: Seat, level: int) -> int:
    """Past the largest deficit in the table, only the points still needed matter."""
    excess = seat.other - seat.score - grid.deficits
    if seat.last and excess > 0:
        level = max(
            level - excess // grid.house.step // grid.period * grid.period, level % grid.period
        )
    return level


@part
def move_row(moves: Moves, seat: Seat, stage: int, level: int) -> int:
    grid, level = moves.grid, level_in_table(moves.grid, seat, level)
    span = moves.spans[turn_number(grid, seat), stage]
    return int(moves.rows[span[0] + standing_in(grid.period, level, span[1])])


def perfect_answer(decision: Record, parameters: Any) -> int:
    moves, edges = parameters[0]
    phase = edges.phases[decision.phase]
    row = move_row(moves, seat_in(decision), phase.stage, decision.level)
    if decision.question != KEEP_WHAT:
        answers = moves.banks if decision.question == BANK_NOW else moves.presses
        return int(answers[row, phase.twin])
    keeps = moves.keeps[row, decision.first_class - phase.stage * edges.stage_classes :]
    for place in range(decision.stop_class - decision.first_class):
        decision.keeps[place] = keeps[place]
    return NO
