"""The kernels that carry the chance of each position forward, by rising sum of scores.

Each chance is a pair: in the game that player 0 started, and in the one that player 1 did.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.compiled.jit import inline, kernel
from simfarkle.farkle.play.exact.panel import ASKED, Players, pack_situation
from simfarkle.farkle.play.exact.walk import (
    BANKED,
    FARKLED,
    FRESH,
    ROWS,
    STALLED,
    STARTING,
    WON,
    Rolls,
    Seat,
    Walk,
    press_share,
    walk_turn,
)
from simfarkle.farkle.wins import grid as duel_grid
from simfarkle.farkle.wins.grid import Grid
from simfarkle.farkle.wins.moves import Moves

UNFINISHED = 2
"""The row of `Flow.outcome` after those of each player's wins."""
LEVEL, NEXT = range(2)
SPARE, USED = range(2)

after_farkle = inline(duel_grid.after_farkle)


class Flow(NamedTuple):
    waiting: Floats
    """`[player, streak, other's streak, score, other's score, starter]`: turns yet to play."""
    first_offer: Ints
    """`[player, streak, score, other's score]`: heads a list of the banks that led there, which
    may be pressed. Offer 0 ends a list."""
    links: Ints
    """`[offer, LEVEL or NEXT]`."""
    offers: NDArray[np.float32]
    """`[offer, dice left, starter]`."""
    pool: Ints
    """The head of the list of `SPARE` offers, and how many have ever been `USED`."""
    last_waiting: Floats
    """`[player, opened, deficit, starter]`: last turns of players who mind the deficit alone."""
    last_offers: Floats
    """`[player, size + the banker's lead before the bank, level, dice left, starter]`."""
    outcome: Floats


@inline
def _can_press(grid: Grid, left: int) -> bool:
    return left > 0 or grid.pressable == 6


@inline
def _begin(grid: Grid, players: Players, seat: Seat, walk: Walk) -> None:
    last = seat.other >= grid.size
    players.situation[0] = pack_situation(
        seat.score, seat.other, last, seat.streak, seat.other_streak
    )
    walk.highest[0] = 0


@inline
def _consider(
    rolls: Rolls,
    players: Players,
    moves: Moves,
    seat: Seat,
    walk: Walk,
    fresh: Floats,
    level: int,
    offer: Floats,
) -> None:
    """Move the chances of the presses taken from `fresh` into the walk."""
    for left in range(6):
        if offer[left, 0] + offer[left, 1] >= rolls.negligible:
            share = press_share(players, moves, seat, level, left)
            for starter in range(2):
                pressed = share * offer[left, starter]
                walk.chances[ROWS * level + STARTING + left, starter] += pressed
                fresh[starter] -= pressed
            walk.highest[0] = max(walk.highest[0], level)


@inline
def _place(seat: Seat) -> tuple[int, int, int, int, int]:
    return seat.player, seat.streak, seat.other_streak, seat.score, seat.other


@kernel(_nrt=False)
def _play(
    grid: Grid,
    rolls: Rolls,
    players: Players,
    moves: Moves,
    flow: Flow,
    seat: Seat,
    walk: Walk,
    weight: float,
) -> None:
    _begin(grid, players, seat, walk)
    heads, fresh = (
        flow.first_offer[seat.player, seat.streak, seat.score],
        flow.waiting[_place(seat)],
    )
    while seat.other_streak == 0 and heads[seat.other]:
        offer = heads[seat.other]
        level = flow.links[offer, LEVEL]
        _consider(rolls, players, moves, seat, walk, fresh, level, flow.offers[offer])
        heads[seat.other] = flow.links[offer, NEXT]
        flow.links[offer, NEXT], flow.pool[SPARE] = flow.pool[SPARE], offer
    walk_turn(grid, rolls, players, moves, seat, walk, weight)


@inline
def _ended(walk: Walk, fresh: tuple[float, float], how: int, starter: int) -> float:
    return float(walk.ended[how, starter] + fresh[starter] * walk.ended[how, FRESH])


