"""The games of a Farkle tournament."""

from collections.abc import Sequence

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.seating import Played
from simfarkle.core.run.seeds import Bits
from simfarkle.farkle.model.pools import Pool
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.play.arena import Arena
from simfarkle.farkle.play.games import games_from, new_games
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.rules import Rules


class FarkleEngine:
    """From a `standing`, the first policy always moves first. `pools` are by policy."""

    def __init__(
        self,
        rules: Rules,
        field: Sequence[Policy],
        players: int,
        standing: Standing | None = None,
        pools: tuple[Pool, ...] = (),
    ) -> None:
        self._rules, self._standing = rules, standing
        self._arena = Arena(rules, field, players, pools=pools)
        self.least_chunk = self._arena.least_chunk

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        starts, starters = new_games(seats.T), np.arange(start, stop) % len(seats)
        if self._standing:
            starts, starters = games_from(self._rules, 1, self._standing), np.zeros_like(starters)
            starts.policies[:] = seats.T
        winners, turns, scores = self._arena.play(
            starts, key, start, stop, rotates=not self._standing, paired=seats.shape[1] == 1
        )
        return Played(
            seats, starters, turns.ravel(), scores.reshape(len(seats), -1), winners.ravel()
        )

    def tally(self, games: Played) -> Tally:
        return {"turns": games.lengths()}
