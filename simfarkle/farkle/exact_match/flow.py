"""The kernels that carry the chance of each position forward, by rising sum of scores.

Each chance is a pair: in the game that player 0 started, and in the one that player 1 did.
Arrays count scores up from the floor.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Bools, Floats, Ints, as_int
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.jit.lanes import prefetch
from simfarkle.core.jit.parts import part
from simfarkle.farkle.exact_match.walk import (
    FRESH,
    NEGLIGIBLE,
    Match,
    Walk,
    take_seat,
    walk_turn,
    yes_share,
)
from simfarkle.farkle.model.decisions import PRESS_IT
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, WIN
from simfarkle.farkle.model.state import is_opened
from simfarkle.farkle.value.two.grid import Seat, next_seat

UNFINISHED = 2
"""The row of `Flow.outcome` after those of each player's wins."""
LEVEL, NEXT = range(2)
SPARE, USED = range(2)

_Pair = tuple[float, float]


class Flow(NamedTuple):
    waiting: Floats
    """`[player, streak, other's streak, score, other's score, starter]`: turns yet to play."""
    first_offer: Ints
    """`[player, streak, score, other's score]`: heads a list of the banks that led there, which
    may be pressed. Entry 0 ends a list."""
    links: Ints
    """`[entry, LEVEL or NEXT]`."""
    offers: NDArray[np.float32]
    """`[entry, offer, starter]`."""
    pool: Ints
    """The head of the list of `SPARE` entries, and how many have ever been `USED`."""
    by_deficit: Bools
    """By player: whether the deficit is all that they mind on a last turn. Then it waits here:"""
    last_waiting: Floats
    """`[player, opened, deficit, starter]`."""
    last_offers: Floats
    """`[player, opened, size + the banker's lead before the bank, level, offer, starter]`."""
    outcome: Floats


@part
def _place(match: Match, player: int, seat: Seat) -> tuple[int, int, int, int, int]:
    """In `Flow.waiting`."""
    floor = match.grid.house.floor
    return player, seat.streak, seat.other_streak, seat.score - floor, seat.other - floor


@part
def _order(match: Match, player: int) -> int:
    """The `place` of this player's seats."""
    return match.grid.house.equal_turns * (player ^ match.starter)


@part
def _head(match: Match, player: int, seat: Seat) -> tuple[int, int, int, int]:
    """In `Flow.first_offer`."""
    floor = match.grid.house.floor
    return player, seat.streak, seat.score - floor, seat.other - floor


@part
def _consider(
    match: Match, player: int, seat: Seat, walk: Walk, fresh: Floats, level: int, offers: Floats
) -> None:
    """Move the chances of the presses taken from `fresh` into the walk, and clear the offers."""
    start = 0 if is_opened(seat.score) else match.edges.unopened
    for offer in range(len(offers)):
        chances, phase = _claim(offers[offer]), start + match.edges.offer_phases[offer]
        if chances[0] + chances[1] >= NEGLIGIBLE:
            share = yes_share(match, player, PRESS_IT, level, phase)
            for starter in range(2):
                walk.starting[len(match.edges.phases) * level + phase, starter] += (
                    share * chances[starter]
                )
                fresh[starter] -= share * chances[starter]
            walk.highest[0] = max(walk.highest[0], level)


@part
def _expect(flow: Flow, entry: int) -> None:
    """Lists wander all over memory, so each entry is fetched while the one before is in use."""
    size = flow.offers.shape[1] * 2
    prefetch(flow.links, entry * 2)
    prefetch(flow.offers, entry * size)
    prefetch(flow.offers, (entry + 1) * size - 1)


@kernel(_nrt=False)
def _play(match: Match, flow: Flow, player: int, seat: Seat, walk: Walk, weight: float) -> None:
    take_seat(match, seat)
    head, fresh = _head(match, player, seat), flow.waiting[_place(match, player, seat)]
    walk.highest[0] = 0
    while seat.other_streak == 0 and flow.first_offer[head]:
        entry = flow.first_offer[head]
        _expect(flow, flow.links[entry, NEXT])
        _consider(match, player, seat, walk, fresh, flow.links[entry, LEVEL], flow.offers[entry])
        flow.first_offer[head] = flow.links[entry, NEXT]
        flow.links[entry, NEXT], flow.pool[SPARE] = flow.pool[SPARE], entry
    walk_turn(match, player, seat, walk, weight)


