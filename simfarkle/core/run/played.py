"""A tournament's games one by one, where a tally would add them up."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.run.jobs import Job, Tally
from simfarkle.core.run.seeds import Bits


class Played(NamedTuple):
    """Some consecutive games. Policies are numbered from 0, in the order given."""

    starters: Ints
    turns: Ints
    scores: Ints
    """`[policy, game]`"""
    winners: Ints
    """A bit for each policy that won or tied; none if the game was stopped unfinished."""

    @classmethod
    def blank(cls, players: int, games: int) -> "Played":
        """For a kernel to fill in."""
        shapes = (games, games, (players, games), games)
        return cls(*(np.zeros(shape, np.int64) for shape in shapes))

    def tally(self) -> Tally:
        """A tournament's `outcomes`, and the sum of the turns and of their squares."""
        players, turns = len(self.scores), self.turns.astype(np.int64)
        cells = self.starters.astype(np.int64) << players | self.winners
        outcomes = np.bincount(cells, minlength=players << players).reshape(players, -1)
        return {"outcomes": outcomes, "turns": np.array([turns.sum(), turns @ turns])}


EachGame = Callable[[Bits, int, int], Played]


def each_game(job: Job) -> EachGame:
    """A tournament's `play` has this method beside its call, and both play the same games."""
    play: Any = job.play
    method: EachGame = play.each_game
    return method


def with_lengths(job: Job) -> Job:
    """A tournament's games, tallied as `Played.tally` does."""
    arguments = {**job.arguments, "tally": "lengths"}
    return replace(job, play=_Tallied(each_game(job)), arguments=arguments)


@dataclass(frozen=True)
class _Tallied:
    play: EachGame

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        return self.play(key, start, stop).tally()
