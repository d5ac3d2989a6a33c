"""What a game tells the shared sweep about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simfarkle.core.games.contests import Game
from simfarkle.core.report.table import Column, Row, Rules
from simfarkle.core.sweeps.measures import Measure


@dataclass(frozen=True)
class Solved:
    """A game's own exact figures, with a row for each set of rules."""

    rows: Sequence[Row]
    measures: Sequence[Measure] = ()
    columns: Sequence[Column] = ()
    """For what is in the table but is no one number."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Pairing:
    """By default, the policies between which skill is measured, and in how many games."""

    strong: str
    habit: str
    games: int

    def fitted(self, tables: Sequence[tuple[Rules, int]]) -> "Pairing":
        """For these rules and numbers of players, where a game's strong play depends on them."""
        return self


@dataclass(frozen=True)
class Design:
    game: Game
    pairing: Pairing
    first_pairing: Pairing | None = None
    """That of a checkpoint which does not name its habits, if it was another."""
    units: Mapping[str, str] = field(default_factory=dict)
    """Of the keys that are numbers, but not of points. Empty where the key says it."""
    solve: Callable[[Sequence[Rules]], Solved] = lambda sets: Solved([Row() for _ in sets])
    fixed_turns: Callable[[Rules, Any], int | None] = lambda rules, policy: None
    """Each player's turns, if these are fixed and no seat has an edge among such policies."""
