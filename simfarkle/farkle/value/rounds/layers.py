"""The turns of a game of so many rounds, in layers that are solved from the last turn back.

    W(turns left, scores, streaks) = the mover's turn, against 1 - W(one fewer, the other's view)

Only the lead matters, and the lower score for as long as penalties could take it to nothing. So
that score is counted up to a *cap*, which without penalties just says whether both have opened.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.state import House, Mover, end_turn, house_of, is_opened
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.two.grid import Seat
from simfarkle.farkle.value.value_function import (
    LAST_TURNS_CUT_OFF,
)

MOST_TOTALS = 4 * 10**9
"""The most turn totals that are solved: about a minute's work."""
_DRIFT = 2
"""How far leads are followed beyond the longest turn, in mean turns times the root of the turns."""
_FEWEST_LEVELS = 64
"""However short a fresh turn is, presses can carry its total on."""


class Layers(NamedTuple):
    """Sizes are in the house's units, and arrays by the turns left."""

    house: House
    streaks: int
    widest: int
    """Larger leads are as sure as this one."""
    longest: int
    """In levels: the highest total that is followed."""
    caps: Ints
    starts: Ints
    """Of the turns, by `[lower score, streak, other's streak, lead]`."""
    least_pressing: int
    """The lower score from which there can be a press."""
    offer_starts: Ints
    """Of the turns that can begin with one, by `[lower score, streak, lead]`."""


def score_caps(house: House, turns: Ints, highest: int) -> Ints:
    """The scores from which penalties in so many turns cannot leave a player with nothing."""
    penalties = -(-turns // house.streak) if house.streak else 0 * turns
    return np.asarray(np.minimum(penalties * house.penalty + 1, max(highest, 1)))


def make_layers(rules: Rules) -> Layers:
    """Refuses rules that are too large to solve."""
    graph, house = turn_graph(rules), house_of(rules, 2)
    longest = max(reach(rules, LAST_TURNS_CUT_OFF), _FEWEST_LEVELS) + graph.levels(graph.gate)
    drift = _DRIFT * solve_turn(rules).expected * math.sqrt(2 * house.rounds) / house.unit
    widest, streaks = longest * house.step + int(drift), max(house.streak, 1)
    left, offers = np.arange(2 * house.rounds + 1), len(graph.edges.offer_phases)
    caps = score_caps(house, (left + 1) // 2, widest)
    least = house.floor if house.press_unopened or house.press_own else 1
    turns = (caps - house.floor + 1) * streaks**2 * (2 * widest + 1)
    pressing = (caps - least + 1) * streaks * (2 * widest + 1) * bool(offers)
    pressing[[0, -1]] = 0
    totals = int(turns.sum()) * longest
    size = 8 * int(turns.sum()) + 4 * int(pressing.sum()) * (longest + 1) * offers
    if totals > MOST_TOTALS or size > limits.TABLE_BYTES:
        raise SimfarkleError(
            f"These rules are too large to solve exactly for {house.rounds} rounds: that takes "
            f"{totals:,} turn totals (the limit is {MOST_TOTALS:,}) and {size / 2**30:.1f} GB "
            f"({limits.TABLE_BYTES >> 30}).\nUse the estimate (--method estimate), or fewer rounds."
        )
    starts, offer_starts = (np.append(0, np.cumsum(each)) for each in (turns, pressing))
    return Layers(house, streaks, widest, longest, caps, starts, least, offer_starts)


@part
def _lead_place(layers: Layers, block: Any, lead: Any) -> Any:
    lead = np.minimum(np.maximum(lead, -layers.widest), layers.widest)
    return block * (2 * layers.widest + 1) + layers.widest + lead


@part
def turn_number(layers: Layers, seat: Seat) -> Any:
    """The seat's `last` is the turns left. With none, the game is over."""
    lower = np.minimum(np.minimum(seat.score, seat.other), layers.caps[seat.last])
    block = ((lower - layers.house.floor) * layers.streaks + seat.streak) * layers.streaks
    place = _lead_place(layers, block + seat.other_streak, seat.score - seat.other)
    return layers.starts[seat.last] + place


@part
def seat_of(layers: Layers, left: int, number: int) -> Seat:
    """One of those that have this number."""
    block, place = divmod(number - layers.starts[left], 2 * layers.widest + 1)
    lower, streaks = divmod(block, layers.streaks**2)
    lower, lead = lower + layers.house.floor, place - layers.widest
    streak, other_streak = divmod(streaks, layers.streaks)
    return Seat(lower + max(lead, 0), lower + max(-lead, 0), streak, other_streak, left, 0)


@part
def offer_number(layers: Layers, seat: Seat, level: Any) -> Any:
    """Of the bank of `level` that the other player has just made. One that is too large for the
    table stands as the largest that is there, from the same old score."""
    before = seat.other - level * layers.house.step
    most = np.minimum((layers.widest + seat.score - before) // layers.house.step, layers.longest)
    level = np.maximum(np.minimum(level, most), 0)
    other = before + level * layers.house.step
    lower = np.minimum(np.minimum(seat.score, other), layers.caps[seat.last])
    block = np.maximum(lower - layers.least_pressing, 0) * layers.streaks + seat.streak
    row = layers.offer_starts[seat.last] + _lead_place(layers, block, seat.score - other)
    return row * (layers.longest + 1) + level


@part
def after_turn(
    layers: Layers, wins: Floats, seat: Seat, ending: int, level: Any
) -> tuple[Any, Any]:
    """The mover's chance if the other starts fresh; and the offer left, where 0 is none."""
    mover = Mover(seat.score, seat.streak, 0, seat.last, is_opened(seat.other), seat.other)
    after = end_turn(layers.house, mover, ending, level)
    follower = Seat(seat.other, after.score, seat.other_streak, after.streak, seat.last - 1, 0)
    may_press = after.may_press & (seat.last > 1) & (layers.offer_starts[-1] > 0)
    offer = may_press * offer_number(layers, follower, level)
    return 1 - wins[turn_number(layers, follower)], offer
