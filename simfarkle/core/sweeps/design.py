"""What a game tells the shared sweep about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simfarkle.core.report.table import Column, Row, Rules
from simfarkle.core.run.jobs import Job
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
class Design:
    strong: str
    habit: str
    """By default, the policies between which skill is measured."""
    one_policy: Callable[[Any], Any]
    most_players: int
    job: Callable[[Rules, Sequence[Any], int], Job]
    """A tournament's, tallied as `Played.tally` does."""
    noun: str = "game"
    plural: str = "games"
    units: Mapping[str, str] = field(default_factory=dict)
    """Of the keys that are numbers, but not of points. Empty where the key says it."""
    solve: Callable[[Sequence[Rules]], Solved] = lambda sets: Solved([Row() for _ in sets])
    defaults: Callable[[Rules, Sequence[Any]], Sequence[str]] = lambda rules, policies: ()
    """Notes on what these policies do where they were not told."""
    seat: Callable[[Rules, int], Rules] = lambda rules, players: rules
    """The rules for so many players, if they name the number."""
    fixed_turns: Callable[[Rules, Any], int | None] = lambda rules, policy: None
    """Each player's turns, if these are fixed and no seat has an edge among such policies."""
