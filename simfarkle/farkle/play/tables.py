"""The games of a tournament at one table: tallied, or one by one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.report.tournaments import no_outcomes
from simfarkle.core.run.jobs import Job, Tally
from simfarkle.core.run.played import Played
from simfarkle.core.run.seeds import Bits
from simfarkle.farkle.model.pools import Pool, dice_argument
from simfarkle.farkle.model.standing import Standing
from simfarkle.farkle.play.arena import Arena
from simfarkle.farkle.play.seating import drawn_seats
from simfarkle.farkle.play.state import Games, games_from, new_games
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.rules import Rules


def table_job(
    rules: Rules,
    field: Sequence[Policy],
    games: int,
    shuffle: bool = False,
    standing: Standing | None = None,
    pools: tuple[Pool, ...] = (),
) -> Job:
    """Games with a seat for each policy. From a `standing`, the first policy always moves first."""
    arena, asked = Arena(rules, field, len(field), pools=pools), dict[str, Any]()
    play: _InOrder | _Shuffled = _InOrder(arena, new_games([range(len(field))]), rotates=True)
    if shuffle:
        play, asked = _Shuffled(arena), {"shuffle": True}
    elif standing:
        start = games_from(rules, 1, standing)
        start["policies"][:, : len(field)] = range(len(field))
        play = _InOrder(arena, start, rotates=False)
        asked = {"scores": list(standing.scores), "seat": standing.place + 1}
    arguments = job_arguments("tournament", rules, field, **asked, **dice_argument(pools))
    return Job(play, games, "games", arguments, arena.least_chunk)


@dataclass(frozen=True)
class _InOrder:
    arena: Arena
    start: Games
    rotates: bool

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        players, outcomes = self.arena.players, no_outcomes(self.arena.players)
        (winners,), (turns,) = self.arena.play(self.start, key, start, stop, self.rotates)
        starters = players if self.rotates else 1
        for starter in range(starters):
            started = winners[(starter - start) % starters :: starters]
            outcomes[starter] = np.bincount(started, minlength=1 << players)
        turns = turns.astype(np.int64)
        return {"outcomes": outcomes, "turns": np.array([turns.sum(), turns @ turns])}

    def each_game(self, key: Bits, start: int, stop: int) -> Played:
        winners, turns, scores = self.arena.play_scored(self.start, key, start, stop, self.rotates)
        starters = np.arange(start, stop) % (self.arena.players if self.rotates else 1)
        return Played(starters, turns, scores, winners)


@dataclass(frozen=True)
class _Shuffled:
    """`outcomes` goes by the policy that started, as ever; `places` by the winners' turn order."""

    arena: Arena

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        players = self.arena.players
        seats, outcomes, places = (
            drawn_seats(key, start, stop, players),
            *map(no_outcomes, [players] * 2),
        )
        played = self.arena.play(new_games(seats), key, start, stop, rotates=False, paired=False)
        winners, turns = (each.reshape(-1).astype(np.int64) for each in played)
        np.add.at(outcomes, (seats[:, 0], _by_policy(winners, seats)), 1)
        np.add.at(places[0], winners, 1)
        return {
            "outcomes": outcomes,
            "places": places,
            "turns": np.array([turns.sum(), turns @ turns]),
        }

    def each_game(self, key: Bits, start: int, stop: int) -> Played:
        seats = drawn_seats(key, start, stop, self.arena.players)
        winners, turns, by_seat = self.arena.play_scored(
            new_games(seats), key, start, stop, rotates=False, paired=False
        )
        scores = np.empty_like(by_seat)
        np.put_along_axis(scores, seats.T, by_seat, axis=0)
        return Played(seats[:, 0], turns, scores, _by_policy(winners, seats))


def _by_policy(winners: Ints, seats: Ints) -> Ints:
    """From a bit for each seat that won, to a bit for each policy."""
    moved: Ints = ((winners[:, None] >> np.arange(seats.shape[1]) & 1) << seats).sum(axis=1)
    return moved
