"""One turn of a given policy, played out for every roll at once: where its chances end up.

Three chances are carried side by side: those of the presses taken in the games that either
player started, and that of a fresh turn from a chance of one.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.farkle.play.exact.panel import (
    ANY_KEEP,
    BANK,
    KEEP,
    OPENED,
    PERFECT,
    PRESS,
    QUALIFIED,
    RANDOM,
    UNOPENED,
    Players,
    answer,
)
from simfarkle.farkle.wins.grid import Grid
from simfarkle.farkle.wins.moves import Moves, turn_span

FRESH = 2
"""The last of the three chances."""
FARKLED, STALLED, BANKED, WON = range(4)
"""How a turn ends. `WON` is a bank that reaches the target where there is no final round."""
WAITING, STARTING, ROWS = 6, 12, 18
"""A level's rows: kept to it, by dice left; the same without the keep that opens; about to roll."""
_WINS = 254
_LEAST_SHARE = 1e-3
"""Of a turn, however unlikely it is, so that cut-offs never stop a game from moving on."""


class Rolls(NamedTuple):
    """The score table, with gains in the grid's units."""

    class_start: Ints
    class_chance: Floats
    keep_start: Ints
    keep_gain: Ints
    keep_left: Ints
    farkle_chance: Floats
    largest: Ints
    """The most that a keep gains, by the dice rolled."""
    longest: int
    levels: int
    """A turn that gets this far ends with nothing."""
    negligible: float
    """So does one whose chance in the whole game falls below this."""


class Seat(NamedTuple):
    """Whose turn it is, and in what game."""

    player: int
    score: int
    other: int
    streak: int
    other_streak: int


class Spread(NamedTuple):
    """Where rolling leads, by dice left. Keeps seldom change from one level to the next, so this
    is worked out again only when they do."""

    places: Ints
    """By class: the keep's place, `ANY_KEEP` or `_WINS`."""
    needed: Ints
    """The keep that opens, or 0; −1 before the first use."""
    entries: Ints
    lands: Ints
    """`[left, entry]`: rows, from level 0."""
    chance: Floats
    winning: Floats
    entry: Ints
    """By row: where it may be in `lands`."""


class Walk(NamedTuple):
    """Working space for a turn. `chances` is all zeros between turns."""

    chances: Floats
    """`[ROWS * level + row, chance]`."""
    banked: Floats
    """`[6 * level + left, chance]`, good up to `highest`."""
    ended: Floats
    """`[how, chance]`."""
    highest: Ints
    spread: Spread


@inline
def _best_row(moves: Moves, seat: Seat, level: int, waiting: bool) -> int:
    start, top = turn_span(
        moves, seat.score, seat.other, seat.streak, seat.other_streak, not waiting
    )
    return int(moves.rows[start + min(level, top)])


@inline
def press_share(players: Players, moves: Moves, seat: Seat, level: int, left: int) -> float:
    if players.kind[seat.player] == RANDOM:
        return 0.5
    if players.kind[seat.player] == PERFECT:
        return 1.0 if moves.presses[_best_row(moves, seat, level, False), left] else 0.0
    return 1.0 if answer(players, seat.player, PRESS, OPENED, level, left) else 0.0


@inline
def _may_bank(grid: Grid, seat: Seat, level: int, left: int) -> bool:
    least = grid.min_bank if seat.score > grid.zero else grid.first_bank
    return level >= least and not (left == 0 and grid.hot_forced and level >= grid.hot_from)


@inline
def _bank_share(
    grid: Grid, players: Players, moves: Moves, seat: Seat, stage: int, level: int, left: int
) -> float:
    """Where both banking and rolling are allowed."""
    if players.kind[seat.player] == RANDOM:
        return 0.5
    if players.kind[seat.player] == PERFECT:
        return 1.0 if moves.banks[_best_row(moves, seat, level, False), left] else 0.0
    if seat.other >= grid.size and players.minds_the_finish[seat.player]:
        return 1.0 if seat.score + level > seat.other else 0.0
    return 1.0 if answer(players, seat.player, BANK, stage, level, left) else 0.0


@inline
def _add(chances: Floats, row: int, share: float, moving: tuple[float, float, float]) -> None:
    chances[row, 0] += share * moving[0]
    chances[row, 1] += share * moving[1]
    chances[row, 2] += share * moving[2]


@inline
def _take(chances: Floats, row: int) -> tuple[float, float, float]:
    taken = chances[row, 0], chances[row, 1], chances[row, 2]
    chances[row, 0] = chances[row, 1] = chances[row, 2] = 0.0
    return taken


@inline
def _offers_a_win(
    grid: Grid, rolls: Rolls, seat: Seat, level: int, roll_class: int, needed: int
) -> bool:
    for keep in range(rolls.keep_start[roll_class], rolls.keep_start[roll_class + 1]):
        gain = rolls.keep_gain[keep]
        if seat.score + level + gain < grid.size or gain < needed:
            break  # the rest score less
        if _may_bank(grid, seat, level + gain, rolls.keep_left[keep]):
            return True
    return False


