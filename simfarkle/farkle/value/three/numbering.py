"""The positions of a three-player game between turns, and how tables number them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.parts import part
from simfarkle.farkle.model.graph import BANK, FARKLE, NO_OFFER, STOP, Edges, top_from, turn_graph
from simfarkle.farkle.model.state import (
    House,
    Mover,
    States,
    end_turn,
    house_of,
    is_opened,
    open_to_press,
    room_at,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.value_function import FARKLED, STOPPED, TerminalValues

MOST_WORK = 2e10
"""In turn totals of a phase: about twenty minutes on two cores."""
_SWEEPS = 10
_HORIZON_CHANCE = 1e-4
"""Points stop counting where a turn gets with this chance, so they are caught with it too."""

OWN, PREVIOUS = range(2)
"""Whose chances are stored: the mover's, and those of whoever has just played."""


class Trio(NamedTuple):
    """The game as the mover sees it. Kernels also take records with these fields."""

    own: Any
    next: Any
    previous: Any
    own_streak: Any
    next_streak: Any
    previous_streak: Any
    place: Any
    last_turns: Any


class Cube(NamedTuple):
    """Sizes are in the house's units."""

    house: House
    size: int
    streaks: int
    gate: int
    period: int
    horizon: int
    """How far past the target, or past the leader, points still count."""
    deficits: int
    """A bound on those of the first last turn. Twice that bounds the second's."""


class Chances(NamedTuple):
    wins: Floats
    """`[turn_number, OWN or PREVIOUS]`, on a fresh turn."""
    gains: NDArray[np.float32]
    """`[offer_number, the graph's offer, OWN or PREVIOUS]`: what the right to press adds."""