@inline
def _banked(walk: Walk, fresh: tuple[float, float], level: int, left: int, starter: int) -> float:
    row = 6 * level + left
    return float(walk.banked[row, starter] + fresh[starter] * walk.banked[row, FRESH])


@inline
def _new_offer(flow: Flow, heads: Ints, other: int, level: int) -> int:
    offer = flow.pool[SPARE]
    if offer:
        flow.pool[SPARE] = flow.links[offer, NEXT]
    else:
        offer = flow.pool[USED]
        flow.pool[USED] += 1
    flow.links[offer, LEVEL], flow.links[offer, NEXT] = level, heads[other]
    heads[other] = offer
    return int(offer)


@kernel(_nrt=False)
def _hand_on_banks(
    grid: Grid,
    rolls: Rolls,
    players: Players,
    flow: Flow,
    seat: Seat,
    walk: Walk,
    fresh: tuple[float, float],
) -> None:
    """Pass each bank to the turn that follows it, or to the outcome if it ends the game."""
    follower, opened = 1 - seat.player, seat.other > grid.zero
    for starter in range(2):
        flow.outcome[seat.player, starter] += _ended(walk, fresh, WON, starter)
    for level in range(1, walk.highest[0] + 1):
        score, first, second = seat.score + level, 0.0, 0.0
        for left in range(6):
            first += _banked(walk, fresh, level, left, 0)
            second += _banked(walk, fresh, level, left, 1)
        if first == 0 and second == 0:
            continue
        offered = grid.pressable > 0 and opened and score > grid.zero
        offered &= first + second >= rolls.negligible

        if seat.other >= grid.size or (score >= grid.size and not grid.final_round):
            share = 1.0 if score > seat.other else 0.5 if score == seat.other else 0.0
            flow.outcome[follower, 0] += (1 - share) * first
            flow.outcome[follower, 1] += (1 - share) * second
            first, second, chances = share * first, share * second, flow.outcome[seat.player]
        elif score >= grid.size and players.kind[follower] != ASKED:
            chances = flow.last_waiting[follower, int(opened), score - seat.other]
            for left in range(6 if offered else 0):
                merged = flow.last_offers[follower, grid.size + seat.score - seat.other, level]
                for starter in range(2 * _can_press(grid, left)):
                    merged[left, starter] += _banked(walk, fresh, level, left, starter)
        else:
            chances = flow.waiting[follower, seat.other_streak, 0, seat.other, score]
            if offered:
                heads = flow.first_offer[follower, seat.other_streak, seat.other]
                offer = flow.offers[_new_offer(flow, heads, score, level)]
                for left in range(6):
                    for starter in range(2):
                        chance = _banked(walk, fresh, level, left, starter)
                        offer[left, starter] = chance * _can_press(grid, left)
        chances[0] += first
        chances[1] += second


@inline
def _claim(chances: Floats) -> tuple[float, float]:
    claimed = chances[0], chances[1]
    chances[0] = chances[1] = 0.0
    return claimed


@inline
def _hand_on_the_rest(
    grid: Grid, flow: Flow, seat: Seat, walk: Walk, fresh: tuple[float, float]
) -> None:
    """Pass on the turns that scored nothing."""
    follower = 1 - seat.player
    fallen, streak = after_farkle(grid, seat.score, seat.streak)
    farkled = stalled = flow.outcome[follower]
    if seat.other < grid.size:
        farkled = flow.waiting[follower, seat.other_streak, streak, seat.other, fallen]
        stalled = flow.waiting[follower, seat.other_streak, 0, seat.other, seat.score]
    for starter in range(2):
        farkled[starter] += _ended(walk, fresh, FARKLED, starter)
        stalled[starter] += _ended(walk, fresh, STALLED, starter)


