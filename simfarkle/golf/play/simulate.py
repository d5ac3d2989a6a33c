"""Holes and matches by the million."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.policies.lineups import Lineup
from simfarkle.core.report.estimates import Estimate
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.runner import Run
from simfarkle.core.run.seating import Played, new_roster, take_seats
from simfarkle.core.run.seeds import Bits
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.choices import Choices, choices_of
from simfarkle.golf.model.hole import Holes, deal_hole, new_holes, play_out, points_of
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.rules import Rules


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
