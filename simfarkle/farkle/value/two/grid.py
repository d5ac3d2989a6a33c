"""The positions of a two-player game between turns, and how tables number them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Floats, Record
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.jit.parts import part, pick
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.pools import FAIR, Pool
from simfarkle.farkle.model.state import House, Mover, end_turn, house_of, is_opened, room_at
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.turn.reach import reach

MAX_TOTALS = 500_000_000
"""The most turn totals, over all pairs of scores and streaks, that are solved."""
MAX_WEIGHTED_KEEPS = 2 * 10**12
"""With weighted dice: those totals times the keeps at each."""


class Seat(NamedTuple):
    """The game as the player to move sees it. Kernels also take records with these fields."""

    score: Any
    other: Any
    streak: Any = 0
    other_streak: Any = 0
    last: Any = 0
    """1 on a last turn."""
    place: Any = 0
    """1 for the second player, where turns are equal or the players' dice are unlike."""


@part
def seat_in(decision: Record) -> Seat:
    scores, streaks = decision.scores, decision.streaks
    return Seat(scores[0], scores[1], streaks[0], streaks[1], decision.last_turns, decision.place)


class Grid(NamedTuple):
    """Sizes are in the house's units."""

    house: House
    size: int
    """How many scores are short of the target."""
    streaks: int
    """How many counts of farkles in a row there are: 1 without a penalty."""
    gate: int
    """From this turn total up, the rules treat every total alike."""
    tallest: int
    """So high a turn total that nobody catches a player who banks it, whatever the scores were."""
    deficits: int
    """How many are told apart on a last turn. Larger ones are as hopeless as the largest."""
    period: int
    """The graph's."""
    unlike: int = 0
    """1 if the players' dice are."""


class Values(NamedTuple):
    """A solved game."""

    wins: Floats
    """By `turn_number`: the mover's chance on a fresh turn."""
    gains: NDArray[np.float32]
    """`[offer_number, the graph's offer]`: what the right to press adds to that chance."""