@inline
def _circulate(
    flow: Flow, mine: Walk, theirs: Walk, my_fresh: Floats, their_fresh: Floats, starter: int
) -> None:
    """With no streaks, scoreless turns pass to and fro: count every fresh turn that they cause."""
    i_score = mine.ended[BANKED, FRESH] + mine.ended[WON, FRESH]
    they_score = theirs.ended[BANKED, FRESH] + theirs.ended[WON, FRESH]
    to_me = my_fresh[starter] + theirs.ended[FARKLED, starter] + theirs.ended[STALLED, starter]
    to_them = their_fresh[starter] + mine.ended[FARKLED, starter] + mine.ended[STALLED, starter]
    either = i_score + they_score - i_score * they_score
    if either > 0:
        my_fresh[starter] = (to_me + (1 - they_score) * to_them) / either
        their_fresh[starter] = (to_them + (1 - i_score) * to_me) / either
    else:
        flow.outcome[UNFINISHED, starter] += to_me + to_them
        my_fresh[starter] = their_fresh[starter] = 0.0


@kernel(_nrt=False)
def play_pairs(
    grid: Grid,
    rolls: Rolls,
    players: Players,
    moves: Moves,
    flow: Flow,
    mine: Walk,
    theirs: Walk,
    both: int,
) -> None:
    """With no streak penalty: play out the turns whose scores have this sum, last turns aside."""
    for score in range(max(both - grid.size + 1, 0), min(both + 1, grid.size)):
        me, them = Seat(0, score, both - score, 0, 0), Seat(1, both - score, score, 0, 0)
        my_fresh, their_fresh = flow.waiting[_place(me)], flow.waiting[_place(them)]
        weight = my_fresh[0] + my_fresh[1] + their_fresh[0] + their_fresh[1]
        if weight > 0:
            _play(grid, rolls, players, moves, flow, me, mine, weight)
            _play(grid, rolls, players, moves, flow, them, theirs, weight)
            for starter in range(2):
                _circulate(flow, mine, theirs, my_fresh, their_fresh, starter)
            _hand_on_banks(grid, rolls, players, flow, me, mine, _claim(my_fresh))
            _hand_on_banks(grid, rolls, players, flow, them, theirs, _claim(their_fresh))


@kernel(_nrt=False)
def play_once(
    grid: Grid,
    rolls: Rolls,
    players: Players,
    moves: Moves,
    flow: Flow,
    walk: Walk,
    both: int,
    streak: int,
    other_streak: int,
) -> None:
    """Play each turn that waits with these streaks and this sum of scores."""
    for score in range(max(both - flow.waiting.shape[4] + 1, 0), min(both + 1, grid.size)):
        for player in range(2):
            seat = Seat(player, score, both - score, streak, other_streak)
            chances = flow.waiting[_place(seat)]
            weight = chances[0] + chances[1]
            if weight < rolls.negligible / 1000:
                _claim(chances)
            else:
                _play(grid, rolls, players, moves, flow, seat, walk, weight)
                fresh = _claim(chances)
                _hand_on_banks(grid, rolls, players, flow, seat, walk, fresh)
                _hand_on_the_rest(grid, flow, seat, walk, fresh)


@kernel(_nrt=False)
def play_last_turns(
    grid: Grid, rolls: Rolls, players: Players, moves: Moves, flow: Flow, walk: Walk, deficit: int
) -> None:
    for player in range(2):
        for opened in range(2):
            chances = flow.last_waiting[player, opened, deficit]
            weight = chances[0] + chances[1]
            if weight <= 0:
                continue
            score = grid.size - 1 if opened else grid.zero  # any score with this deficit will do
            seat = Seat(player, score, score + deficit, 0, 0)
            _begin(grid, players, seat, walk)
            if opened and grid.pressable:
                lowest = max(deficit - grid.size + 1, 1)
                for level in range(lowest, min(deficit + grid.size, rolls.levels)):
                    offer = flow.last_offers[player, grid.size + deficit - level, level]
                    _consider(rolls, players, moves, seat, walk, chances, level, offer)
                    for left in range(6):
                        _claim(offer[left])
            walk_turn(grid, rolls, players, moves, seat, walk, weight)
            fresh = _claim(chances)
            _hand_on_banks(grid, rolls, players, flow, seat, walk, fresh)
            _hand_on_the_rest(grid, flow, seat, walk, fresh)
