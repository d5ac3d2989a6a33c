"""Holes and matches by the million."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.jit.kernels import kernel
from simfarkle.core.policies.seats import Lineup
from simfarkle.core.report.estimates import Estimate
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.runner import Run
from simfarkle.core.run.seating import Played, new_roster, take_seats
from simfarkle.core.run.streams import trial_stream
from simfarkle.golf.model.baseline import NO_LIMIT
from simfarkle.golf.model.hole import Holes, add_to_totals, deal_hole, new_holes, play_out
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.policies.simple_players import THRESHOLD_MIND
from simfarkle.golf.rules import Rules


class Standing(NamedTuple):
    """A match before one of its holes."""

    played: int
    """The holes so far."""
    totals: tuple[int, ...]


def match_holes(rules: Rules, standing: Standing | None, count: int = 1) -> Holes:
    """Records for a match that starts there, or else at its beginning."""
    holes = new_holes(rules, count)
    holes["table"]["holes"] = rules.holes
    if standing:
        holes["first_hole"] = holes["table"]["hole"] = standing.played
    return holes


@kernel
def _play_matches(
    holes: Holes,
    roster: NDArray[np.void],
    limits: Ints,
    key: Bits,
    start: int,
    seats: Ints,
    starters: Ints,
    turns: Ints,
    lengths: Ints,
    scores: Ints,
) -> int:
    """Play on from `scores`, fill in `turns` and `lengths`, and return how many holes stalled."""
    hole = holes[0]
    table = hole.table
    players, totals, stalled = table.players, table.totals, 0
    for match in range(len(turns)):
        take_seats(hole.seats, roster, seats, match)
        for player in range(players):
            totals[player] = scores[player, match]
        over = False
        while not over:
            starter = (starters[match] + lengths[match]) % players
            number = hole.first_hole + lengths[match]
            deal_hole(hole, trial_stream(key, start + match), number, starter)
            play_out(hole, limits)
            over = add_to_totals(hole)
            stalled += hole.stalled
            turns[match] += table.turns
            lengths[match] += 1
        for player in range(players):
            scores[player, match] = totals[player]
    return stalled


class GolfEngine:
    """Plays matches, from a `standing` by policy if one is given; or, with `one_hole`, single holes
    that the first seat starts."""

    least_chunk = 1

    def __init__(
        self,
        rules: Rules,
        field: Sequence[Policy],
        players: int,
        one_hole: bool = False,
        standing: Standing | None = None,
    ) -> None:
        self._rules, self.lineup = rules, Lineup(field, rules)
        self._one_hole, self._standing = one_hole, standing
        self._totals = np.array(standing.totals if standing else [0] * len(field))

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        rules, minds, players = self._rules, self.lineup.minds, len(seats)
        holes, starters = match_holes(rules, self._standing), np.arange(start, stop) % players
        if self._one_hole:
            holes["table"]["holes"], starters[:] = 0, 0
        turns, lengths = np.zeros_like(starters), np.zeros_like(starters)
        scores = self._totals[seats] + np.zeros_like(starters)
        roster = new_roster(len(minds))
        limits = np.array([m["limit"][0] if m.dtype == THRESHOLD_MIND else NO_LIMIT for m in minds])
        with self.lineup.seated(roster):
            stalled = _play_matches(
                holes, roster, limits, key, start, seats, starters, turns, lengths, scores
            )
        winners = (1 << np.arange(players)) @ (scores == scores.min(axis=0))
        counts = {"stalled": np.array([stalled]), "holes": lengths}
        return Played(seats, starters, turns, scores, winners, counts)

    def tally(self, games: Played) -> Tally:
        policies = len(self.lineup.minds)
        scored = replace(games, scores=games.scores - self._totals[games.seats])
        tally = scored.score_sums(policies)
        tally |= {"stalled": games.counts["stalled"], "turns": games.lengths()[:1]}
        if self._rules.score_limit and not self._one_hole:  # so matches differ in length
            holes = np.broadcast_to(games.counts["holes"], games.scores.shape)
            by = {"holes": np.ones_like(holes), "hole_squares": holes, "by_holes": scored.scores}
            for name, factor in by.items():
                tally[name] = games.products(holes, factor, policies).diagonal()
        return tally


def margin_over_others(run: Run, player: int, holes: float = 1) -> Estimate:
    """A player's points a hole less the others' mean, from a run at one table."""
    sums, products = (run.tally[key].astype(object) for key in ("sums", "products"))
    others = len(sums) - 1
    weights = np.where(np.arange(len(sums)) == player, others, -1).astype(object)
    squares = weights @ (products + np.tril(products, -1).T) @ weights
    return Estimate.from_sums(run.trials, weights @ sums, squares, 1 / (others * holes))
