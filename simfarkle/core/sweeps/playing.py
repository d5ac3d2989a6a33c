"""Two tournaments for each variant: one between equals, and one of strong play against a habit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from simfarkle.core.games.contests import Contest, Games
from simfarkle.core.games.shares import seat_shares, unfinished_games, win_shares, win_tally
from simfarkle.core.progress import progress
from simfarkle.core.report.estimates import FEWEST_TRIALS, Estimate
from simfarkle.core.report.table import Row
from simfarkle.core.run.jobs import Tally
from simfarkle.core.run.runner import Run, Shared, simulate
from simfarkle.core.run.seeds import Bits
from simfarkle.core.sweeps.design import Design
from simfarkle.core.sweeps.measures import games_to_show
from simfarkle.core.sweeps.variants import Variant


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
        job = contest.job(self._games, engine, **asked)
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