def make_cube(rules: Rules) -> Cube:
    """Refuses rules that are too large to solve."""
    graph, house = turn_graph(rules), house_of(rules, 3)
    size, gate = house.target - house.floor, -(-graph.gate // house.unit)
    horizon = reach(rules, _HORIZON_CHANCE) * house.step * (house.last_turns and not house.exact)
    deficits = (size + gate + horizon + 2 * graph.period * house.step + 2) * bool(house.last_turns)
    cube = Cube(house, size, max(house.streak, 1), gate, graph.period, horizon, deficits)
    memory = 16 * all_turns(cube) + 8 * len(graph.edges.offer_phases) * all_offers(cube)
    if memory > limits.TABLE_BYTES or work(rules, cube) > MOST_WORK:
        cost = f"{work(rules, cube):.1e} turn totals (the limit is {MOST_WORK:.0e})"
        if memory > limits.TABLE_BYTES:
            cost = f"{memory / 2**30:,.1f} GB (the limit is {limits.TABLE_BYTES >> 30} GB)"
        raise SimfarkleError(
            f"These rules are too large to solve exactly for three players: {size:,} scores each "
            f"need {cost}.\nUse the estimate (--method estimate), or lower the target."
        )
    return cube


def work(rules: Rules, cube: Cube) -> float:
    levels = (max(cube.size / 2, cube.gate) + cube.horizon) / cube.house.step
    sweeps = _SWEEPS if cube.house.streak else 1
    return all_turns(cube) * levels * turn_graph(rules).edges.stage_phases * sweeps


@part
def usual_turns(cube: Cube) -> int:
    """Those before a final round. Then come the turns with one more to follow, and the last."""
    return (1 + 2 * cube.house.equal_turns) * (cube.streaks * cube.size) ** 3


@part
def _second_last_turns(cube: Cube) -> int:
    return 8 * cube.size * cube.deficits


def all_turns(cube: Cube) -> int:
    return usual_turns(cube) + _second_last_turns(cube) + 8 * cube.deficits


@part
def leaders(trio: Trio) -> tuple[int, int]:
    """The best of the other two scores, and how many have it."""
    return max(trio.next, trio.previous), 1 + int(trio.next == trio.previous)


@part
def turn_number(cube: Cube, trio: Trio) -> int:
    """In a final round only the gaps matter, and who has opened."""
    size, floor = cube.size, cube.house.floor
    if not trio.last_turns:
        number = (trio.place * cube.streaks + trio.own_streak) * cube.streaks + trio.next_streak
        number = (number * cube.streaks + trio.previous_streak) * size + trio.own - floor
        return int((number * size + trio.next - floor) * size + trio.previous - floor)
    best, ties = leaders(trio)
    opened = int(is_opened(trio.own))
    if trio.last_turns == 2:
        gap = (2 * opened + int(is_opened(trio.next))) * 2 * size + size + trio.own - trio.next
        return int(usual_turns(cube) + gap * cube.deficits + best - trio.own)
    last = (2 * opened + ties - 1) * 2 * cube.deficits + best - trio.own
    return int(usual_turns(cube) + _second_last_turns(cube) + last)


@part
def _usual_offers(cube: Cube) -> int:
    return usual_turns(cube) // cube.size * (cube.size * (cube.size + 1) // 2)


@part
def _second_last_offers(cube: Cube) -> int:
    """For the last quarter of those turns, where all have opened; or as many more as may press."""
    quarters = 1 + cube.house.press_own + 3 * cube.house.press_unopened
    return _second_last_turns(cube) // 4 * quarters * 2 * cube.size


def all_offers(cube: Cube) -> int:
    return _usual_offers(cube) + _second_last_offers(cube) + 16 * cube.deficits**2


@part
def offered_levels(cube: Cube, trio: Trio) -> tuple[int, int]:
    """The range of the banks that have a place in the table of gains for this turn."""
    house, lowest, highest = cube.house, 1, trio.previous - cube.house.floor
    others_opened = trio.last_turns == 1 or is_opened(trio.next)
    if trio.previous_streak or not open_to_press(house, trio.own, others_opened):
        return 1, 1
    if trio.last_turns == 2:
        lowest = max(trio.previous - trio.own - cube.size + 1, 1)
        highest = trio.previous - trio.own + cube.size - 1
    elif trio.last_turns:
        highest = 2 * cube.deficits - 1
    return -(-lowest // house.step), highest // house.step + 1


@part
def offer_number(cube: Cube, trio: Trio, number: int, level: int) -> int:
    """Of the bank just made, for the turn with this number."""
    total, size = level * cube.house.step, cube.size
    if not trio.last_turns:
        score = trio.previous - cube.house.floor
        return int(number // size * (size * (size + 1) // 2) + (score * (score + 1) >> 1) + total)
    beyond = number - usual_turns(cube) - _second_last_turns(cube)
    first = _usual_offers(cube) + _second_last_offers(cube)
    if trio.last_turns == 2:  # by the banker's lead before the bank
        return int(first + beyond * 2 * size + size + trio.previous - total - trio.own)
    return first + beyond * 2 * cube.deficits + total


@part
def top_level(cube: Cube, trio: Trio) -> int:
    house = cube.house
    needed = leaders(trio)[0] - trio.own if trio.last_turns else house.target - trio.own
    top = max(needed + 1, cube.gate)
    if trio.last_turns == 2 or not trio.last_turns:
        top += cube.horizon
    return int(top_from(cube.period, -(-top // house.step)))


@part
def room_of(cube: Cube, trio: Trio) -> int:
    """As `room_at`, but by the deficit in a final round, where any scores stand for those gaps."""
    shift = cube.house.target - leaders(trio)[0] if trio.last_turns else 0
    return int(room_at(cube.house, trio.own + shift))


@part
def value_ending(
    cube: Cube,
    edges: Edges,
    chances: Chances,
    trio: Trio,
    ending: int,
    level: int,
    own: Floats,
    previous: Floats,
) -> None:
    """By phase: the mover's chance after this ending, and the previous player's."""
    opened = is_opened(trio.next) and is_opened(trio.previous)
    streak, last_turns = trio.own_streak, trio.last_turns
    shift = cube.house.target - trio.previous if last_turns and cube.house.exact else 0
    mover = Mover(trio.own, streak, trio.place, last_turns, opened, trio.next + shift)
    after = end_turn(cube.house, mover, ending, level)
    if after.over:
        best = max(after.score, trio.next, trio.previous)
        ties = int(after.score == best) + int(trio.next == best) + int(trio.previous == best)
        for phase in range(len(own)):
            own[phase], previous[phase] = (
                (after.score == best) / ties,
                (trio.previous == best) / ties,
            )
        return
    place = (trio.place + 1) % 3 * cube.house.equal_turns
    streaks = (trio.next_streak, trio.previous_streak)
    then = Trio(
        trio.next,
        trio.previous,
        after.score,
        streaks[0],
        streaks[1],
        after.streak,
        place,
        after.last_turns,
    )
    number = turn_number(cube, then)
    # Before the last turn, what is stored as the previous player's is the leaders' together.
    share = 1.0
    if then.last_turns == 1:
        best, ties = leaders(then)
        share = (after.score == best) / ties
    presses = after.may_press and len(edges.offer_phases) > 0
    offers = offer_number(cube, then, number, level) if presses else 0
    for phase in range(len(own)):
        theirs, mine = chances.wins[number, OWN], chances.wins[number, PREVIOUS]
        offer = edges.phases[phase]["offer"]
        if presses and offer != NO_OFFER:
            theirs += chances.gains[offers, offer, OWN]
            mine += chances.gains[offers, offer, PREVIOUS]
        own[phase], previous[phase] = mine * share, 1 - theirs - mine * share


@part
def trio_of(states: States, game: int) -> Trio:
    scores, streaks = states.scores[game], states.streaks[game]
    place, last_turns = states.place[game], states.last_turns[game]
    return Trio(
        scores[0], scores[1], scores[2], streaks[0], streaks[1], streaks[2], place, last_turns
    )


@part
def value_turn(
    cube: Cube,
    edges: Edges,
    chances: Chances,
    trio: Trio,
    terminal: TerminalValues,
    game: int,
    spare: Floats,
) -> None:
    """Short of a final round. `spare` has room for a value for each phase."""
    highest = min(top_level(cube, trio), room_of(cube, trio))
    for level in range(terminal.tops[game] + 1):
        banked = min(max(level, 1), highest)
        value_ending(cube, edges, chances, trio, BANK, banked, terminal.bank[game, level], spare)
    for place, ending in ((FARKLED, FARKLE), (STOPPED, STOP)):
        value_ending(
            cube,
            edges,
            chances,
            trio,
            ending,
            0,
            terminal.scoreless[game, place : place + 1],
            spare,
        )
