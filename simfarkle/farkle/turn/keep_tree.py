"""Every roll's keeps as a path in a tree, so that rolls share the work of finding their best."""

import functools
import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.farkle.model.graph import TurnGraph
from simfarkle.farkle.turn.backward import Merged, merged_classes

TIE = 1e-12
"""By which two chances may differ and still count as equal."""
_UNREAD = 1  # the slot of nodes that have no children
_BUNDLE = 128  # paths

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
    spares_rolls: int = 0
    """For a game in which more points never hurt: where a bank beats rolling on from the level
    above, it beats rolling on from its own. That roll's value is then left as this bound."""


@functools.lru_cache(maxsize=4)
def keep_tree(graph: TurnGraph, only_most: bool = False, only_hot: bool = False) -> KeepTree:
    """With `only_most`, of the keeps that lead to one phase only the best scorer is weighed. With
    `only_hot`, a roll whose best scorer brings hot dice offers no other keep."""
    if graph.pool:
        return weighted_tree(graph, only_most, only_hot)[0]
    edges, phases, weighed = graph.edges, len(graph.phases), _weighed(graph, only_most, only_hot)
    start, parents, slots, added, chances = [0], [], [], [], []
    for phase in range(phases):
        offered: defaultdict[_Keeps, float] = defaultdict(float)
        for rolled in graph.classes(phase):
            own = slice(edges.keep_start[rolled], edges.keep_start[rolled + 1])
            if keeps := graph.lands[own][weighed[own]].tolist():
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
    return _tree(graph, *map(np.array, (start, parents, slots, chances, added)))


def _weighed(graph: TurnGraph, only_most: bool, only_hot: bool) -> Bools:
    """By keep. A class's keeps come in order of falling points."""
    edges, keep_class = graph.edges, graph.keep_class
    weighed: Bools = ~edges.class_wins[keep_class]
    if only_most:
        best = np.unique(keep_class * len(graph.phases) + edges.keep_phase, return_index=True)[1]
        weighed &= np.bincount(best, minlength=len(weighed)) > 0
    if only_hot:
        first = edges.keep_start[keep_class]
        hot = graph.phases["twin"][edges.keep_phase[first]] == 0
        weighed &= ~hot | (first == np.arange(len(first)))
    return weighed


def weighted_tree(
    graph: TurnGraph, only_most: bool, only_hot: bool = False
) -> tuple[KeepTree, Ints]:
    """And by class, the node at which its path ends, or -1.

    There are too many classes to link one by one, so neighbours in order share their beginnings.
    """
    paths, merged = _paths(graph, _weighed(graph, only_most, only_hot))
    order = np.lexsort(paths.T[::-1])
    paths, phase = paths[order, 1:], paths[order, 0]
    bundle = np.cumsum((np.diff(phase, prepend=-1) > 0) | (np.arange(len(phase)) % _BUNDLE == 0))
    parted = (np.diff(paths, axis=0, prepend=0) != 0) | (np.diff(bundle, prepend=0) > 0)[:, None]
    new = np.logical_or.accumulate(parted, axis=1) & (paths > 0)
    path, depth = np.nonzero(new)
    node = np.zeros(paths.shape, np.int64)
    node[new] = np.arange(len(path))
    node = np.maximum.accumulate(node)
    parent, ends = node[path, depth - 1], node[np.arange(len(paths)), (paths > 0).sum(axis=1) - 1]

    # Within a bundle, as in a phase of fair dice: short paths first, and slots used in turn.
    layer = bundle[path] * paths.shape[1] + depth
    walk = np.argsort(layer, kind="stable")
    extended = np.bincount(parent[depth > 0], minlength=len(path))[walk] > 0
    before: Ints = np.cumsum(extended) - extended
    place, rank = np.argsort(walk), before - before[np.searchsorted(layer[walk], layer[walk])]
    slots = np.where(extended, _UNREAD + 1 + depth[walk] % 2 + 2 * rank, _UNREAD)
    parents = (slots[place[parent]] * (depth > 0))[walk]
    ends = place[ends][np.argsort(order)]
    start = np.searchsorted(phase[path[walk]], np.arange(len(graph.phases) + 1))
    chances = np.asarray(np.bincount(ends, merged.chance, len(path)), float)
    lands = _in_order(graph)
    tree = _tree(graph, start, parents, slots, chances, lands[paths[path, depth][walk] - 1])
    return tree, np.append(ends, -1)[merged.of_class]


def _in_order(graph: TurnGraph) -> Ints:
    """Where keeps lead. Those that leave the first kind of dice alone come first, and so on, so
    that the keeps of a roll begin with those of the same roll less one scoring die."""
    lands = np.unique(graph.lands)
    hands = np.array(graph.hands)[lands % len(graph.phases) % len(graph.hands)]
    hands *= hands.sum(axis=1, keepdims=True) < graph.dice
    return lands[np.lexsort([lands, *-hands.T[::-1]])]


def _paths(graph: TurnGraph, kept: Bools) -> tuple[Ints, Merged]:
    """A row for each merged class: its phase, then its keeps' places in order from 1, then 0s."""
    lands, places = _in_order(graph), np.zeros(graph.lands.max() + 1, np.int32)
    places[lands], ended = np.arange(len(lands)), len(lands)
    merged, rows = merged_classes(graph, kept, places[graph.lands]), []
    for block in merged.lands:
        keeps = np.sort(block.T)
        keeps[:, 1:][keeps[:, 1:] == keeps[:, :-1]] = ended
        spare = (0, 0), (0, len(merged.lands[-1]) - len(block))
        rows.append(np.pad((np.sort(keeps) + 1) % (ended + 1), spare))
    return np.column_stack([merged.phase, np.concatenate(rows)]), merged


def _tree(
    graph: TurnGraph, start: Ints, parents: Ints, slots: Ints, chances: Floats, lands: Ints
) -> KeepTree:
    phases, below = len(graph.phases), np.arange(graph.period)[:, None]
    gains = below - (below - lands // phases) % graph.period
    return KeepTree(
        start,
        parents,
        slots,
        chances,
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