@part
def _both(chances: Floats, row: int, fresh: _Pair) -> _Pair:
    """A row of a walk, given the chances of its fresh start."""
    first, second, unit = chances[row, 0], chances[row, 1], chances[row, FRESH]
    return first + fresh[0] * unit, second + fresh[1] * unit


@part
def _pour(into: Floats, share: float, chances: _Pair) -> None:
    into[0] += share * chances[0]
    into[1] += share * chances[1]


@part
def _claim(chances: Floats) -> _Pair:
    claimed = np.float64(chances[0]), np.float64(chances[1])
    chances[0] = chances[1] = 0.0
    return claimed


@part
def _new_entry(flow: Flow, head: tuple[int, ...], level: int) -> int:
    entry = flow.pool[SPARE]
    if entry:
        flow.pool[SPARE] = flow.links[entry, NEXT]
        _expect(flow, flow.pool[SPARE])
    else:
        entry = flow.pool[USED]
        flow.pool[USED] += 1
    flow.links[entry, LEVEL], flow.links[entry, NEXT], flow.first_offer[head] = (
        level,
        flow.first_offer[head],
        entry,
    )
    return int(entry)


@part
def _hand_on(match: Match, flow: Flow, player: int, seat: Seat, over: bool, chances: _Pair) -> None:
    """To this player's turn, or to the outcome if the game is over."""
    if over:
        share = (1 + np.sign(seat.score - seat.other)) / 2
        _pour(flow.outcome[player], share, chances)
        _pour(flow.outcome[1 - player], 1 - share, chances)
    elif seat.last and flow.by_deficit[player]:
        opened = int(is_opened(seat.score))
        _pour(flow.last_waiting[player, opened, seat.other - seat.score], 1.0, chances)
    else:
        _pour(flow.waiting[_place(match, player, seat)], 1.0, chances)


@part
def _note_offers(match: Match, walk: Walk, fresh: _Pair, level: int, offers: Floats) -> None:
    for phase in range(match.edges.stage_phases):
        offer = match.edges.phases[phase]["offer"]
        if offer != NO_OFFER:
            _pour(
                offers[offer],
                1.0,
                _both(walk.banked, match.edges.stage_phases * level + phase, fresh),
            )


@kernel(_nrt=False)
def _hand_on_banks(
    match: Match, flow: Flow, player: int, seat: Seat, walk: Walk, fresh: _Pair
) -> None:
    """And the wins at once."""
    phases, follower = match.edges.stage_phases, 1 - player
    _pour(flow.outcome[player], 1.0, _both(walk.ended, WIN, fresh))
    for level in range(1, walk.highest[0] + 1):
        first = second = 0.0
        for phase in range(phases):
            banked = _both(walk.banked, phases * level + phase, fresh)
            first, second = first + banked[0], second + banked[1]
        if first == 0 and second == 0:
            continue
        theirs, over, may_press = next_seat(match.grid, seat, BANK, level)
        _hand_on(match, flow, follower, theirs, over, (first, second))
        if not (may_press and len(match.edges.offer_phases) and first + second >= NEGLIGIBLE):
            continue
        if theirs.last and flow.by_deficit[follower]:
            lead, opened = match.grid.size + seat.score - seat.other, int(is_opened(seat.other))
            merged = flow.last_offers[follower, opened, lead, level]
            _note_offers(match, walk, fresh, level, merged)
        else:
            entry = _new_entry(flow, _head(match, follower, theirs), level)
            _note_offers(match, walk, fresh, level, flow.offers[entry])


@kernel(_nrt=False)
def _hand_on_all(
    match: Match, flow: Flow, player: int, seat: Seat, walk: Walk, fresh: _Pair
) -> None:
    _hand_on_banks(match, flow, player, seat, walk, fresh)
    for ending in (FARKLE, STOP):
        theirs, over, _ = next_seat(match.grid, seat, ending, 0)
        _hand_on(match, flow, 1 - player, theirs, over, _both(walk.ended, ending, fresh))


