"""Two Farkle players' solution, made small enough for a page.

Fresh turns are all there. What a press adds would take 80 MB, so it is kept at some *knots*.
"""

import numpy as np

from simfarkle.core.arrays import Floats, Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.value.two.grid import (
    Grid,
    Seat,
    Values,
    make_grid,
    offer_number,
    places,
    turn_number,
    usual_turns,
)
from simfarkle.farkle.value.two.values import best_values
from simfarkle.publish.companion.packing import Data, packed_chances

_MOST_WINS, _MOST_GAINS, _MOST_LAST = 1_200_000, 1_500_000, 300_000
_FINEST_SPACING = 0.06


def duel_tables(rules: Rules) -> Data:
    grid, too_large = make_grid(rules), SimfarkleError("These rules are too large for a page.")
    if rules.rounds or usual_turns(grid) > _MOST_WINS:
        raise too_large
    _, values = best_values(rules)
    levels = _last_levels(grid)
    if len(levels) * 2 * grid.size * values.gains.shape[1] > _MOST_LAST:
        raise too_large
    return {
        "wins": packed_chances(values.wins[: usual_turns(grid)]),
        **_press_gains(grid, values),
        "last_levels": levels.tolist(),
        "period": grid.period,
        "last_turns": packed_chances(_last_turns(grid, values, levels)),
    }


def _press_gains(grid: Grid, values: Values) -> Data:
    house, spacing = grid.house, _FINEST_SPACING
    highest = (grid.size - 1) // house.step // grid.period
    cases = places(grid) * grid.streaks * values.gains.shape[1]
    while True:
        opened = _knots(house.target - 1, spacing, ends=2)
        scores = np.unique([*opened, *-_knots(-house.floor, 3 * spacing, ends=1)])
        levels = _knots(highest, spacing, ends=1) * grid.period
        if cases * len(scores) ** 2 * len(levels) <= _MOST_GAINS:
            break
        spacing *= 1.1
    place, streak, own, other, level = np.ix_(
        np.arange(places(grid)), np.arange(grid.streaks), scores, scores, levels
    )
    # A bank leaves its banker no lower than itself, so knots below that borrow from the least.
    other = np.maximum(other, level * house.step + house.floor)
    offers = offer_number(grid, Seat(own, other, streak, 0, 0, place), level) * (level > 0)
    gains = packed_chances(np.moveaxis(values.gains[offers], -1, 2))
    return {"scores": scores.tolist(), "levels": levels.tolist(), "gains": gains}


def _knots(last: int, spacing: float, ends: int) -> Ints:
    """From 0 to `last`, closest near 0, and with two `ends` near `last` too."""
    knots = [0]
    while knots[-1] < last:
        near = min(2 * knots[-1], last - knots[-1]) if ends == 2 else knots[-1]
        knots.append(min(knots[-1] + max(int(spacing * near), 1), last))
    return np.array(knots)


def _last_levels(grid: Grid) -> Ints:
    """Past the gate, only the banker's old lead matters to a press on the last turn. So the highest
    levels, where a fresh start is worth least, stand for all of those."""
    step, beyond = grid.house.step, grid.tallest // grid.house.step + 1
    high = np.arange(max(beyond - grid.period, 0), beyond)
    levels = np.append(np.arange(min(-(-grid.gate // step), high[0])), high)
    return levels[: len(levels) * grid.house.last_turns]


def _last_turns(grid: Grid, values: Values, levels: Ints) -> Floats:
    """`[opened, level, offer, the banker's old lead + size]`: the better of pressing and not."""
    score, level, lead = np.ix_(np.arange(2), levels, np.arange(-grid.size, grid.size))
    other = score + lead + level * grid.house.step
    may_press = (other > score) & (level > 0) & (score + grid.house.press_unopened > 0)
    seat = Seat(score, np.maximum(other, score + 1), last=1)
    gains = values.gains[offer_number(grid, seat, level) * may_press]
    chances: Floats = values.wins[turn_number(grid, seat)][..., None] + gains
    return np.moveaxis(chances, -1, 2)
