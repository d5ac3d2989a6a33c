"""What the Farkle page advises from: the turn graph, and the chances between turns.

For two players, fresh turns are all there. What a press adds would take 80 MB, so it is kept at
some *knots*.
"""

import contextlib
import json
from collections.abc import Sequence

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.api.reviews import point_limits, streak_cost
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.state import house_of
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.estimate.values import estimate
from simfarkle.farkle.value.last_turns import solve_catching
from simfarkle.farkle.value.two.grid import (
    Grid,
    Seat,
    Values,
    make_grid,
    offer_number,
    places,
    turn_number,
    usual_turns,
)
from simfarkle.farkle.value.two.values import best_values
from simfarkle.publish.companion.books import Data, listed_values, packed_chances

_MOST_WINS, _MOST_GAINS, _MOST_LAST = 1_200_000, 1_500_000, 300_000
_MOST_LETTERS = 3_300_000
"""Those are counts of numbers, and this of their text, so that the page stays under 5 MB."""
_FINEST_SPACING = 0.06

_HORIZON_CHANCES = (1e-7, 1e-5, 1e-3)
TABLE_SIZES: Sequence[int] = range(2, limits.DICE_PLAYERS + 1)
_MOST_CATCHING, _NEXT_TO_NO_CHANCE = 4000, 1e-4
_MOST_WORK = 10_000_000
"""The keeps weighed in one turn, past which a phone would be kept waiting."""


def duel_tables(rules: Rules) -> Data | None:
    """None for rules that are too large."""
    try:
        grid = make_grid(rules)
        if usual_turns(grid) > _MOST_WINS:
            return None
        _, values = best_values(rules)
    except SimfarkleError:
        return None
    levels = _last_levels(grid)
    if len(levels) * 2 * grid.size * values.gains.shape[1] > _MOST_LAST:
        return None
    tables = {
        "wins": packed_chances(values.wins[: usual_turns(grid)]),
        **_press_gains(grid, values),
        "last_levels": levels.tolist(),
        "period": grid.period,
        "last_turns": packed_chances(_last_turns(grid, values, levels)),
    }
    return tables if len(json.dumps(tables)) <= _MOST_LETTERS else None


def _press_gains(grid: Grid, values: Values) -> Data:
    house, spacing = grid.house, _FINEST_SPACING
    highest = (grid.size - 1) // house.step // grid.period
    cases = places(grid) * grid.streaks * values.gains.shape[1]
    while True:
        opened = _knots(house.target - 1, spacing, ends=2)
        scores = np.unique([*opened, *-_knots(-house.floor, 3 * spacing, ends=1)])
        levels = _knots(highest, spacing, ends=1) * grid.period
        if cases * len(scores) ** 2 * len(levels) <= _MOST_GAINS:
            break
        spacing *= 1.1
    place, streak, own, other, level = np.ix_(
        np.arange(places(grid)), np.arange(grid.streaks), scores, scores, levels
    )
    # A bank leaves its banker no lower than itself, so knots below that borrow from the least.
    other = np.maximum(other, level * house.step + house.floor)
    offers = offer_number(grid, Seat(own, other, streak, 0, 0, place), level) * (level > 0)
    gains = packed_chances(np.moveaxis(values.gains[offers], -1, 2))
    return {"scores": scores.tolist(), "levels": levels.tolist(), "gains": gains}


def _knots(last: int, spacing: float, ends: int) -> Ints:
    """From 0 to `last`, closest near 0, and with two `ends` near `last` too."""
    knots = [0]
    while knots[-1] < last:
        near = min(2 * knots[-1], last - knots[-1]) if ends == 2 else knots[-1]
        knots.append(min(knots[-1] + max(int(spacing * near), 1), last))
    return np.array(knots)


def _last_levels(grid: Grid) -> Ints:
    """Past the gate, only the banker's old lead matters to a press on the last turn. So the highest
    levels, where a fresh start is worth least, stand for all of those."""
    step, beyond = grid.house.step, grid.tallest // grid.house.step + 1
    high = np.arange(max(beyond - grid.period, 0), beyond)
    levels = np.append(np.arange(min(-(-grid.gate // step), high[0])), high)
    return levels[: len(levels) * grid.house.last_turns]


def _last_turns(grid: Grid, values: Values, levels: Ints) -> Floats:
    """`[opened, level, offer, the banker's old lead + size]`: the better of pressing and not."""
    score, level, lead = np.ix_(np.arange(2), levels, np.arange(-grid.size, grid.size))
    other = score + lead + level * grid.house.step
    may_press = (other > score) & (level > 0) & (score + grid.house.press_unopened > 0)
    seat = Seat(score, np.maximum(other, score + 1), last=1)
    gains = values.gains[offer_number(grid, seat, level) * may_press]
    chances: Floats = values.wins[turn_number(grid, seat)][..., None] + gains
    return np.moveaxis(chances, -1, 2)


def farkle_tables(rules: Rules) -> Data:
    """Refuses rules whose turn cannot be solved."""
    graph, horizon = turn_graph(rules), _horizon(rules)
    edges = graph.edges
    tables: Data = {
        "graph": {
            **{key: graph.phases[key].tolist() for key in ("first_class", "stop_class")},
            **{key: getattr(edges, key).tolist() for key in ("class_chance", "class_wins")},
            **{
                key: getattr(edges, key).tolist()
                for key in ("keep_start", "keep_gain", "keep_phase")
            },
            "gate": graph.levels(graph.gate),
            "horizon": horizon,
        },
        "streak_costs": [streak_cost(rules, n) for n in range(max(house_of(rules, 2).streak, 1))],
        "limits": point_limits(rules),
        "duel": duel_tables(rules),
        "models": {},
        "catching": _catching(rules),
    }
    with contextlib.suppress(SimfarkleError):
        sizes = [size for size in TABLE_SIZES if size > 2 or not tables["duel"]]
        tables["models"] = _models(rules, sizes)
    return tables


def _horizon(rules: Rules) -> int:
    """How many levels ahead a turn is solved: as far as it could get with a small chance."""
    graph = turn_graph(rules)
    for horizon in (reach(rules, chance) for chance in _HORIZON_CHANCES):
        if (horizon + graph.levels(graph.gate)) * len(graph.edges.keep_gain) <= _MOST_WORK:
            return horizon
    raise SimfarkleError("Under these rules a turn has too many totals for a phone to solve.")


def _models(rules: Rules, sizes: Sequence[int]) -> Data:
    models = {}
    for size in () if rules.rounds else sizes:  # the page's model knows only of a target
        estimated = estimate(rules, size)
        model, (_, error, move_error, _) = estimated.model, estimated.accuracy
        networks = {"strength": model.strength, "press": model.press}
        models[str(size)] = {
            **{
                name: {k: listed_values(v) for k, v in net._asdict().items()}
                for name, net in networks.items()
            },
            "mean_turn": model.mean_turn,
            "sway": listed_values(model.sway),
            "error": error,
            "move_error": move_error,
        }
    return models


def _catching(rules: Rules) -> Data:
    fresh, pressing = solve_catching(rules)
    # Larger deficits count as the largest, where next to no chance is left.
    if fresh.shape[1] > _MOST_CATCHING:
        hopeless = np.flatnonzero(fresh.max(axis=0) < fresh.min() + _NEXT_TO_NO_CHANCE)[0]
        fresh, pressing = fresh[:, : hopeless + 1], pressing[: hopeless + 1]
    return {"fresh": listed_values(fresh), "pressing": listed_values(pressing)}
