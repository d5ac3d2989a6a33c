"""One turn of a given policy, played out for every roll at once: where its chances end up.

Three chances are carried side by side: those of the presses taken in the games that either
player started, and that of a fresh turn from a chance of one.
"""

from typing import NamedTuple

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.jit import inline, kernel
from simfarkle.farkle.duel_grid import Grid
from simfarkle.farkle.duel_moves import Moves, turn_span
from simfarkle.farkle.duel_players import (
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

FRESH = 2
"""The last of the three chances."""
FARKLED, STALLED, BANKED, WON = range(4)
"""How a turn ends. `WON` is a bank that reaches the target where there is no final round."""
WAITING, STARTING, ROWS = 6, 12, 18
"""A level's rows: kept to it, by dice left; the same without the keep that opens; about to roll."""


class Rolls(NamedTuple):
    """The score table, with gains in the grid's units."""

    class_start: Ints
    class_chance: Floats
    keep_start: Ints
    keep_gain: Ints
    keep_left: Ints
    farkle_chance: Floats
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


class Walk(NamedTuple):
    """Working space for a turn. `chances` is all zeros between turns."""

    chances: Floats
    """`[ROWS * level + row, chance]`."""
    banked: Floats
    """`[6 * level + left, chance]`, good up to `highest`."""
    ended: Floats
    """`[how, chance]`."""
    highest: Ints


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
    wins = False
    for keep in range(rolls.keep_start[roll_class], rolls.keep_start[roll_class + 1]):
        gain = rolls.keep_gain[keep]
        if seat.score + level + gain >= grid.size and gain >= needed:
            wins |= _may_bank(grid, seat, level + gain, rolls.keep_left[keep])
    return wins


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
    dice, kind, chances = left if left else 6, players.kind[seat.player], walk.chances
    needed = grid.qualifying if stage == UNOPENED else 0
    finishing = players.minds_the_finish[seat.player] and not grid.final_round
    finishing &= seat.score + level + rolls.longest >= grid.size
    row = _best_row(moves, seat, level, needed > 0) if kind == PERFECT else 0
    answer(players, seat.player, KEEP, stage, level, left)
    places = players.keeps[seat.player, stage, level]
    _add(walk.ended, FARKLED, rolls.farkle_chance[dice], moving)
    for roll_class in range(rolls.class_start[dice], rolls.class_start[dice + 1]):
        first, stop = rolls.keep_start[roll_class], rolls.keep_start[roll_class + 1]
        chance = rolls.class_chance[roll_class]
        if first == stop:
            continue
        if finishing and _offers_a_win(grid, rolls, seat, level, roll_class, needed):
            _add(walk.ended, WON, chance, moving)
            continue
        if kind == RANDOM:
            chance /= stop - first
        else:
            first += moves.keeps[row, roll_class] if kind == PERFECT else places[roll_class]
            stop = first + 1
        for keep in range(first, stop):
            gain = rolls.keep_gain[keep]
            lands = ROWS * (level + gain) + WAITING * (gain < needed) + rolls.keep_left[keep]
            _add(chances, lands, chance, moving)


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
    level, top = 0, walk.highest[0]
    while level <= top:
        for row in range(2 * WAITING if by_roll else WAITING):
            waiting, left = row >= WAITING, row % WAITING
            stage = OPENED if opened else QUALIFIED if by_roll and not waiting else UNOPENED
            kept = _take(chances, ROWS * level + row)
            starting = _take(chances, ROWS * level + STARTING + left)
            if not waiting:
                _take(walk.banked, 6 * level + left)

            may_roll = left > 0 or level >= grid.hot_from or level == 0
            banks, rolling = 0.0, 1.0 if may_roll else 0.0
            if kept[0] + kept[1] + weight * kept[2] < rolls.negligible or level >= rolls.levels:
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
                top = max(top, level + rolls.longest)
        level += 1
