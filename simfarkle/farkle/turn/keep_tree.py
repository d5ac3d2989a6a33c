"""Every roll's keeps as a path in a tree, so that rolls share the work of finding their best."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.farkle.model.graph import TurnGraph

TIE = 1e-12
"""By which two chances may differ and still count as equal."""
_UNREAD = 1  # the slot of nodes that have no children

_Keeps = frozenset[int]
"""Each as its place in `graph.lands`, so keeps that lead to the same position are one."""


class KeepTree(NamedTuple):
    """For whole games: rolls that win at once are left out."""

    start: Ints
    """A phase's nodes run from `start[phase]` up to `start[phase + 1]`."""
    parent: Ints
    slot: Ints
    """In the working space: where the node's parent left its value, and where its own goes."""
    chance: Floats
    """Of the rolls whose paths end here."""
    lands: Ints
    """Where the node's keep leads, as in `graph.lands`."""
    lands_at_top: Ints
    """`[levels below the top, node]`: the same within the levels that stand for all above them."""
    bonus: Floats
    """Too little to matter, but among equal keeps it picks the one with the most points."""
    longest: int


def keep_tree(graph: TurnGraph, only_most: bool = False) -> KeepTree:
    """With `only_most`, of the keeps that lead to one phase only the best scorer is weighed."""
    edges, phases = graph.edges, len(graph.phases)
    start, parents, slots, added, chances = [0], [], [], [], []
    for phase in range(phases):
        offered: defaultdict[_Keeps, float] = defaultdict(float)
        for rolled in graph.classes(phase):
            keeps = graph.lands[edges.keep_start[rolled] : edges.keep_start[rolled + 1]].tolist()
            if only_most:
                keeps = list({lands % phases: lands for lands in sorted(keeps)}.values())
            if keeps and not edges.class_wins[rolled]:
                offered[frozenset(keeps)] += edges.class_chance[rolled]
        links = _link(list(offered))
        # Short paths first, so that a node seldom waits for the one just before it. It also lets
        # paths of every second length reuse the same slots, which then stay in the fastest cache.
        nodes = sorted(links, key=len)
        extended = {node - {links[node]} for node in nodes}
        slot: dict[_Keeps, int] = {frozenset(): 0}
        for length, alike in itertools.groupby(nodes, key=len):
            free = itertools.count(_UNREAD + 1 + length % 2, 2)
            slot |= {node: next(free) if node in extended else _UNREAD for node in alike}
        parents += [slot[node - {links[node]}] for node in nodes]
        slots += [slot[node] for node in nodes]
        added += [links[node] for node in nodes]
        chances += [offered[node] for node in nodes]
        start.append(len(parents))
    lands, below = np.array(added), np.arange(graph.period)[:, None]
    gains = below - (below - lands // phases) % graph.period
    return KeepTree(
        np.array(start),
        np.array(parents),
        np.array(slots),
        np.array(chances),
        lands,
        gains * phases + lands % phases,
        TIE * np.unique(lands, return_inverse=True)[1] / len(lands),
        graph.longest,
    )


def _link(rolls: list[_Keeps]) -> dict[_Keeps, int]:
    """Sets of keeps, each with the one that it adds to an earlier set. Every roll's is there."""
    uses = Counter(keep for roll in rolls for keep in roll)
    links: dict[_Keeps, int] = {}
    for roll in sorted(rolls, key=len):
        node = max((known for known in links if known <= roll), key=len, default=frozenset())
        for keep in sorted(roll - node, key=lambda keep: (-uses[keep], keep)):
            node |= {keep}
            links[node] = keep
    return links
