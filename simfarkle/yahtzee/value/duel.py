"""The last rounds between two players who both play to win, exactly.

A position is the mover's row, the other's row and the mover's lead. With W the mover's chance,

    worth(fill) = 1 - W(the other's row, the mover's next row, -(lead + points))

and `solve_turn` does the rest. Only the leads that play can reach are solved, from the end back.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Bools, Floats, Ints
from simfarkle.core.jit.kernels import inline
from simfarkle.yahtzee.model.state import Standing
from simfarkle.yahtzee.model.tables import (
    Game,
    boxes_left,
    first_alike,
    game_tables,
    legal_fills,
    row_cards,
    row_of,
)
from simfarkle.yahtzee.rules import Rules
from simfarkle.yahtzee.value.needs import most_to_come
from simfarkle.yahtzee.value.points import fill_outcomes
from simfarkle.yahtzee.value.turn import LANES, Scratch, lean_kernel, new_scratch, solve_turn

_ROUNDING = 1e-14
"""A chance this near to 1 is a certainty, whose complement must be no chance at all."""


class _Stage(NamedTuple):
    """The rows that one player can be on after some number of turns."""

    cards: Ints
    most: Ints
    """A bound on the points to come."""
    starts: Ints
    scores: Ints
    """From `starts[row]` to `starts[row + 1]`: the scores with which that row is reached."""
    later: Ints
    """`[row, fill]`: the row of the next stage, or -1 if no roll allows the fill."""
    points: Ints


class _Chances(NamedTuple):
    """The mover's, at the start of one turn of the game."""

    least: int
    place: Ints
    """`[lead - least]`. Leads are numbered, as large bonuses leave long gaps between them."""
    values: Floats
    """`[the mover's row, the other's row, place]`"""


def duel_worths(rules: Rules, mover: Standing, rival: Standing) -> Floats:
    """`[fill]`: the mover's chance after it. The rival has as many boxes open, or one fewer."""
    game = game_tables(rules)
    sides, scratch = [_stages(rules, mover), _stages(rules, rival)], new_scratch(game)
    later = _Chances(0, np.zeros(0, np.int64), np.zeros((0, 0, 0)))
    slots = np.zeros((LANES, 3), int)
    for turn in range(len(sides[0]) + len(sides[1]) - 2, 0, -1):
        own, other = sides[turn % 2][turn // 2], sides[1 - turn % 2][(turn + 1) // 2]
        leads = np.unique(np.subtract.outer(np.unique(own.scores), np.unique(other.scores)))
        place = np.searchsorted(leads, np.arange(leads[0], leads[-1] + 1))
        now = _Chances(
            int(leads[0]), place, np.zeros((len(own.cards), len(other.cards), len(leads)))
        )
        _solve_turns(game, own, other, now, later, np.zeros(len(leads), bool), slots, scratch)
        later = now
    first, worths = sides[0][0], np.zeros(len(game.fill_box))
    fills = np.flatnonzero(first.later[0] >= 0)
    behind = rival.score - mover.score - first.points[0, fills]
    worths[fills] = 1 - later.values[0, first.later[0, fills], later.place[behind - later.least]]
    return worths


def _stages(rules: Rules, standing: Standing) -> list[_Stage]:
    game, most, stages = game_tables(rules), most_to_come(rules), []
    card_of = row_cards(game)
    rows, scores = np.array([row_of(game, standing.card, standing.upper)]), [{standing.score}]
    for _ in range(boxes_left(game, standing.card) + 1):
        cards = card_of[rows]
        points, after = (each.T for each in fill_outcomes(game, cards, game.row_upper[rows]))
        legal, later = _ever_legal(game, cards), np.full(after.shape, -1)
        futures = first_alike(rules, after[legal])
        _, firsts, later[legal] = np.unique(futures, return_index=True, return_inverse=True)
        starts = np.cumsum([0, *map(len, scores)])
        flat = np.array([score for each in scores for score in each])
        stages.append(_Stage(cards, most[rows], starts, flat, later, np.ascontiguousarray(points)))
        rows, reached = after[legal][firsts], [set[int]() for _ in firsts]
        for row, fill in np.argwhere(legal).tolist():
            gain = points.item(row, fill)
            reached[later[row, fill]].update([score + gain for score in scores[row]])
        scores = reached
    return stages


def _ever_legal(game: Game, cards: Ints) -> Bools:
    """`[card, fill]`: whether some roll allows it."""
    fills, legal = legal_fills(game, cards[:, None], np.arange(game.hands))
    allowed = np.zeros((len(cards), len(game.fill_box)), bool)
    allowed[np.nonzero(legal)[0], fills[legal]] = True
    return allowed


@lean_kernel
def _solve_turns(
    game: Game,
    own: _Stage,
    other: _Stage,
    now: _Chances,
    later: _Chances,
    reached: Bools,
    slots: Ints,
    scratch: Scratch,
) -> None:
    for row in range(len(own.cards)):
        lanes = 0
        for their_row in range(len(other.cards)):
            for place in range(len(reached)):
                reached[place] = False
            for score in own.scores[own.starts[row] : own.starts[row + 1]]:
                for theirs in other.scores[other.starts[their_row] : other.starts[their_row + 1]]:
                    lead = score - theirs
                    place = now.place[lead - now.least]
                    if reached[place] or lead < -own.most[row]:
                        continue
                    reached[place] = True
                    if lead > other.most[their_row]:
                        now.values[row, their_row, place] = 1.0
                    elif not own.cards[row] & (game.yahtzee_bit - 1):
                        now.values[row, their_row, place] = 0.5
                    else:
                        _offer_fills(own, row, their_row, lead, later, scratch.worth, lanes)
                        slots[lanes, 0], slots[lanes, 1], slots[lanes, 2] = row, their_row, place
                        lanes += 1
                        if lanes == LANES:
                            _solve_lanes(game, own.cards[row], slots, now.values, scratch)
                            lanes = 0
        if lanes:
            _solve_lanes(game, own.cards[row], slots[:lanes], now.values, scratch)


@inline
def _offer_fills(
    own: _Stage, row: int, their_row: int, lead: int, later: _Chances, worth: Floats, lane: int
) -> None:
    for fill in range(len(worth)):
        worth[fill, lane] = 0.0
        if own.later[row, fill] >= 0:
            place = later.place[-lead - own.points[row, fill] - later.least]
            worth[fill, lane] = 1 - later.values[their_row, own.later[row, fill], place]


@lean_kernel
def _solve_lanes(game: Game, card: int, slots: Ints, values: Floats, scratch: Scratch) -> None:
    solve_turn(game, card, scratch.worth, scratch.value)
    for lane in range(len(slots)):
        chance = scratch.value[0, lane]
        chance = 1.0 if chance > 1 - _ROUNDING else chance
        values[slots[lane, 0], slots[lane, 1], slots[lane, 2]] = chance
