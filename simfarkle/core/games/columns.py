"""From played games to the columns of their rows, and to counts of their lengths and margins."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.arrays import Ints
from simfarkle.core.games.shares import WHOLE_WIN, share_table
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.seating import Played
from simfarkle.core.run.seeds import Bits

Columns = dict[str, NDArray[Any]]
_SENT = ("seats", "starters", "turns", "scores", "winners")


def column_names(players: int) -> list[str]:
    own = [f"{kind}_{number}" for number in range(1, players + 1) for kind in ("score", "share")]
    return ["game", "starter", "turns", *own]


def columns_of(games: Played, first: int) -> Columns:
    """For games that follow `first` others. Games and policies are numbered from 1."""
    players, count = games.scores.shape
    whole = [np.arange(first + 1, first + count + 1), games.starters + 1, games.turns]
    values: list[NDArray[Any]] = [each.astype(np.int64, copy=False) for each in whole]
    for scores, shares in zip(games.scores, share_table(players) / WHOLE_WIN, strict=True):
        values += [scores.astype(np.int64, copy=False), shares.take(games.winners)]
    return dict(zip(column_names(players), values, strict=True))


def margins_of(games: Played, lowest_wins: bool) -> Ints:
    """For each finished game, the winner's lead over the best of the rest; 0 in a tie."""
    winner, rest = np.full((2, len(games.turns)), np.iinfo(np.int64).min // 2, np.int64)
    for policy, scores in enumerate(-games.scores if lowest_wins else games.scores):
        # Of tied winners, all but the first count among the rest.
        first = games.winners & (2 << policy) - 1 == 1 << policy
        winner, rest = (
            np.where(first, scores, winner),
            np.where(first, rest, np.maximum(rest, scores)),
        )
    margins: Ints = (winner - rest)[games.winners > 0]
    return margins


@dataclass(frozen=True)
class Describer:
    """A `Job`'s `play` for `stream`: the games, with the counting done where they were played."""

    play: Callable[[Bits, int, int], Played]
    lowest_wins: bool

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        games = self.play(key, start, stop).by_policy()
        return {name: getattr(games, name) for name in _SENT} | {
            "outcomes": games.outcomes(),
            "lengths": np.array(np.unique(games.turns, return_counts=True)),
            "margins": np.array(np.unique(margins_of(games, self.lowest_wins), return_counts=True)),
        }


@dataclass
class Summary:
    """All that the words and the chart need, in memory that does not grow with the games."""

    outcomes: Ints
    lengths: Counter[int] = field(default_factory=Counter)
    margins: Counter[int] = field(default_factory=Counter)

    def add(self, part: Tally) -> Played:
        """Count a chunk from a `Describer`, and return its games."""
        self.outcomes += part["outcomes"]
        for counts, name in ((self.lengths, "lengths"), (self.margins, "margins")):
            counts.update(dict(zip(*part[name].tolist(), strict=True)))
        seats, starters, turns, scores, winners = (part[name] for name in _SENT)
        return Played(seats, starters, turns, scores, winners)


def quantile(counts: Counter[int], share: float) -> int:
    """The least value that this share of the games do not exceed."""
    values = sorted(counts)
    below = np.cumsum([counts[value] for value in values])
    return values[int(np.searchsorted(below, share * below[-1]))]
