"""One turn of a given policy, played out for every roll at once: where its chances end up.

Three chances are carried side by side: those of the presses taken in the games that either
player started, and that of a fresh turn from a chance of one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints, as_int
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.lanes import add_scaled, aligned_rows, of_width
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.decisions import ANY_KEEP, BANK_NOW, EITHER, KEEP_WHAT
from simfarkle.farkle.model.graph import (
    BANK,
    FARKLE,
    FREE,
    NEVER,
    ROLL,
    STOP,
    WIN,
    Edges,
    action_within,
    may_bank,
    too_large,
)
from simfarkle.farkle.model.state import is_opened, needed_to_finish
from simfarkle.farkle.turn.playing import NO_KEEP, ask, finishing_action, winning_keep
from simfarkle.farkle.value.two.grid import Grid, Seat, room_in

FRESH = 2
"""The last of the three chances."""
NEGLIGIBLE = 1e-13
"""A position less likely than this in the whole game is not played on."""
_LEAST_SHARE = 1e-3
"""Of a turn, however unlikely it is, so that cut-offs never stop a game from moving on."""
_UNLISTED = 254

_WIDTH = 4  # a row has a spare chance, so that one instruction moves it
_load, _store, _spread = of_width(_WIDTH)


class Match(NamedTuple):
    grid: Grid
    edges: Edges
    players: NDArray[np.void]
    decision: NDArray[np.void]
    """One record."""
    largest: Ints
    """By phase: the most that a keep gains."""
    levels: int
    """A turn that gets this far ends with nothing."""
    starter: int
    """Where turns are equal, play depends on who started, so each starter is played apart."""


class Spread(NamedTuple):
    """Where rolling leads, by phase. Keeps seldom change from one level to the next, so this is
    worked out again only when they do."""

    places: Ints
    """By class: the keep made."""
    spare: Ints
    """The most levels that a keep may gain."""
    farkle: Floats
    entries: Ints
    lands: Ints
    """`[phase, entry]`: rows, from level 0."""
    chance: Floats
    entry: Ints
    """By row: where it may be in `lands`."""


class Walk(NamedTuple):
    """Working space for a turn. Rows are by `[level, phase]`, with the three chances in each."""

    kept: Floats
    """Having kept to there. Like `starting`, it is all zeros between turns."""
    starting: Floats
    """About to make the turn's first roll there."""
    banked: Floats
    """By opened phase, and good up to level `highest`."""
    ended: Floats
    """By ending."""
    highest: Ints
    spread: Spread


def new_walk(match: Match) -> Walk:
    edges, longest = match.edges, int(match.largest.max()) + 1
    phases, keeps = len(edges.phases), len(edges.keep_gain)
    spread = Spread(
        places=np.full(len(edges.class_chance), _UNLISTED, np.uint8),
        spare=np.full(phases, NEVER),
        farkle=np.zeros(phases),
        entries=np.zeros(phases, np.int64),
        lands=np.zeros((phases, keeps), np.uint32),
        chance=np.zeros((phases, keeps)),
        entry=np.zeros(phases * longest, np.int64),
    )
    kept, starting, banked = (
        aligned_rows(phases * (match.levels + longest), _WIDTH) for _ in range(3)
    )
    ended = aligned_rows(WIN + 1, _WIDTH)
    return Walk(kept, starting, banked, ended, np.zeros(1, np.int64), spread)


@part
def take_seat(match: Match, seat: Seat) -> None:
    decision = match.decision[0]
    decision.scores[0], decision.scores[1] = seat.score, seat.other
    decision.streaks[0], decision.streaks[1] = seat.streak, seat.other_streak
    decision.last_turns, decision.place = seat.last, seat.place


@part
def yes_share(match: Match, player: int, question: int, level: int, phase: int) -> float:
    answer = ask(match.players[player], match.decision[0], question, level, phase)
    return 0.5 if answer == EITHER else float(answer)


@part
def _add(chances: Floats, row: int, share: float, moving: Any) -> None:
    _store(chances, row, add_scaled(_load(chances, row), share, moving))


@part
def _take(chances: Floats, row: int) -> Any:
    taken = _load(chances, row)
    _store(chances, row, _spread(0.0))
    return taken


@part
def _weighed(chances: Floats, row: int, weight: float) -> Any:
    """A row's three chances together, with the fresh turn's at this weight."""
    return chances[row, 0] + chances[row, 1] + weight * chances[row, FRESH]


@kernel(_nrt=False)
def _list_landings(edges: Edges, spread: Spread, phase: int) -> None:
    """Add up the rolls whose keeps, as in `spread.places`, land on the same row."""
    count, spread.farkle[phase] = 0, edges.phases[phase].game_farkle
    for rolled in range(edges.phases[phase].first_class, edges.phases[phase].stop_class):
        start = edges.keep_start[rolled]
        stop = edges.keep_start[rolled + 1]
        place = spread.places[rolled]
        if start == stop or edges.class_wins[rolled]:
            continue
        first = start + too_large(edges, rolled, spread.spare[phase])
        if first == stop:
            spread.farkle[phase] += edges.class_chance[rolled]
        elif place != ANY_KEEP:
            first = max(first, start + place)
            stop = first + 1
        for keep in range(first, stop):
            lands = len(edges.phases) * edges.keep_gain[keep] + edges.keep_phase[keep]
            entry = spread.entry[lands]
            if entry >= count or spread.lands[phase, entry] != lands:
                spread.entry[lands] = entry = count
                spread.lands[phase, entry], spread.chance[phase, entry] = lands, 0.0
                count += 1
            spread.chance[phase, entry] += edges.class_chance[rolled] / (stop - first)
    spread.entries[phase] = count


