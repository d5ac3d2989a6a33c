"""What every position of a turn is worth, given what each way of ending it is worth.

    roll(level, phase)  = Σ over classes: chance × max over its keeps of after(where it leads)
                          + the chance of a farkle × its worth
    after(level, phase) = the better of ending the turn and roll(level, phase), where allowed.

Levels only rise, so one pass downwards solves it. Given a policy's choices, they replace the
maxima. A roll whose every keep passes the room is a farkle. `backward_simd` is the same
recurrence for many turns at once.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.farkle.model.graph import BANK, FREE, NEVER, ROLL, STOP, TurnGraph

Weigh = Callable[[Floats], Floats]


class Merged(NamedTuple):
    """Classes of rolls that are alike in the keeps that are weighed."""

    phase: Ints
    chance: Floats
    lands: list[Ints]
    """`[keep, class]`, made up with repeats, for each run of classes with about as many keeps."""
    of_class: Ints
    """By the graph's class; -1 if none of its keeps is weighed."""


def merged_classes(graph: TurnGraph, kept: Bools, lands: Ints) -> Merged:
    """Both arrays are by keep: whether it is weighed, and where it is taken to lead."""
    rolled, lands = graph.keep_class[kept], lands[kept]
    starts = np.flatnonzero(np.diff(rolled, prepend=-1))
    rolled, counts = rolled[starts], np.diff(starts, append=len(lands))
    phase, widths = graph.class_phase[rolled], np.ceil(np.log2(counts)).astype(np.uint64)
    marks = np.add.reduceat(_scrambled(lands), starts) + _scrambled(~phase)
    marks = widths << np.uint64(60) | marks >> np.uint64(4)
    _, first, which = np.unique(marks, return_index=True, return_inverse=True)
    runs = np.split(first, np.flatnonzero(np.diff(widths[first])) + 1)
    blocks = [
        lands[starts[run] + np.minimum(np.arange(counts[run].max())[:, None], counts[run] - 1)]
        for run in runs
    ]
    of_class = np.full(len(graph.keeps), -1)
    of_class[rolled] = which
    chance = np.asarray(np.bincount(which, graph.edges.class_chance[rolled]), float)
    return Merged(phase[first], chance, blocks, of_class)


