"""The model of some rules and a table size, fitted once and then read from the cache."""

import numpy as np

from simfarkle.core.inputs.parsing import Count
from simfarkle.core.run.cache import Arrays
from simfarkle.core.run.options import resolve_workers
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.wins.catching import Catching
from simfarkle.farkle.wins.estimate.model import Model, Network
from simfarkle.farkle.wins.estimate.values import Estimated
from simfarkle.farkle.wins.sizes import check_games_end
from simfarkle.farkle.wins.value_function import ESTIMATE, Accuracy
from simfarkle.farkle.wins.values import solved_table

MODEL_VERSION = 3
EFFORT = 1.0
"""Scales the games and the training. Tests that need no accuracy lower it."""
_ADAPTING_EFFORT = 0.1
_PARTS = {"catching": Catching, "strength": Network, "press": Network}


def estimate(rules: Rules, players: int, workers: Count | None = None, like: int = 0) -> Estimated:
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
    model = Model(mean_turn, sway=arrays["sway"].copy(), **parts)
    return Estimated(rules, players, model, Accuracy(ESTIMATE, *errors))
