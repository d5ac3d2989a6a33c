"""Holes and matches by the million, and rollouts of several moves on the same deals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.notation import FACE_DOWN
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.estimates import Estimate
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.runner import Run
from simfarkle.core.run.seating import Played, new_roster, take_seats
from simfarkle.core.run.streams import deal, shuffle_by, trial_stream
from simfarkle.golf.model.hole import (
    Holes,
    deal_hole,
    make_move,
    margin_of,
    new_holes,
    play_out,
    points_of,
)
from simfarkle.golf.model.table import BY_SLOT, Choices, choices_of
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.rules import Rules

UNSCRIPTED = -1
_POSITION, _DEALT, _PLAYED = range(3)


@kernel
def _play_matches(
    holes: Holes,
    roster: NDArray[np.void],
    choices: Choices,
    key: Bits,
    start: int,
    seats: Ints,
    starters: Ints,
    turns: Ints,
    scores: Ints,
) -> int:
    """Fill in `turns` and `scores`, and return how many holes stalled."""
    hole = holes[0]
    table = hole.table
    players, totals, stalled = table.players, table.totals, 0
    for match in range(len(turns)):
        take_seats(hole.seats, roster, seats, match)
        for player in range(players):
            totals[player] = 0
        for number in range(table.holes):
            starter = (starters[match] + number) % players
            deal_hole(hole, trial_stream(key, start + match), number, starter)
            play_out(hole, choices)
            stalled += hole.stalled
            turns[match] += table.turns
            for player in range(players):
                totals[player] += points_of(hole, player)
        for player in range(players):
            scores[player, match] = totals[player]
    return stalled


class GolfEngine:
    """Plays whole matches; or, with `one_hole`, single holes that the first seat starts."""

    least_chunk = 1

    def __init__(
        self, rules: Rules, field: Sequence[Policy], players: int, one_hole: bool = False
    ) -> None:
        self._rules, self.lineup, self._one_hole = rules, Lineup(field, rules), one_hole

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        holes, players = new_holes(self._rules), len(seats)
        starters = np.arange(start, stop) % players
        if self._one_hole:
            holes["table"]["holes"], starters[:] = 1, 0
        turns, scores = np.zeros_like(starters), np.empty((players, stop - start), np.int64)
        roster, choices = new_roster(len(self.lineup.minds)), choices_of(self.lineup.minds)
        with self.lineup.seated(roster):
            stalled = _play_matches(
                holes, roster, choices, key, start, seats, starters, turns, scores
            )
        winners = (1 << np.arange(players)) @ (scores == scores.min(axis=0))
        return Played(seats, starters, turns, scores, winners, {"stalled": np.array([stalled])})

    def tally(self, games: Played) -> Tally:
        scores = games.score_sums(len(self.lineup.minds))
        return {**scores, **games.counts, "turns": games.lengths()[:1]}


def margin_over_others(run: Run, player: int, holes: int = 1) -> Estimate:
    """A player's points a hole less the others' mean, from a run at one table."""
    sums, products = (run.tally[key].astype(object) for key in ("sums", "products"))
    others = len(sums) - 1
    weights = np.where(np.arange(len(sums)) == player, others, -1).astype(object)
    squares = weights @ (products + np.tril(products, -1).T) @ weights
    return Estimate.from_sums(run.trials, weights @ sums, squares, 1 / (others * holes))


@kernel
def _roll_out(
    holes: Holes,
    key: Bits,
    start: int,
    stop: int,
    scripts: Ints,
    margins: Ints,
    points: Ints,
) -> int:
    dealt, played = holes[_DEALT], holes[_PLAYED]
    stalled = 0
    for trial in range(start, stop):
        holes[_DEALT] = holes[_POSITION]
        shuffle_by(dealt.deck, trial_stream(key, trial))
        for player in range(dealt.table.players):
            for slot in range(1, BY_SLOT):
                if dealt.cards[player, slot] == FACE_DOWN:
                    dealt.cards[player, slot] = deal(dealt.deck)
        mover = dealt.table.player
        for move in range(len(scripts)):
            holes[_PLAYED] = holes[_DEALT]
            for step in range(scripts.shape[1]):
                if scripts[move, step] != UNSCRIPTED:
                    make_move(played, scripts[move, step])
            play_out(played)
            margins[move, trial - start] = margin_of(played, mover)
            points[move] += points_of(played, mover)
            stalled += played.stalled
    return stalled


@dataclass(frozen=True, eq=False)
class RolloutPlayer:
    position: Holes
    """One hole, whose stock holds the face-down cards too."""
    lineup: Lineup
    scripts: Ints
    """Each move, as the answers that make it."""

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        holes = np.repeat(self.position, 3)
        margins = np.zeros((len(self.scripts), stop - start), np.int64)
        points = np.zeros(len(self.scripts), np.int64)
        with self.lineup.seated(holes[_POSITION]["seats"]):
            stalled = _roll_out(holes, key, start, stop, self.scripts, margins, points)
        moments = {"sums": margins.sum(axis=1), "products": margins @ margins.T}
        return {**moments, "points": points, "stalled": np.array([stalled])}
