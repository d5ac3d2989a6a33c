"""Fresh turns with weighted dice, whose classes are too many for `simulate`'s table of moves.

Turns are played side by side all the same, with a draw for each roll. A turn is in a *cell*, a
place in a flattened `[level, column]`. The columns are the phases, and then one for a farkle.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.parts import part
from simfarkle.core.run.jobs import Bits, Play, Tally
from simfarkle.core.run.moments import add_moments
from simfarkle.core.run.streams import draw, trial_stream
from simfarkle.farkle.model.graph import BANK, FARKLE, ROLL, Edges, TurnGraph
from simfarkle.farkle.turn.backward import Choices
from simfarkle.farkle.turn.playing import alias_table, roll_class
from simfarkle.farkle.turn.simulate import FARKLED, check_tables, play_by_chance, tosses_coins

_BLOCK = 2048
_CELL = np.dtype(
    [(field, np.uint32) for field in ("first_class", "stop_class", "row", "level_start")]
)
"""`row` is where its level starts in the moves. Where a turn is over, `stop_class` is 0, and
`row` is what `play_by_chance` would return."""


class _Dice(NamedTuple):
    edges: Edges
    aliases: NDArray[np.void]
    ranked_aliases: NDArray[np.void]
    """With classes numbered from the likeliest, whose moves then share the processor's cache."""


class _Player(NamedTuple):
    """One that tosses coins has choices alone, and any other the rest."""

    cells: NDArray[np.void]
    moves: Ints
    """By `[level, ranked class]`, flattened: the cells from the level's first to the next one."""
    choices: Choices


def _player(graph: TurnGraph, ranking: Ints, choices: Choices) -> _Player:
    width = len(graph.phases) + 1
    lands = np.append(graph.edges.keep_gain * width + graph.edges.keep_phase, width - 1)
    lands = lands.astype(np.promote_types(np.min_scalar_type(lands.max()), np.uint16))
    if tosses_coins(choices):  # copies, as read-only arrays would need a kernel of their own
        return _Player(np.zeros(0, _CELL), lands[:0], Choices(*map(np.array, choices)))
    actions = np.pad(choices.actions, ((0, 0), (0, 1)), constant_values=FARKLE)
    actions[0, 0], level = ROLL, np.arange(len(actions))[:, None]
    cells, dice = np.zeros(actions.shape, _CELL), np.append(graph.phases, graph.phases[:1])
    cells["first_class"] = dice["first_class"]
    cells["stop_class"] = dice["stop_class"] * (actions == ROLL)
    cells["row"] = level * np.where(actions == ROLL, len(ranking), 2 * (actions == BANK))
    cells["row"][:, -1], cells["level_start"] = FARKLED, level * width
    starts = np.where(graph.keep_counts, graph.edges.keep_start[:-1], len(lands) - 1)[ranking]
    moves = np.empty(choices.keeps.shape, lands.dtype)
    for row, keeps in zip(moves, choices.keeps, strict=True):
        lands.take(starts + keeps.take(ranking), out=row, mode="clip")
    return _Player(cells.reshape(-1), moves.reshape(-1), Choices(*np.zeros((2, 0, 0), np.uint8)))


def weighted_player(graph: TurnGraph, field: Sequence[Choices]) -> Play:
    """As `turn_player`."""
    check_tables(2 * sum(choices.keeps.size for choices in field))
    ranking, aliases = np.argsort(-graph.edges.class_chance, kind="stable"), alias_table(graph)
    ranked = aliases.copy()
    ranked["classes"] = np.argsort(ranking)[aliases["classes"]]
    players = [_player(graph, ranking, choices) for choices in field]
    return functools.partial(_tally, _Dice(graph.edges, aliases, ranked), players)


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
    cells, at, left, depth = player.cells, np.uint64, len(ends), 0
    going, live, moves = work[0], work[1], work[2]
    for turn in range(left):
        going[turn], bits[turn] = turn, draw(trial_stream(stream, turn), 0)
    for turn in range(left):
        live[turn] = player.moves[roll_class(cells[0], dice.ranked_aliases, bits[turn])]
    while left:
        playing, left, depth = left, 0, depth + 1
        for place in range(playing):
            reached, turn = live[place], going[place]
            ends[turn], going[at(left)], live[at(left)] = cells[reached].row, turn, reached
            left += cells[reached].stop_class != 0
        for place in range(left):
            bits[place] = draw(trial_stream(stream, going[place]), depth)
        for place in range(left):
            cell = cells[live[place]]
            moves[place] = cell.row + roll_class(cell, dice.ranked_aliases, bits[place])
            live[place] = cell.level_start
        for place in range(left):
            live[place] += player.moves[moves[place]]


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
            banked[turn] = play_by_chance(stream, dice.edges, dice.aliases, keeps, actions)
    farkles = 0
    for turn in range(len(banked)):
        farkles += banked[turn] == FARKLED
        banked[turn] >>= 1
    return farkles
