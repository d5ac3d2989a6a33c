"""What a sweep measures of each variant, and the two tournaments that measure it."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from simfarkle.core.games.contests import (
    Contest,
    Game,
    Games,
    seat_shares,
    unfinished_games,
    win_shares,
    win_tally,
)
from simfarkle.core.progress import progress
from simfarkle.core.report.estimates import FEWEST_TRIALS, Z95, Estimate, critical_z
from simfarkle.core.report.phrases import FINEST, enough_digits
from simfarkle.core.report.table import Column, Row, Rules
from simfarkle.core.run.jobs import Bits, Tally
from simfarkle.core.run.runner import Run, Shared, simulate
from simfarkle.core.studies.variants import Variant

_SURE = 0.95
_MOST_COUNTED = 1000


@dataclass(frozen=True)
class Measure:
    """One key of the rows. If it is an estimate, they have its `_se` too."""

    key: str
    heading: str
    axis: str
    """Measures with the same one share a panel."""
    spec: str = ",.2f"
    name: str = ""
    """In a sentence. Without one, the measure is only drawn."""
    unit: str = ""
    legend: str = ""

    @property
    def is_share(self) -> bool:
        """If so, it is judged against par, which falls as the table grows."""
        return self.spec.endswith("%")

    def error(self, row: Row) -> float:
        return float(row.get(f"{self.key}_se", 0.0))

    def changes(self, rows: Sequence[Row]) -> bool:
        """Whether some two rows differ by more than chance would give in one sweep of 20."""
        figures = [self._against_par(row) for row in rows if row[self.key] is not None]
        pairs = list(itertools.combinations(figures, 2))
        errors = critical_z(len(pairs))
        return any(
            abs(one - other) > max(errors * math.hypot(one_se, other_se), FINEST)
            for (one, one_se), (other, other_se) in pairs
        )

    def _against_par(self, row: Row) -> tuple[float, float]:
        scale = row.players if self.is_share else 1
        return row[self.key] * scale, self.error(row) * scale

    def ends(self, rows: Sequence[Row]) -> tuple[Row, Row]:
        """The rows with the lowest and the highest figure, in their own order.

        The first or the last row stands in for one from which it cannot be told apart.
        """
        places = [pick(range(len(rows)), key=lambda n: rows[n][self.key]) for pick in (min, max)]
        one, other = (rows[place] for place in sorted(places))
        for outer in ((rows[0], rows[-1]), (rows[0], other), (one, rows[-1])):
            pairs = zip(outer, (one, other), strict=True)
            if self.changes(outer) and not any(map(self.changes, pairs)):
                return outer
        return one, other

    def digits(self, rows: Sequence[Row]) -> str:
        spec = self.spec
        if self.is_share:
            spec = enough_digits(spec, (Z95 * min(map(self.error, rows)), 0))
        if not self.changes(rows):
            return spec
        return enough_digits(spec, [row[self.key] for row in self.ends(rows)])


def games_to_show(share: float, players: int) -> int | None:
    """The fewest games in which a player with this chance beats par, 19 times in 20."""
    share, par = min(share, 1.0), 1 / players
    if share <= par:
        return None
    roughly = NormalDist().inv_cdf(_SURE) ** 2 * share * (1 - share) / (share - par) ** 2
    if roughly > _MOST_COUNTED:
        return math.ceil(roughly)
    games, by_wins = 0, np.ones(1)
    while by_wins[games // players + 1 :].sum() < _SURE:
        games, by_wins = games + 1, np.convolve(by_wins, (1 - share, share))
    return games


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
    asked: Mapping[str, Any] = field(default_factory=dict)
    """A game's own options, for a checkpoint."""


@dataclass(frozen=True)
class _WithLengths:
    """A tournament's games, with the same sums whichever game it is."""

    games: Games

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        played = self.games.each(key, start, stop)
        return win_tally(played, self.games.seating) | {"turns": played.lengths()}


class Tables:
    """Every variant meets the same dice or cards."""

    def __init__(
        self, design: Design, strong: Any, games: int, shuffle: bool, shared: Shared
    ) -> None:
        self._design, self._strong, self._games = design, strong, games
        self._shuffle, self._shared = shuffle, shared
        self.runs: list[Run] = []

    def rows(self, variants: Sequence[Variant]) -> list[Row]:
        rows = []
        with progress("Sweeping", len(variants)) as advance:
            for each in variants:
                rows.append(Row(players=each.players, **self._equals(each), **self._skill(each)))
                advance(1)
        return rows

    def _play(self, variant: Variant, others: Sequence[Any]) -> Run:
        game, shuffle = self._design.game, self._shuffle and variant.players > 2
        contest = Contest(game, [self._strong, *others], variant.rules, shuffle=shuffle)
        engine = contest.engine()
        # Checkpoints know these jobs by their arguments, which in Farkle are the tournament's.
        asked = {} if game.rules.GAME == "farkle" else {"tally": "lengths"}
        job = contest.job(self._games, engine, **asked, **self._design.asked)
        job = replace(job, play=_WithLengths(Games(engine, contest.seating)))
        self.runs.append(simulate(job, workers=None, **vars(self._shared)))
        return self.runs[-1]

    def _equals(self, variant: Variant) -> Row:
        players, unfinished = variant.players, 0
        if turns := self._design.fixed_turns(variant.rules, self._strong):
            length = Estimate(float(turns * players), 0.0, 0.0)
            first = Estimate(1 / players, 0.0, 0.0)
        else:
            run = self._play(variant, [self._strong] * (players - 1))
            length = Estimate.from_sums(run.trials, *run.tally["turns"])
            first = seat_shares(run.tally).estimate(0)
            unfinished = unfinished_games(run.tally)
        return Row(
            turns=length.mean,
            turns_se=length.se,
            first_seat=first.mean,
            first_seat_se=first.se,
            unfinished=unfinished,
        )

    def _skill(self, variant: Variant) -> Row:
        run = self._play(variant, variant.habits)
        skill = win_shares(run.tally).estimate(0)
        shares = (skill.mean, skill.mean + skill.margin, skill.mean - skill.margin)
        clear = run.trials >= FEWEST_TRIALS and min(shares) > 1 / variant.players
        games, low, high = (games_to_show(n, variant.players) if clear else None for n in shares)
        return Row(
            skill=skill.mean,
            skill_se=skill.se,
            skill_unfinished=unfinished_games(run.tally),
            games_to_show=games,
            games_to_show_low=low,
            games_to_show_high=high,
        )
