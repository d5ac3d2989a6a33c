"""What the Farkle page advises from: the turn graph, and the chances between turns."""

import contextlib
from collections.abc import Sequence

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.judging import point_limits, streak_cost
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.wins.estimate.stored import estimate
from simfarkle.farkle.wins.last_turns import solve_catching
from simfarkle.publish.companion.books import Data
from simfarkle.publish.companion.duel_tables import duel_tables
from simfarkle.publish.companion.packing import listed_values

_HORIZON_CHANCES = (1e-7, 1e-5, 1e-3)
TABLE_SIZES: Sequence[int] = range(2, limits.DICE_PLAYERS + 1)
_USUAL_TABLE = 4
_MOST_CATCHING, _NEXT_TO_NO_CHANCE = 4000, 1e-4
_MOST_WORK = 10_000_000
"""The keeps weighed in one turn, past which a phone would be kept waiting."""


def farkle_tables(rules: Rules, players: int) -> Data:
    """`players` is the table that the site is for. Refuses rules whose turn cannot be solved."""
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
        tables["models"] = _models(rules, players, sizes)
    return tables


def fit_models(rules: Rules, players: int) -> None:
    """Those that `farkle_tables` is sure to need. Half of the cores are left to other work, which
    uses them better than threads that wait for the GIL."""
    sizes = [size for size in TABLE_SIZES if size > 2]
    _models(rules, players, sizes, workers=max(resolve_workers(None) // 2, 1))


def _horizon(rules: Rules) -> int:
    """How many levels ahead a turn is solved: as far as it could get with a small chance."""
    graph = turn_graph(rules)
    for horizon in (reach(rules, chance) for chance in _HORIZON_CHANCES):
        if (horizon + graph.levels(graph.gate)) * len(graph.edges.keep_gain) <= _MOST_WORK:
            return horizon
    raise SimfarkleError("Under these rules a turn has too many totals for a phone to solve.")


def _models(rules: Rules, players: int, sizes: Sequence[int], workers: int | None = None) -> Data:
    """The site's table and the usual one get the model of `advise`; others adapt one of those."""
    models, whole = {}, sorted({_USUAL_TABLE, players} & set(sizes))
    for size in sizes:
        like = 0 if size in whole else min(whole, key=lambda other: abs(other - size))
        estimated = estimate(rules, size, workers, like)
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
