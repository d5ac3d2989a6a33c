"""What the shared verbs need of a game, a contest of policies in it, and their shares of the wins.

One table's games are counted in `outcomes[starter, winners]`, where bit p of `winners` says that
policy p won or tied. `places` is the same by turn order, where policies change seats.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from simfarkle.core.arrays import Ints
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_count, parse_switch
from simfarkle.core.policies.base import identity, job_arguments, settings
from simfarkle.core.report.estimates import Shares
from simfarkle.core.report.table import Rules
from simfarkle.core.rules import GameRules
from simfarkle.core.run.checkpoints import stored_arguments
from simfarkle.core.run.jobs import Bits, Job, Tally, seed_key
from simfarkle.core.run.seating import Played, Seating

WHOLE_WIN = 840  # divides evenly among up to eight tied players


def no_outcomes(players: int) -> Ints:
    return np.zeros((players, 1 << players), np.int64)


def share_table(players: int) -> Ints:
    """`[player, winners]`: its share of `WHOLE_WIN`."""
    won = np.arange(1 << players) >> np.arange(players)[:, None] & 1
    shares: Ints = won * WHOLE_WIN // np.maximum(won.sum(axis=0), 1)
    return shares


def win_tally(games: Played, seating: Seating) -> Tally:
    if seating.tables == 1:
        places = {"places": games.places()} if seating.shuffle else {}
        return {"outcomes": games.by_policy().outcomes(), **places}
    shares = share_table(seating.players)[:, games.winners]
    present = np.ones_like(shares)
    return {
        "places": games.places(),
        "meetings": games.products(present, present, seating.policies),
        "wins_beside": games.products(shares, present, seating.policies),
        "win_products": games.products(shares, shares, seating.policies),
    }


def unfinished_games(tally: Tally) -> int:
    return int(_by_turn_order(tally)[:, 0].sum())


def games_of_each(tally: Tally) -> int:
    """How many games each policy played."""
    if "outcomes" in tally:
        return int(tally["outcomes"].sum())
    return max(int(tally["meetings"].diagonal().min()), 1)


def win_shares(tally: Tally) -> Shares:
    """Each policy's share of the games that it played."""
    if "outcomes" in tally:
        return _shares_of(tally["outcomes"], by_seat=False)
    meetings, beside, products = (
        tally[name].astype(float) for name in ("meetings", "wins_beside", "win_products")
    )
    means = beside.diagonal() / np.maximum(meetings.diagonal(), 1)
    crossed = beside * means
    spread = products - crossed - crossed.T + np.outer(means, means) * meetings
    # The sums that would give these means and errors, had all played the same games.
    games, whole = games_of_each(tally), np.vectorize(round, otypes=[object])
    sums = whole(games * means)
    return Shares(games, sums, whole(spread) - np.outer(-sums, sums) // games, 1 / WHOLE_WIN)


def seat_shares(tally: Tally) -> Shares:
    """The share of each place in the turn order."""
    return _shares_of(_by_turn_order(tally), by_seat=True)


def _by_turn_order(tally: Tally) -> Ints:
    return tally["places" if "places" in tally else "outcomes"]


def _shares_of(outcomes: Ints, by_seat: bool) -> Shares:
    players = len(outcomes)
    shares = share_table(players)
    sums, products = np.zeros(players, np.int64), np.zeros((players, players), np.int64)
    for starter, counts in enumerate(outcomes):
        seen = np.roll(shares, -starter, axis=0) if by_seat else shares
        sums += seen @ counts
        products += (seen * counts) @ seen.T
    return Shares(int(outcomes.sum()), sums, products, 1 / WHOLE_WIN)


class Engine(Protocol):
    """Plays whole games among some policies. It pickles, and is safe on several threads."""

    @property
    def least_chunk(self) -> int: ...

    def play(self, key: Bits, start: int, stop: int, seats: Ints) -> Played:
        """The games from `start` up to `stop`, with the `seats` of a `Seating`."""

    def tally(self, games: Played) -> Tally:
        """The sums behind the game's own `Figures`."""


class Figures(NamedTuple):
    """What a game adds to the result of a tournament."""

    headline: Mapping[str, Any]
    notes: Sequence[str]


@dataclass(frozen=True)
class Game:
    rules: type[GameRules]
    one_policy: Callable[[Any], Any]
    many_policies: Callable[[Any, Iterable[str]], tuple[list[Any], list[str]]]
    most_players: int
    engine: Callable[[Rules, Sequence[Any], int], Engine]
    """From the rules, the policies and the number of players."""
    figures: Callable[[Rules, Tally, int, Seating], Figures]
    """From the rules, the tally, and the number of games."""
    usual_field: Sequence[str] = ()
    noun: str = "game"
    plural: str = "games"
    score_unit: str = "point"
    lowest_wins: bool = False
    for_players: Callable[[Rules, int], Rules] = lambda rules, players: rules
    """The rules for so many players, if they name the number."""
    default_notes: Callable[[Rules, Sequence[Any]], Sequence[str]] = lambda rules, policies: ()
    """What these policies do where they were not told."""


def shuffles(shuffle: object, players: int, checkpoint: PathLike | None = None) -> bool:
    """As asked; or as the checkpoint began; or else wherever it matters whom you follow."""
    if shuffle is not None:
        return parse_switch(shuffle, "shuffle")
    if stored := stored_arguments(checkpoint):
        return bool(stored.get("shuffle"))
    return players > 2


class Contest:
    """Policies, their rules and their seating, checked before anything is solved for them."""

    def __init__(
        self,
        game: Game,
        policies: object,
        rules: Any,
        *,
        players: Count | None = None,
        shuffle: object = None,
        checkpoint: PathLike | None = None,
    ) -> None:
        self.game, rules = game, game.rules.load(rules)
        self.field, self.names = game.many_policies(policies, game.usual_field)
        seats = _seats(game, len(self.field), players)
        self.rules = game.for_players(rules, seats)
        self.seating = Seating(len(self.field), seats, shuffles(shuffle, seats, checkpoint))
        self.twins = [f"{identity(policy)} {settings(policy)}" for policy in self.field]
        """Policies with the same item play alike."""
        self._start, self.asked = "", dict[str, Any]()

    def start_from(self, words: str, options: Mapping[str, Any]) -> None:
        """Where games start, if not at their beginning: for a title, and as a result's keys."""
        self._start, self.asked = f"{words}, ", dict(options)

    @property
    def setting(self) -> str:
        """How the seats are given out, for a title."""
        if self.seating.tables > 1:
            order = (
                "" if self.seating.shuffle or self.seating.players == 2 else ", in the order given"
            )
            return f"at every table of {self.seating.players}{order}"
        seats = "the seats drawn anew" if self.seating.shuffle else "the starter rotating"
        return self._start + seats

    def engine(self) -> Engine:
        return self.game.engine(self.rules, self.field, self.seating.players)

    def job(self, games: int, engine: Engine | None = None, **asked: Any) -> Job:
        """Rounded up to as many games at each table. `asked` are a game's own options."""
        seating = self.seating
        if games < seating.tables:
            raise SimfarkleError(
                f"{seating.policies} policies make {seating.tables:,} tables of {seating.players}, "
                f"and each must play. Give --games {seating.tables} or more, or fewer policies."
            )
        if seating.shuffle:
            asked["shuffle"] = True
        if seating.tables > 1:
            asked["players"] = seating.players
        play = Games(engine or self.engine(), seating)
        arguments = job_arguments("tournament", self.rules, self.field, **self.asked, **asked)
        trials = games + -games % seating.tables
        return Job(play, trials, "games", arguments, play.engine.least_chunk)

    def seats_in(self, seed: int, trial: int) -> list[int]:
        """The policy in each seat, in one game."""
        seats: list[int] = self.seating.seats(seed_key(seed), trial, trial + 1)[:, 0].tolist()
        return seats


def _seats(game: Game, policies: int, players: Count | None) -> int:
    seats = policies if players is None else parse_count(players, "players", 2, game.most_players)
    if not 2 <= seats <= game.most_players:
        more = ", or rank more with tournament --players N" if seats > 2 else ""
        raise SimfarkleError(
            f"{game.rules.GAME.capitalize()} is for 2 to {game.most_players} players, not {seats}. "
            f"Give one policy for each seat{more}."
        )
    if seats > policies:
        raise SimfarkleError(
            f"A table of {seats} needs {seats} policies or more, not {policies}. "
            "Name a policy again to give it another seat."
        )
    return seats


@dataclass(frozen=True)
class Games:
    """A tournament's `Job.play`."""

    engine: Engine
    seating: Seating

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        games = self.each(key, start, stop)
        return win_tally(games, self.seating) | self.engine.tally(games)

    def each(self, key: Bits, start: int, stop: int) -> Played:
        return self.engine.play(key, start, stop, self.seating.seats(key, start, stop))