@part
def _circulate(
    flow: Flow, mine: Walk, theirs: Walk, my_fresh: Floats, their_fresh: Floats, starter: int
) -> None:
    """With no streaks, scoreless turns pass to and fro: count every fresh turn that they cause."""
    i_score = mine.ended[BANK, FRESH] + mine.ended[WIN, FRESH]
    they_score = theirs.ended[BANK, FRESH] + theirs.ended[WIN, FRESH]
    to_me = my_fresh[starter] + theirs.ended[FARKLE, starter] + theirs.ended[STOP, starter]
    to_them = their_fresh[starter] + mine.ended[FARKLE, starter] + mine.ended[STOP, starter]
    either = i_score + they_score - i_score * they_score
    if either > 0:
        my_fresh[starter] = (to_me + (1 - they_score) * to_them) / either
        their_fresh[starter] = (to_them + (1 - i_score) * to_me) / either
    else:
        flow.outcome[UNFINISHED, starter] += to_me + to_them
        my_fresh[starter] = their_fresh[starter] = 0.0


@kernel(_nrt=False)
def play_pairs(match: Match, flow: Flow, mine: Walk, theirs: Walk, both: int) -> None:
    """With no streak penalty: play out the turns whose scores have this sum, last turns aside."""
    target = match.grid.house.target
    for score in range(max(both - target + 1, 0), min(both + 1, target)):
        first, second = as_int(0), as_int(1)  # as constants, each would compile anew
        me = Seat(score, both - score, 0, 0, 0, _order(match, first))
        them = Seat(both - score, score, 0, 0, 0, _order(match, second))
        my_fresh = flow.waiting[_place(match, first, me)]
        their_fresh = flow.waiting[_place(match, second, them)]
        weight = my_fresh[0] + my_fresh[1] + their_fresh[0] + their_fresh[1]
        if weight > 0:
            _play(match, flow, first, me, mine, weight)
            _play(match, flow, second, them, theirs, weight)
            for starter in range(2):
                _circulate(flow, mine, theirs, my_fresh, their_fresh, starter)
            _hand_on_banks(match, flow, first, me, mine, _claim(my_fresh))
            _hand_on_banks(match, flow, second, them, theirs, _claim(their_fresh))


@kernel(_nrt=False)
def play_once(
    match: Match, flow: Flow, walk: Walk, both: int, streak: int, other_streak: int
) -> None:
    """Play each turn that waits with these streaks and this sum of scores."""
    house, highest = match.grid.house, flow.waiting.shape[4] + match.grid.house.floor - 1
    for score in range(max(both - highest, house.floor), min(both - house.floor + 1, house.target)):
        other, last = both - score, int(both - score >= house.target)
        for player in range(2):
            seat = Seat(score, other, streak, other_streak, last, _order(match, player))
            chances = flow.waiting[_place(match, player, seat)]
            weight = chances[0] + chances[1]
            if weight < NEGLIGIBLE / 1000:
                _claim(chances)
            else:
                _play(match, flow, player, seat, walk, weight)
                _hand_on_all(match, flow, player, seat, walk, _claim(chances))


@kernel(_nrt=False)
def play_last_turns(match: Match, flow: Flow, walk: Walk, deficit: int) -> None:
    house, size, step = match.grid.house, match.grid.size, match.grid.house.step
    for player in range(2):
        for opened in range(2):
            chances = flow.last_waiting[player, opened, deficit]
            weight = chances[0] + chances[1]
            if weight <= 0:
                continue
            # Only an exact target makes more than the deficit matter.
            score = house.target - deficit if house.exact else opened
            seat = Seat(score, score + deficit, 0, 0, 1, _order(match, player))
            take_seat(match, seat)
            walk.highest[0], may_press = 0, opened | house.press_unopened
            for level in range(1, flow.last_offers.shape[3] * may_press):
                if 0 <= size + deficit - level * step < 2 * size:
                    offers = flow.last_offers[player, opened, size + deficit - level * step, level]
                    _consider(match, player, seat, walk, chances, level, offers)
            walk_turn(match, player, seat, walk, weight)
            _hand_on_all(match, flow, player, seat, walk, _claim(chances))
