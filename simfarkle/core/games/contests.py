"""What `tournament`, `games`, `replay` and `sweep` need of a game, and the contest they set up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from simfarkle.core.arrays import Ints
from simfarkle.core.games.shares import win_tally
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_count, parse_switch
from simfarkle.core.policies.base import identity, job_arguments, settings
from simfarkle.core.report.table import Rules
from simfarkle.core.rules.base import GameRules
from simfarkle.core.run.checkpoints import stored_arguments
from simfarkle.core.run.jobs import Job, Tally
from simfarkle.core.run.seating import Played, Seating
from simfarkle.core.run.seeds import Bits, seed_key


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

    @property
    def setting(self) -> str:
        """How the seats are given out, for a title."""
        if self.seating.tables > 1:
            order = (
                "" if self.seating.shuffle or self.seating.players == 2 else ", in the order given"
            )
            return f"at every table of {self.seating.players}{order}"
        return "the seats drawn anew" if self.seating.shuffle else "the starter rotating"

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
        arguments = job_arguments("tournament", self.rules, self.field, **asked)
        trials = games + -games % seating.tables
        return Job(play, trials, "games", arguments, play.engine.least_chunk)

    def seats_in(self, seed: int, trial: int) -> list[int]:
        """The policy in each seat, in one game."""
        seats: list[int] = self.seating.seats(seed_key(seed), trial, trial + 1)[:, 0].tolist()
        return seats


def _seats(game: Game, policies: int, players: Count | None) -> int:
    seats = policies if players is None else parse_count(players, "players", 2, game.most_players)
    if not 2 <= seats <= game.most_players:
        span = "2" if game.most_players == 2 else f"2 to {game.most_players}"
        more = ", or rank more with tournament --players N" if seats > 2 else ""
        raise SimfarkleError(
            f"{game.rules.GAME.capitalize()} is for {span} players, not {seats}. "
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
