"""How far a turn can go. Hot dice make it unbounded, so tables stop where nobody gets."""

import dataclasses
import functools

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.graph import NEVER, turn_graph
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, backward

CUT_OFF = 1e-15
MAX_REACH = 150_000


@functools.lru_cache(maxsize=64)
def reach(rules: Rules, cut_off: float = CUT_OFF) -> int:
    """A number of levels that no policy gains in one turn with a chance above `cut_off`."""
    graph = turn_graph(rules, opened=True)
    # With no limit that depends on the total, the chance of a gain is the same from any level.
    phases, longest = graph.phases.copy(), graph.longest
    unbounded = (phases["roll_from"] < NEVER).all()
    phases["bank_from"], phases["bank_below"], phases["bank_every"] = 0, NEVER, 1
    phases["roll_from"] *= phases["roll_from"] == NEVER
    free = dataclasses.replace(graph, edges=graph.edges._replace(phases=phases))
    # Three of the largest keep in a row are still likelier than the cut-off.
    if longest * (3 if unbounded else 1) < MAX_REACH:
        beyond, block = np.ones((longest, len(phases))), int(min(graph.edges.keep_gain.min(), 64))
        stride = longest // block * block
        for gained in range(0, MAX_REACH, stride):
            values = backward(free, Endings(np.vstack([np.zeros((stride, len(phases))), beyond])))
            chances = values.roll[:stride].max(axis=1)[::-1][block - 1 :: block]
            if chances[-1] < cut_off:
                return gained + block * int(np.argmax(chances < cut_off) + 1) + 1
            if chances[-1] > 1 - 1e-9 and gained:
                raise SimfarkleError(
                    "Under these rules every roll can score hot dice, so a turn need never end. "
                    "Set nothing to 0, or let single dice score."
                )
            beyond = values.after[:longest]
    raise SimfarkleError(
        f"Under these rules a turn can run past {MAX_REACH:,} steps of {graph.step:,} points, "
        "which is too many to tabulate. Use rounder or smaller scores."
    )
