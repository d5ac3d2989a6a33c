"""Who plays each game of a tournament, where they sit, and how the games ended.

Policies are numbered from 0 in the order given, and seat `game % players` starts.
"""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints, Record
from simfarkle.core.jit.kernels import inline, kernel
from simfarkle.core.policies.seats import SEATS
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.streams import below, draw, trial_stream


@dataclass(frozen=True)
class Seating:
    """With more policies than players, the games go round every table that they can make."""

    policies: int
    players: int
    shuffle: bool = False

    @property
    def tables(self) -> int:
        return math.comb(self.policies, self.players)

    def seats(self, key: Bits, start: int, stop: int) -> Ints:
        """`[seat, game]`: the policy that sits there. One column stands for all, if they agree."""
        places = np.arange(self.players)[:, None]
        if self.tables == 1 and not self.shuffle:
            return places
        games = np.arange(start, stop)
        if self.shuffle:
            order = _drawn_orders(key, start, stop, self.players)
        else:
            order = (places + games // self.tables) % self.players
        if self.tables > 1:
            order = np.take_along_axis(self._members(games % self.tables), order, axis=0)
        return np.take_along_axis(order, (places - games) % self.players, axis=0)

    def _members(self, tables: Ints) -> Ints:
        """`[member, table]`: its policies, lowest first, by the combinatorial number system."""
        members = np.empty((self.players, len(tables)), np.int64)
        for member in reversed(range(self.players)):
            ways = np.array([math.comb(count, member + 1) for count in range(self.policies)])
            members[member] = np.searchsorted(ways, tables, side="right") - 1
            tables = tables - ways[members[member]]
        return members


@kernel
def _drawn_orders(key: Bits, start: int, stop: int, players: int) -> Ints:
    """`[place, game]`: a turn order for each game, by Fisher and Yates."""
    orders = np.empty((players, stop - start), np.int64)
    for game in range(stop - start):
        for place in range(players):
            other = below(draw(trial_stream(key, start + game), 1 + place), place + 1)
            orders[place, game] = orders[other, game]
            orders[other, game] = place
    return orders


def new_roster(policies: int) -> NDArray[np.void]:
    """For a card game's `Lineup` to fill in: what `take_seats` needs of each policy."""
    return np.zeros(policies, [("answer", np.intp, SEATS["answer"].shape[1]), ("mind", np.intp)])


@inline
def take_seats(seats: Record, roster: NDArray[np.void], seating: Ints, game: int) -> None:
    for seat in range(len(seating)):
        number = seats.policy[seat] = seating[seat, min(game, seating.shape[1] - 1)]
        policy = roster[number]
        seats.mind[seat] = policy.mind
        for question in range(len(policy.answer)):
            seats.answer[seat, question] = policy.answer[question]


@dataclass(frozen=True)
class Played:
    """Some consecutive games, by seat."""

    seats: Ints
    """As `Seating.seats` gives them."""
    starters: Ints
    turns: Ints
    scores: Ints
    """`[seat, game]`"""
    winners: Ints
    """A bit for each seat that won or tied; none if the game was stopped unfinished."""
    counts: Tally = field(default_factory=dict)
    """Whatever else the game adds up, such as Trash's hands."""

    def by_policy(self) -> "Played":
        """The games of one table, as if each policy had kept the seat of its own number."""
        players, games = self.scores.shape
        in_order = np.arange(players)[:, None]
        if np.array_equal(self.seats, in_order):
            return self
        scores = np.empty_like(self.scores)
        np.put_along_axis(scores, self.seats, self.scores, axis=0)
        winners = ((self.winners >> in_order & 1) << self.seats).sum(axis=0)
        starters = self.seats[self.starters, np.arange(games)]
        return Played(in_order, starters, self.turns, scores, winners, self.counts)

    def outcomes(self) -> Ints:
        """`[starter, winners]`: how many games went so."""
        players = len(self.scores)
        cells = self.starters.astype(np.int64) << players | self.winners
        return np.bincount(cells, minlength=players << players).reshape(players, -1)

    def places(self) -> Ints:
        """The `outcomes`, with the seats of each game numbered from its starter."""
        players, winners = len(self.scores), self.winners.astype(np.int64)
        in_turn = (winners << players | winners) >> self.starters & (1 << players) - 1
        return np.bincount(in_turn, minlength=players << players).reshape(players, -1)

    def lengths(self) -> Ints:
        """The sum of the turns, and of their squares."""
        turns = self.turns.astype(np.int64)
        return np.array([turns.sum(), turns @ turns])

    def score_sums(self, policies: int) -> Tally:
        """The `sums` and `products` of a `Paired`, by policy."""
        scores = self.scores.astype(np.int64)
        sums = self.products(scores, np.ones_like(scores), policies).diagonal()
        return {"sums": sums, "products": np.tril(self.products(scores, scores, policies))}

    def products(self, first: Ints, second: Ints, policies: int) -> Ints:
        """`[i, j]`: policy i's `first` times policy j's `second`, summed over the games of both.

        Each is by `[seat, game]`.
        """
        if self.seats.shape[1] == 1:
            table = np.zeros((policies, policies), np.int64)
            table[self.seats, self.seats.T] = first @ second.T
            return table
        cells = np.zeros(policies * policies, np.int64)
        for one, other in itertools.product(range(len(self.seats)), repeat=2):
            at = self.seats[one] * policies + self.seats[other]
            np.add.at(cells, at, first[one] * second[other])
        return cells.reshape(policies, policies)
