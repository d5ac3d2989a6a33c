"""Fresh turns with weighted dice, whose classes are too many for `simulate`'s table of moves.

Turns are played side by side all the same, with a draw for each roll. A turn is in a *cell*, a
place in the flattened `[level, phase]`; one more cell, the last, is for a farkle.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.parts import part
from simfarkle.core.run.jobs import Play, Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import draw, trial_stream
from simfarkle.farkle.model.graph import BANK, ROLL, Edges, TurnGraph
from simfarkle.farkle.turn.backward import Choices
from simfarkle.farkle.turn.sampling import alias_table, weighted_class
from simfarkle.farkle.turn.simulate import FARKLED, play_by_chance, tosses_coins

_BLOCK = 1024
_CELL = np.dtype([(field, np.uint32) for field in ("first_roll", "rolls", "keeps", "level_start")])
"""Where a turn is over, `rolls` is 0 and `keeps` is what `play_by_chance` would return."""


class _Dice(NamedTuple):
    edges: Edges
    aliases: NDArray[np.void]
    keep_start: Ints
    lands: Ints
    """As the graph's. A farkle has a keep too, which leads past every cell."""


class _Player(NamedTuple):
    cells: NDArray[np.void]
    """Empty for a policy that tosses coins."""
    choices: Choices
    keeps: Ints
    """Those of the choices, flattened."""


def _cells(graph: TurnGraph, choices: Choices) -> NDArray[np.void]:
    if tosses_coins(choices):
        return np.zeros(0, _CELL)
    rolls, level = choices.actions == ROLL, np.arange(len(choices.actions))[:, None]
    cells = np.zeros(rolls.shape, _CELL)
    cells["first_roll"], cells["rolls"] = graph.phases["first_roll"], graph.phases["rolls"] * rolls
    cells["keeps"] = level * np.where(rolls, len(graph.keeps), 2 * (choices.actions == BANK))
    cells["level_start"] = level * len(graph.phases)
    cells[0, 0] = 0, graph.phases["rolls"][0], 0, 0
    return np.append(cells, np.array((0, 0, FARKLED, 0), _CELL))


def weighted_player(graph: TurnGraph, field: Sequence[Choices]) -> Play:
    """As `turn_player`."""
    starts = np.where(graph.keep_counts, graph.edges.keep_start[:-1], len(graph.lands))
    lands = np.append(graph.lands, 2**31).astype(np.uint32)
    dice = _Dice(graph.edges, alias_table(graph), starts.astype(np.uint32), lands)
    # All writable, or the kernel would be compiled for each sort.
    field = [
        Choices(*(np.require(each, np.uint8, ["C", "W"]) for each in choices)) for choices in field
    ]
    players = [_Player(_cells(graph, each), each, each.keeps.reshape(-1)) for each in field]
    return functools.partial(_tally, dice, players)


def _tally(dice: _Dice, field: list[_Player], key: Bits, start: int, stop: int) -> Tally:
    sums, farkles = np.zeros((2, len(field)), np.int64)
    products = np.zeros((len(field), len(field)), np.int64)
    banked = np.empty((len(field), min(stop - start, 2**22 // len(field), 2**17)), np.uint32)
    for first in range(start, stop, banked.shape[1]):
        count = min(banked.shape[1], stop - first)
        for policy, player in enumerate(field):
            farkles[policy] += _play_turns(dice, player, key, first, banked[policy, :count])
        add_moments(banked, count, sums, products)
    return {"sums": sums, "products": products, "farkles": farkles}


@part
def _play_block(
    dice: _Dice, player: _Player, stream: Bits, ends: Ints, work: Ints, bits: Ints
) -> None:
    """Each step has a loop of its own, so that no look-up waits for the one before."""
    cells, keeps, at = player.cells, player.keeps, np.uint64
    going, live, made, left, depth = work[0], work[1], work[2], len(ends), 0
    for turn in range(left):
        going[turn], live[turn] = turn, 0
    while left:
        playing, left = left, 0
        for place in range(playing):
            bits[place] = draw(trial_stream(stream, going[place]), depth)
        for place in range(playing):
            made[place] = weighted_class(cells[live[place]], dice.aliases, bits[place])
        for place in range(playing):
            rolled = made[place]
            made[place] = dice.keep_start[rolled] + keeps[at(cells[live[place]].keeps + rolled)]
        for place in range(playing):
            reached = at(cells[live[place]].level_start) + at(dice.lands[made[place]])
            cell, turn = min(reached, at(len(cells) - 1)), going[place]
            ends[turn], going[at(left)], live[at(left)] = cells[cell].keeps, turn, cell
            left += cells[cell].rolls != 0
        depth += 1


@kernel
def _play_turns(dice: _Dice, player: _Player, key: Bits, first: int, banked: Ints) -> int:
    """Leaves each turn's level in `banked`, and returns the farkles."""
    work, bits = np.empty((3, _BLOCK), np.uint32), np.empty(_BLOCK, np.uint64)
    if len(player.cells):
        for done in range(0, len(banked), _BLOCK):
            stream = trial_stream(key, first + done)
            _play_block(dice, player, stream, banked[done : done + _BLOCK], work, bits)
    else:
        for turn in range(len(banked)):
            stream, (keeps, actions) = trial_stream(key, first + turn), player.choices
            banked[turn] = play_by_chance(
                stream, dice.edges, dice.aliases, np.uint64(0), keeps, actions
            )
    farkles = 0
    for turn in range(len(banked)):
        farkles += banked[turn] == FARKLED
        banked[turn] >>= 1
    return farkles
