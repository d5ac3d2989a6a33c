"""Two perfect players' chances of winning: the solved tables, and any one turn read from them.

Nothing here needs Numba once the tables are on disk, which keeps advice quick.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays, remembered
from simfarkle.farkle.model.game import is_opened
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool, dice_argument
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, TurnValues, backward
from simfarkle.farkle.turn.reach import levels_to_bank, reach
from simfarkle.farkle.wins.grid import (
    Grid,
    Seat,
    Values,
    make_grid,
    next_number,
    next_seat,
    offer_number,
    room_in,
    scoreless_chance,
    seat_at,
    turn_number,
)

SOLVER_VERSION = 4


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
        from simfarkle.farkle.wins.solver import solve_values

        return solve_values(rules, grid, workers, pools)._asdict()

    return grid, Values(**solved_table("farkle-wins", rules, build, **dice))


def win_endings(graph: TurnGraph, grid: Grid, values: Values, seat: Seat, levels: Any) -> Endings:
    """The mover's chance after each ending: one less the other player's."""
    follower, over, may_press = next_seat(grid, seat, BANK, levels)
    unpressed = 1 - values.wins[next_number(grid, follower, over)]
    bank = np.repeat(unpressed[..., None], len(graph.phases), axis=-1)
    offers = may_press * offer_number(grid, follower, levels)
    offered = graph.phases["offer"] != NO_OFFER
    bank[..., offered] -= values.gains[offers][..., graph.phases["offer"][offered]]
    farkle, stop = (scoreless_chance(grid, values.wins, seat, how) for how in (FARKLE, STOP))
    return Endings(bank, farkle, stop, 1.0, room_in(grid, seat))


def best_turn(
    rules: Rules,
    standing: Standing,
    lowest: int = 0,
    highest: int = 0,
    pools: tuple[Pool, ...] = (),
) -> TurnValues:
    """The mover's turn, good from a total of `lowest` to one keep past `highest`.

    `pools` are in turn order, as the standing is.
    """
    placed, place = by_place(rules, pools, standing.place)
    grid, values = best_values(rules, pools=placed)
    graph = turn_graph(rules, is_opened(standing.scores[0]), pools[0] if pools else FAIR)
    seat, first = seat_at(grid, standing.scores, standing.farkles, place), lowest // graph.step
    if not pools or (grid.house.last_turns and not grid.house.exact):
        beyond = reach(rules, pool=graph.pool)
    else:  # these dice may never farkle, but no more points matter past the target
        beyond = (
            grid.tallest // grid.house.step + 1 + levels_to_bank(graph) * (not grid.house.exact)
        )
    size = max(highest - lowest, 0) // graph.step + 2 * graph.longest + beyond
    return backward(graph, win_endings(graph, grid, values, seat, first + np.arange(size)), first)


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
