"""What every position of a turn is worth, given what each way of ending it is worth.

    roll(level, phase)  = Σ over classes: chance × max over its keeps of after(where it leads)
                          + the chance of a farkle × its worth
    after(level, phase) = the better of ending the turn and roll(level, phase), where allowed.

Levels only rise, so one pass downwards solves it. Given a policy's choices, they replace the
maxima. A roll whose every keep passes the room is a farkle. `backward_simd` is the same
recurrence for many turns at once.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.farkle.model.graph import BANK, FREE, NEVER, ROLL, STOP, TurnGraph

ANY_KEEP = 255
"""In place of a keep: each of them with equal chance."""
_MOST_LEVELS_AT_ONCE = 64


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

    # Levels nearer than the smallest keep cannot depend on each other.
    block = int(min(graph.edges.keep_gain.min(), _MOST_LEVELS_AT_ONCE))
    starts, farkles = graph.edges.keep_start[graph.scoring], farkle * graph.phases["farkle"]
    weights = graph.class_phase[graph.scoring, None] == np.arange(phases)
    weights = weights * graph.edges.class_chance[graph.scoring, None]
    if endings.win is not None:
        weights[graph.edges.class_wins[graph.scoring]] = 0
        farkles = farkle * graph.phases["game_farkle"] + endings.win * graph.phases["instant"]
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
    return TurnValues(graph, first, forced, end, roll, after, endings.farkle)


def chosen(forced: Ints, banks: Any) -> Ints:
    """The actions of a player who banks at these `[level, phase]`, wherever there is a choice."""
    return np.where(forced == FREE, np.where(banks, BANK, ROLL), forced).astype(np.uint8)
