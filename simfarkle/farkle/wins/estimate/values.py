"""The fitted model of some rules and a table size. Once it is on disk, nothing here needs Numba."""

from typing import NamedTuple

import numpy as np

from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.model.game import house_of
from simfarkle.farkle.model.states import States
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.catching import Catching, rough_shares
from simfarkle.farkle.wins.estimate.model import FEATURES, Model, Network, describe, layers
from simfarkle.farkle.wins.sizes import check_games_end
from simfarkle.farkle.wins.values import solved_table

MODEL_VERSION = 3
EFFORT = 1.0
"""Scales the games and the training. Tests that need no accuracy lower it."""
_ADAPTING_EFFORT = 0.1
_PARTS = {"catching": Catching, "strength": Network, "press": Network}


class Estimate(NamedTuple):
    model: Model
    error: float
    """Of a chance, as a root mean square over positions from play."""
    move_error: float
    """Of the gap between two moves: the model's disagreement with itself over one turn."""


def estimate(rules: Rules, players: int, workers: Count | None = None, like: int = 0) -> Estimate:
    """`like` is another size of table, whose model is adapted: much sooner, and a little worse."""

    def build() -> Arrays:
        from simfarkle.farkle.wins.estimate.fitting import fit_model

        check_games_end(rules)
        start = estimate(rules, like, workers).model if like else None
        effort = EFFORT * (_ADAPTING_EFFORT if like else 1)
        model, errors = fit_model(rules, players, resolve_workers(workers), effort, start)
        arrays = {"numbers": np.append(model.mean_turn, errors), "sway": model.sway}
        for part in _PARTS:
            arrays |= {f"{part} {k}": v for k, v in getattr(model, part)._asdict().items()}
        return arrays

    key = {"players": players, "model": MODEL_VERSION, "effort": EFFORT} | (
        {"like": like} if like else {}
    )
    arrays = solved_table("farkle-estimate", rules, build, **key)
    # Copies, since kernels compiled for the arrays of the fitting would not take read-only ones.
    parts = {
        part: kind(*(arrays[f"{part} {field}"].copy() for field in kind._fields))  # type: ignore[attr-defined]
        for part, kind in _PARTS.items()
    }
    mean_turn, *errors = arrays["numbers"].tolist()
    return Estimate(Model(mean_turn, sway=arrays["sway"].copy(), **parts), *errors)


def estimated_wins(rules: Rules, model: Model, state: States, own: float) -> list[float]:
    """Everybody's chance before a fresh turn, given the mover's from solving it."""
    house, scores = house_of(rules, state.scores.shape[1]), state.scores[0]
    if state.last_turns[0]:
        odds = rough_shares(model.catching, state.scores, state.last_turns)[0, 1:]
    else:
        features, spare = np.empty((house.players + 1, FEATURES)), np.empty((2, house.players))
        describe(
            house, model, scores, state.streaks[0], state.place[0], 0, spare, features.reshape(-1)
        )
        strengths = layers(model.strength, features[1:-1].T)[-1][0]
        odds = np.exp(strengths - strengths.max())
    return [own, *((1 - own) * odds / odds.sum()).tolist()]
