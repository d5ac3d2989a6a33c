"""How far a turn can go. Hot dice make it unbounded, so tables stop where nobody gets."""

import dataclasses
import functools
import math

import numpy as np

from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.model.graph import NEVER, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Endings, backward, weigher

CUT_OFF = 1e-15
MAX_REACH = 150_000
WEIGHTED_CUT_OFF, MAX_WEIGHTED_REACH = 1e-11, 60_000


def reach(rules: Rules, cut_off: float = CUT_OFF, pool: Pool = FAIR) -> int:
    """A number of levels that no policy gains in one turn with a chance above `cut_off`.

    Weighted dice, whose turns are longer, are not followed below `WEIGHTED_CUT_OFF`.
    """
    if not pool:
        return _fair_reach(rules, cut_off)
    rate, one_pass = _thinning(turn_graph(rules, True, pool))
    levels = -math.log(max(cut_off, WEIGHTED_CUT_OFF)) / rate if rate else math.inf
    if levels > MAX_WEIGHTED_REACH:
        raise EndlessTurnError(
            f"These dice farkle so seldom that a turn can run past {MAX_WEIGHTED_REACH:,} steps of "
            f"{turn_graph(rules).step:,} points, which is too many to solve or simulate.\n"
            "For thresholds, advise and loadout, give the points that you need as --cap."
        )
    return int(levels) + one_pass + 1


class EndlessTurnError(SimfarkleError):
    pass


@functools.lru_cache(maxsize=16)
def _thinning(graph: TurnGraph) -> tuple[float, int]:
    """Chernoff's bound: hot dice come n levels after others with a chance below exp(-rate × n),
    if no play gives exp(rate × gain) a mean above one from hot dice to hot dice. Also returns the
    most levels between two sets of hot dice."""
    dice, edges = graph.phases["dice"], graph.edges
    hot, most = dice == graph.dice, np.zeros(graph.dice + 1, int)
    rolled = dice[graph.class_phase[graph.keep_class]]
    gains = np.zeros((graph.dice + 1, graph.dice), int)  # by the dice rolled and the dice left
    np.maximum.at(gains, (rolled, dice[edges.keep_phase] % graph.dice), edges.keep_gain)
    for count in range(1, graph.dice + 1):
        most[count] = (gains[count, :count] + most[:count]).max()
    one_pass, weigh = int(most.max()), weigher(graph)
    if (graph.phases["roll_from"][hot] == NEVER).all():
        return math.inf, one_pass

    def holds(rate: float) -> bool:
        growth, means = np.exp(rate * np.arange(graph.longest + 1))[:, None], np.ones(len(dice))
        for _ in range(graph.dice):
            means = weigh((growth * np.where(hot, 1.0, means)).reshape(-1))
        return bool(means[0] <= 1)

    low, high = 1 / MAX_WEIGHTED_REACH, 40 / one_pass
    if not holds(low):
        return 0.0, one_pass
    while high > 1.05 * low:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low, one_pass


def levels_to_bank(graph: TurnGraph) -> int:
    """How far a turn may have to go on past the gate before it can be banked."""
    return 0 if graph.banks_freely else reach(graph.rules, pool=graph.pool)


@functools.lru_cache(maxsize=64)
def _fair_reach(rules: Rules, cut_off: float) -> int:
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