def _scrambled(numbers: Ints) -> Ints:
    """64 bits for each, whose sums tell sets of numbers apart."""
    bits = (numbers.astype(np.uint64) + np.uint64(2**32)) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        bits = (bits ^ bits >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(bits ^ bits >> np.uint64(32))


@functools.lru_cache(maxsize=16)
def _thinned(graph: TurnGraph, in_a_game: bool, fewest: int) -> Merged:
    kept, lands = ~(graph.edges.class_wins & in_a_game)[graph.keep_class], graph.lands
    if fewest > 1:
        banked = graph.phases["dice"][graph.edges.keep_phase] < fewest
        kept &= ~banked | (np.diff(graph.keep_class, prepend=-1) > 0)
        lands = np.where(banked, graph.edges.keep_gain * len(graph.phases) + 1, lands)
    return merged_classes(graph, kept, lands)


def weigher(
    graph: TurnGraph, in_a_game: bool = False, fewest: int = 1, stuck: float | None = None
) -> Weigh:
    """From the flattened `[gain, phase]` of what keeps lead to, it gives the sum by phase of each
    class's chance times its best. Where that is -∞, `stuck` takes its place.

    Hands of under `fewest` dice are taken to be banked, so that only the most points can be best.
    """
    phase, chance, blocks, _ = _thinned(graph, in_a_game, fewest)
    lands, best = np.concatenate(blocks, axis=None), np.empty(len(chance))
    values, phases = np.empty(len(lands)), len(graph.phases)
    bests = np.split(best, np.cumsum([block.shape[1] for block in blocks]))
    parts = np.split(values, np.cumsum([block.size for block in blocks]))
    groups = [
        (part.reshape(b.shape), out) for b, part, out in zip(blocks, parts, bests, strict=False)
    ]

    def weigh(after: Floats) -> Floats:
        after.take(lands, out=values, mode="clip")  # "raise" would buffer
        for group, out in groups:
            np.maximum.reduce(group, axis=0, out=out)
        if stuck is not None:
            best[best == -np.inf] = stuck
        return np.bincount(phase, np.multiply(best, chance, out=best), phases)  # type: ignore[return-value]

    return weigh


_MOST_LEVELS_AT_ONCE = 64
_WORTH_THINNING = 4  # dice


class Endings(NamedTuple):
    """Leading axes, here and in the values, are separate turns."""

    bank: Floats
    """`[..., level, phase]`. The last `graph.longest` levels are not solved: turns end there."""
    farkle: Any = 0.0
    stop: Any = 0.0
    win: float | None = None
    """Of a roll that wins at once. None where it counts as any other."""
    room: Any = NEVER


class Choices(NamedTuple):
    keeps: Ints
    """`[..., level, class]`: the keep made, as its place among the class's keeps."""
    actions: Ints
    """`[..., level, phase]`: what follows a keep, forced or chosen."""


@dataclass(frozen=True, eq=False)
class TurnValues:
    """Each array is by `[..., level - first, phase]`."""

    graph: TurnGraph
    first: int
    forced: Ints
    end: Floats
    """Of banking, or of stopping; -∞ where the turn must go on."""
    roll: Floats
    """Even where a keep may not be followed by a roll, since a turn may start there."""
    after: Floats
    farkle: Any

    def edge(self, action: int, level: int, phase: int) -> float:
        return float((self.roll if action == ROLL else self.end)[level - self.first, phase])


def backward(
    graph: TurnGraph, endings: Endings, first: int = 0, choices: Choices | None = None
) -> TurnValues:
    """The values of best play, or of these choices, from level `first` up."""
    *turns, size, phases = endings.bank.shape
    top, forced = size - graph.longest, graph.forced(size, first)
    farkle, stop, room = (
        np.asarray(each)[..., None, None] for each in (endings.farkle, endings.stop, endings.room)
    )
    past = first + np.arange(size)[:, None] - room
    if capped := bool((past >= 0).any()):
        forced = np.where(past == 0, BANK, forced)
    end = np.where(forced == STOP, stop, np.where(forced == ROLL, -np.inf, endings.bank))
    after, roll = np.where(forced == ROLL, 0.0, end), np.zeros(end.shape)
    actions = forced if choices is None else choices.actions
    ending = np.where(actions == ROLL, -np.inf, end)
    barred = np.where((actions == FREE) | (actions == ROLL), 0.0, -np.inf)
    if capped:
        after, ending = (np.where(past > 0, -np.inf, each) for each in (after, ending))
        ending, barred = np.where(past == 0, end, ending), np.where(past >= 0, -np.inf, barred)

    farkles = farkle * graph.phases["farkle"]
    if endings.win is not None:
        farkles = farkle * graph.phases["game_farkle"] + endings.win * graph.phases["instant"]
    values = TurnValues(graph, first, forced, end, roll, after, endings.farkle)
    if graph.pool:
        assert choices is None and not turns
        _descend_weighted(values, endings, farkles[0], ending, barred, capped)
        return values

    # Levels nearer than the smallest keep cannot depend on each other.
    block = int(min(graph.edges.keep_gain.min(), _MOST_LEVELS_AT_ONCE))
    starts = graph.edges.keep_start[graph.scoring]
    weights = graph.class_phase[graph.scoring, None] == np.arange(phases)
    weights = weights * graph.edges.class_chance[graph.scoring, None]
    if endings.win is not None:
        weights[graph.edges.class_wins[graph.scoring]] = 0
    rows = phases * np.arange(after.size // phases).reshape(*turns, size, 1)
    for high in range(top, 0, -block):
        levels = np.s_[..., max(high - block, 0) : high, :]
        if choices is None:
            kept = np.maximum.reduceat(after.take(rows[levels] + graph.lands), starts, axis=-1)
        else:
            made = starts + choices.keeps[levels].take(graph.scoring, axis=-1)
            kept = after.take(rows[levels] + graph.lands[made])
        if capped:
            kept = np.where(kept > -np.inf, kept, farkle)
        roll[levels] = rolled = kept @ weights + farkles
        np.maximum(ending[levels], rolled + barred[levels], out=after[levels])
    return values


def _descend_weighted(
    values: TurnValues,
    endings: Endings,
    farkles: Floats,
    ending: Floats,
    barred: Floats,
    capped: bool,
) -> None:
    """Weighted dice have up to 150,000 keeps. But high in a turn small hands are always banked, and
    then few keeps can be best: those to a hand that is still rolled, and the highest scorer."""
    graph, roll, after = values.graph, values.roll, values.after
    dice, flat, bank = graph.phases["dice"], after.reshape(-1), endings.bank
    steady = (bank == bank[:, :1]).all() and (bank[1:, 0] >= bank[:-1, 0]).all() and not capped
    unbankable = np.flatnonzero((ending != bank).any(axis=1)) if steady else [len(bank)]
    lowest, stuck = max(unbankable, default=0), endings.farkle if capped else None
    fewest, weigh, small = graph.dice, None, 1.0 * (dice < graph.dice)
    for level in range(len(after) - graph.longest - 1, -1, -1):
        if fewest > 1 and (level < lowest or (after[level + 1] - ending[level + 1]) @ small):
            rolled_on = dice[after[level + 1] > ending[level + 1]].min(initial=fewest)
            fewest = int(rolled_on) if level >= lowest and rolled_on >= _WORTH_THINNING else 1
            weigh, small = None, 1.0 * (dice < fewest)
        weigh = weigh or weigher(graph, endings.win is not None, fewest, stuck)
        roll[level] = rolled = weigh(flat[level * len(dice) :]) + farkles
        np.maximum(ending[level], rolled + barred[level], out=after[level])


def chosen(forced: Ints, banks: Any) -> Ints:
    """The actions of a player who banks at these `[level, phase]`, wherever there is a choice."""
    return np.where(forced == FREE, np.where(banks, BANK, ROLL), forced).astype(np.uint8)