@kernel(_nrt=False)
def _list_landings(rolls: Rolls, spread: Spread, left: int, needed: int) -> None:
    """Add up the rolls whose keeps, as in `spread.places`, land on the same row."""
    dice, count = left if left else 6, 0
    spread.winning[left] = 0.0
    for roll_class in range(rolls.class_start[dice], rolls.class_start[dice + 1]):
        first, stop = rolls.keep_start[roll_class], rolls.keep_start[roll_class + 1]
        chance, place = rolls.class_chance[roll_class], spread.places[roll_class]
        if first == stop:
            continue
        if place == _WINS:
            spread.winning[left] += chance
            continue
        if place != ANY_KEEP:
            first, stop = first + place, first + place + 1
        for keep in range(first, stop):
            gain = rolls.keep_gain[keep]
            lands = ROWS * gain + WAITING * (gain < needed) + rolls.keep_left[keep]
            entry = spread.entry[lands]
            if entry >= count or spread.lands[left, entry] != lands:
                spread.entry[lands] = entry = count
                spread.lands[left, entry], spread.chance[left, entry] = lands, 0.0
                count += 1
            spread.chance[left, entry] += chance / (stop - first)
    spread.entries[left], spread.needed[left] = count, needed


@inline
def _roll(
    grid: Grid,
    rolls: Rolls,
    players: Players,
    moves: Moves,
    seat: Seat,
    walk: Walk,
    stage: int,
    level: int,
    left: int,
    moving: tuple[float, float, float],
) -> None:
    """Spread the chance of rolling `left or 6` dice over the keeps that the player makes."""
    dice, kind, spread = left if left else 6, players.kind[seat.player], walk.spread
    first, stop = rolls.class_start[dice], rolls.class_start[dice + 1]
    needed, short = grid.qualifying if stage == UNOPENED else 0, grid.size - seat.score - level
    places = spread.places[first:stop]
    if kind == PERFECT:
        changed = _copy(moves.keeps[_best_row(moves, seat, level, needed > 0), first:stop], places)
    else:
        answer(players, seat.player, KEEP, stage, level, left)
        usual = players.keeps[seat.player, stage, level, first:stop]
        finishing = players.minds_the_finish[seat.player] and not grid.final_round
        if finishing and short <= rolls.largest[dice]:
            changed = False
            for index in range(stop - first):
                wins = _offers_a_win(grid, rolls, seat, level, first + index, needed)
                place = _WINS if wins else usual[index]
                changed |= place != places[index]
                places[index] = place
        else:
            changed = _copy(usual, places)
    if changed or spread.needed[left] != needed:
        _list_landings(rolls, spread, left, needed)

    _add(walk.ended, FARKLED, rolls.farkle_chance[dice], moving)
    _add(walk.ended, WON, spread.winning[left], moving)
    chances, lands, chance = walk.chances[ROWS * level :], spread.lands[left], spread.chance[left]
    for entry in range(spread.entries[left]):
        _add(chances, lands[entry], chance[entry], moving)


@inline
def _copy(source: Ints, copy: Ints) -> bool:
    """Whether that changed anything."""
    changes = np.uint8(0)
    for index in range(len(source)):
        changes = np.uint8(changes | source[index] ^ copy[index])
    if changes:
        for index in range(len(source)):
            copy[index] = source[index]
    return bool(changes)


@kernel(_nrt=False)
def walk_turn(
    grid: Grid, rolls: Rolls, players: Players, moves: Moves, seat: Seat, walk: Walk, weight: float
) -> None:
    """Play from the presses in `walk.chances`, up to level `walk.highest`, and from a fresh start
    whose chance in the game is about `weight`."""
    chances, ended = walk.chances, walk.ended
    for how in range(4):
        _take(ended, how)
    opened = seat.score > grid.zero or not players.has_opening
    by_roll = grid.qualifying > 0 and not opened
    chances[WAITING if by_roll else STARTING, FRESH] = 1.0
    negligible = min(rolls.negligible, _LEAST_SHARE * weight)
    level, top = 0, walk.highest[0]
    while level <= top:
        for row in range(2 * WAITING if by_roll else WAITING):
            waiting = row >= WAITING
            left = row - WAITING * waiting
            stage = OPENED if opened else QUALIFIED if by_roll and not waiting else UNOPENED
            kept = _take(chances, ROWS * level + row)
            starting = _take(chances, ROWS * level + STARTING + left)
            if not waiting:
                _take(walk.banked, 6 * level + left)
            if kept[0] + kept[1] + kept[2] + starting[0] + starting[1] + starting[2] == 0:
                continue

            may_roll = left > 0 or level >= grid.hot_from or level == 0
            banks, rolling = 0.0, 1.0 if may_roll else 0.0
            if kept[0] + kept[1] + weight * kept[2] < negligible or level >= rolls.levels:
                rolling = 0.0
            elif not waiting and _may_bank(grid, seat, level, left):
                banks = 1.0
                if may_roll:
                    banks = _bank_share(grid, players, moves, seat, stage, level, left)
                rolling = 1 - banks
            if banks:
                _add(walk.banked, 6 * level + left, banks, kept)
                _add(ended, BANKED, banks, kept)
                walk.highest[0] = level
            _add(ended, STALLED, 1 - banks - rolling, kept)

            moving = (
                starting[0] + rolling * kept[0],
                starting[1] + rolling * kept[1],
                starting[2] + rolling * kept[2],
            )
            if moving[0] + moving[1] + moving[2] > 0:
                _roll(grid, rolls, players, moves, seat, walk, stage, level, left, moving)
                top = max(top, level + rolls.largest[left if left else 6])
        level += 1