@part
def _needed(match: Match, seat: Seat) -> int:
    house = match.grid.house
    needed = needed_to_finish(house, seat.score, seat.place, seat.last)
    return as_int(room_in(match.grid, seat) if house.exact else needed)


@part
def _choose_keeps(
    match: Match, player: int, seat: Seat, places: Ints, level: int, phase: int
) -> bool:
    """Write the player's keeps for the phase's classes. Returns whether that changed any."""
    edges, house, decision = match.edges, match.grid.house, match.decision[0]
    first, stop = edges.phases[phase].first_class, edges.phases[phase].stop_class
    decision.first_class, decision.stop_class = first, stop
    ask(match.players[player], decision, KEEP_WHAT, level, phase)
    needed = _needed(match, seat)
    near = (level + match.largest[phase]) * house.step >= needed
    if near and match.players[player].finishes[KEEP_WHAT]:
        for rolled in range(first, stop):
            winning = winning_keep(house, edges, needed, level, rolled)
            if winning != NO_KEEP:
                decision.keeps[rolled - first] = winning
    return _copy(decision.keeps[: stop - first], places[first:stop])


@part
def _copy(source: Ints, copy: Ints) -> bool:
    """Whether that changed anything."""
    changes = np.uint8(0)
    for index in range(len(source)):
        changes = np.uint8(changes | source[index] ^ copy[index])
    if changes:
        for index in range(len(source)):
            copy[index] = source[index]
    return bool(changes)


@part
def _end_or_go_on(
    match: Match, player: int, seat: Seat, level: int, phase: int
) -> tuple[float, float]:
    """The shares that bank and that roll, after a keep."""
    action = action_within(match.edges.phases[phase], level, room_in(match.grid, seat))
    if action == FREE and match.players[player].finishes[BANK_NOW]:
        needed, behind = _needed(match, seat), seat.other - seat.score
        action = finishing_action(match.grid.house, needed, level, seat.last, behind)
    if action == FREE:
        banks = yes_share(match, player, BANK_NOW, level, phase)
        return banks, 1 - banks
    return 1.0 if action == BANK else 0.0, 1.0 if action == ROLL else 0.0


@kernel(_nrt=False)
def walk_turn(match: Match, player: int, seat: Seat, walk: Walk, weight: float) -> None:
    """Play from the presses in `walk.starting`, up to level `walk.highest`, and from a fresh start
    whose chance in the game is about `weight`."""
    edges, ended, spread, width = match.edges, walk.ended, walk.spread, len(match.edges.phases)
    for ending in range(len(ended)):
        _take(ended, ending)
    start = 0 if is_opened(seat.score) else edges.unopened
    walk.starting[start, FRESH] = 1.0
    negligible, level, top = min(NEGLIGIBLE, _LEAST_SHARE * weight), 0, walk.highest[0]
    step, takes_wins = match.grid.house.step, match.players[player].finishes[KEEP_WHAT]
    winning, room = (_needed(match, seat) if takes_wins else NEVER), room_in(match.grid, seat)
    while level <= top:
        for twin in range(edges.stage_phases):
            _take(walk.banked, edges.stage_phases * level + twin)
        for phase in range(start, width if start else edges.stage_phases):
            row = width * level + phase
            keeping, starting = _weighed(walk.kept, row, 1.0), _weighed(walk.starting, row, 1.0)
            if keeping + starting == 0:
                continue
            matters = _weighed(walk.kept, row, weight) >= negligible
            kept, first = _take(walk.kept, row), _take(walk.starting, row)
            banks = rolls = 0.0
            if matters and level < match.levels:
                banks, rolls = _end_or_go_on(match, player, seat, level, phase)
            elif level == room or (
                level * step >= winning and may_bank(edges.phases[phase], level)
            ):
                banks = 1.0  # a win is never cut off
            if banks:
                _add(
                    walk.banked, edges.stage_phases * level + edges.phases[phase].twin, banks, kept
                )
                _add(ended, BANK, banks, kept)
                walk.highest[0] = level
            _add(ended, STOP, 1 - banks - rolls, kept)

            if starting + rolls * keeping > 0:
                moving = add_scaled(first, rolls, kept)
                changed = _choose_keeps(match, player, seat, spread.places, level, phase)
                spare = min(room - level, match.largest[phase])
                if changed or spare != spread.spare[phase]:
                    spread.spare[phase] = spare
                    _list_landings(edges, spread, phase)
                _add(ended, FARKLE, spread.farkle[phase], moving)
                _add(ended, WIN, edges.phases[phase].instant, moving)
                later = walk.kept[width * level :]
                lands = spread.lands[phase]
                chance = spread.chance[phase]
                for entry in range(spread.entries[phase]):
                    _add(later, lands[entry], chance[entry], moving)
                top = max(top, level + spare)
        level += 1