def make_grid(rules: Rules, pools: tuple[Pool, ...] = ()) -> Grid:
    """Refuses rules that are too large to solve. `pools` are by place, unless all dice are fair."""
    if rules.rounds:
        raise SimfarkleError(
            "Exact shares and grids are for a game to a target. Under rounds, simulate with "
            "tournament; solve gives the exact chances of perfect play."
        )
    graph, house = turn_graph(rules), house_of(rules, 2)
    size, gate = house.target - house.floor, max(-(-graph.gate // house.unit), 1)
    grid = Grid(
        house, size, max(house.streak, 1), gate, size, 1, graph.period, int(len({*pools}) > 1)
    )
    _check_size(rules, grid, pools)  # before `reach`, which takes time
    chased = house.last_turns and not house.exact
    longest = max(reach(rules, pool=pool) for pool in pools or [FAIR]) if chased else 0
    tallest = size + gate + longest * house.step
    grid = grid._replace(tallest=tallest, deficits=house.last_turns * (size + tallest) or 1)
    _check_size(rules, grid, pools)
    return grid


def turn_totals(grid: Grid) -> int:
    """About how many are solved."""
    size, beyond = grid.size, grid.tallest - grid.size
    last = grid.house.last_turns * (1 + grid.unlike) * (2 * size + beyond) ** 2
    return int(usual_turns(grid) * (size // 2 + beyond // 3) + last)


def keeps_weighed(rules: Rules, grid: Grid, pools: tuple[Pool, ...]) -> int:
    return turn_totals(grid) * sum(len(turn_graph(rules, True, pool).lands) for pool in pools) // 2


def _check_size(rules: Rules, grid: Grid, pools: tuple[Pool, ...]) -> None:
    size, totals = grid.size, turn_totals(grid)
    offers = len(turn_graph(rules, True, pools[0] if pools else FAIR).edges.offer_phases)
    offer_bytes = 4 * offers * grid.streaks * places(grid) * size**3 // 2
    if pools:
        keeps = keeps_weighed(rules, grid, pools)
        cost = f"{offer_bytes / 2**30:.1f} GB of presses (the limit is {limits.TABLE_BYTES >> 30})"
        if totals > MAX_TOTALS:
            cost = f"{totals:,} turn totals (the limit is {MAX_TOTALS:,})"
        elif keeps > MAX_WEIGHTED_KEEPS:
            cost = (
                f"{keeps // 10**9:,} billion keeps (the limit is {MAX_WEIGHTED_KEEPS // 10**9:,})"
            )
        elif offer_bytes <= limits.TABLE_BYTES:
            return
        raise SimfarkleError(
            f"With these dice, a game to {rules.target:,} is too large to solve for the win: "
            f"it has {cost}.\nLower the target, or leave out --scores and give advise or "
            "thresholds the points that you need as --cap."
        )
    if totals > MAX_TOTALS or offer_bytes > limits.TABLE_BYTES:
        cost = f"{totals:,} turn totals in all (the limit is {MAX_TOTALS:,})"
        if totals <= MAX_TOTALS:
            cost = f"{offer_bytes / 2**30:.1f} GB of presses (the limit is "
            cost += f"{limits.TABLE_BYTES / 2**30:.0f} GB)"
        raise SimfarkleError(
            f"These rules are too large to solve for two players: {size:,} scores each, in steps "
            f"of {grid.house.unit:,}, make {cost}.\nLower the target or use rounder scores. "
            "Simulated tournaments, --method estimate, and advice without --scores still work."
        )


def seat_at(grid: Grid, scores: tuple[int, ...], farkles: tuple[int, ...], place: int = 0) -> Seat:
    """From the two players' points and streaks."""
    score, other = (points // grid.house.unit for points in scores)
    return Seat(score, other, farkles[0], farkles[1], int(other >= grid.house.target), place)


@part
def places(grid: Grid) -> int:
    return 1 + (grid.house.equal_turns | grid.unlike)


@part
def room_in(grid: Grid, seat: Seat) -> Any:
    """By the deficit on a last turn, so that any scores can stand for those with that deficit."""
    return room_at(grid.house, seat.score + seat.last * (grid.house.target - seat.other))


@part
def usual_turns(grid: Grid) -> int:
    """Turns are numbered by `[place, streak, other's streak, score, other's score]`. Then come the
    last turns, by `[deficit - 1, opened]`, for each place if the dice are unlike; and then a game
    that is lost, tied and won."""
    return places(grid) * (grid.streaks * grid.size) ** 2


@part
def all_turns(grid: Grid) -> int:
    return usual_turns(grid) + 2 * grid.deficits * (1 + grid.unlike)


@part
def turn_number(grid: Grid, seat: Seat) -> Any:
    floor, own = grid.house.floor, seat.place * grid.streaks + seat.streak
    streaks = own * grid.streaks + seat.other_streak
    usual = (streaks * grid.size + seat.score - floor) * grid.size + seat.other - floor
    deficit = np.minimum(seat.other - seat.score, grid.deficits) - 1
    deficit = deficit + grid.unlike * seat.place * grid.deficits
    return pick(seat.last > 0, usual_turns(grid) + 2 * deficit + is_opened(seat.score), usual)


@part
def _offers_below(size: int, total: Any) -> Any:
    return size * (total * size - (total * (total - 1) >> 1))


@part
def offer_number(grid: Grid, seat: Seat, level: Any) -> Any:
    """Of the bank of `level` that the other player has just made. Number 0 is no offer.

    Each total has a block of the banker's old scores by the mover's scores, skewed so that the
    pairs of one sum lie side by side. Last turns follow, by total and the banker's old lead;
    and then the same for a mover who has not opened, if such a one may press.
    """
    size, total = grid.size, level * grid.house.step
    before, own = seat.other - total - grid.house.floor, seat.score - grid.house.floor
    skew, block = before + own - size * (before + own >= size), _offers_below(size, size)
    usual = (seat.place * grid.streaks + seat.streak) * block + _offers_below(size, total)
    usual = usual + skew * (size - total) + before
    totals = np.minimum(total, grid.tallest) + (seat.score <= 0) * (grid.tallest + 1)
    last = places(grid) * grid.streaks * block + 2 * size * totals + size + before - own
    return pick(seat.last > 0, last, usual)


def all_offers(grid: Grid) -> int:
    house = grid.house
    last = 2 * grid.size * (grid.tallest + 1) * house.last_turns * (1 + house.press_unopened)
    return int(places(grid) * grid.streaks * _offers_below(grid.size, grid.size) + last)


@part
def next_seat(grid: Grid, seat: Seat, ending: int, level: Any) -> tuple[Seat, Any, Any]:
    """After this turn: the other player's seat, whether the game is over, and if they may press."""
    score, other, place = seat.score, seat.other, seat.place
    mover = Mover(score, seat.streak, place, seat.last, is_opened(other), other)
    after, theirs = end_turn(grid.house, mover, ending, level), places(grid) - 1 - place
    follower = Seat(other, after.score, seat.other_streak, after.streak, after.last_turns, theirs)
    return follower, after.over, after.may_press & (after.over == 0)


@part
def next_number(grid: Grid, follower: Seat, over: Any) -> Any:
    """Of what `next_seat` found: a turn, or the game's outcome."""
    outcome = all_turns(grid) + 1 + np.sign(follower.score - follower.other)
    return pick(over, outcome, turn_number(grid, follower))


@part
def scoreless_chance(grid: Grid, wins: Floats, seat: Seat, ending: int) -> Any:
    """The mover's, after a `FARKLE` or a `STOP`."""
    follower, over, _ = next_seat(grid, seat, ending, 0)
    return 1 - wins[next_number(grid, follower, over)]
