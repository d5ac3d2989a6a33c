"""The numbers on the card for weighted dice: for each hand, when to bank and a *bonus*.

A player takes the keep whose points and bonus add up to most; but the most points, if they would
bank after that keep. A bonus is what rolling that hand adds at a middling turn total.
"""

import functools
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.farkle.model.graph import BANK, STOP, TurnGraph, turn_graph
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.policies.base import reached_at
from simfarkle.farkle.policies.threshold_tables import Thresholds
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.backward import Choices, chosen
from simfarkle.farkle.turn.forward import forward
from simfarkle.farkle.turn.points import solve_thresholds
from simfarkle.farkle.turn.reach import reach

_MIDDLING = (0.15, 0.3, 0.45, 0.65, 0.9)
"""The totals tried, in average turns."""
_MOST_CELLS = 2**23


class LoadoutCard(NamedTuple):
    """Each is by hand, from one die up."""

    bank_at: Thresholds
    bonus: tuple[int, ...]


@functools.lru_cache(maxsize=16)
def loadout_card(rules: Rules, pool: Pool) -> LoadoutCard:
    solved, graph = solve_thresholds(rules, True, 0.0, pool), turn_graph(rules, True, pool)
    bank_at, cards = tuple(solved.bank_at()), []
    for share in _MIDDLING:
        level = min(graph.levels(max(int(share * solved.expected), 1)), solved.levels - 1)
        after = solved.after[level, graph.by_dice()]
        bonus = np.round((after - min(after.min(), level * graph.step)) / graph.step).astype(int)
        cards.append(LoadoutCard(bank_at, tuple((bonus * graph.step).tolist())))
    levels = min(reach(rules, 1e-3, pool), _MOST_CELLS // len(graph.keeps))
    size = levels + graph.longest
    actions = chosen(graph.forced(size), reached_at(graph, size, bank_at))
    actions[levels:] = STOP

    def mean(card: LoadoutCard) -> float:
        return forward(graph, Choices(card_keeps(graph, card, actions), actions), None, None).mean

    return max(cards, key=mean)


def card_keeps(graph: TurnGraph, card: LoadoutCard, actions: Ints) -> Ints:
    """`[level, class]`, as places, for a player with these actions."""
    edges, starts = graph.edges, graph.edges.keep_start[graph.scoring]
    bonus = np.array(card.bonus)[edges.keep_phase % len(graph.hands) - 1]
    best = np.lexsort((-(edges.keep_gain * graph.step + bonus), graph.keep_class))[starts]
    lands, which = np.unique(graph.lands[best], return_inverse=True)
    levels = np.arange(len(actions) - graph.longest)[:, None] * len(graph.phases)
    keeps = np.zeros((len(levels), len(graph.keeps)), np.uint8)
    rolls_on = (actions.take(levels + lands) != BANK).take(which, axis=1)
    keeps[:, graph.scoring] = (best - starts).astype(np.uint8) * rolls_on
    return keeps
