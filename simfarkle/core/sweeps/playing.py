"""Two tournaments for each variant: one between equals, and one of strong play against a habit."""

from collections.abc import Sequence
from typing import Any

from simfarkle.core.inputs.parsing import Count
from simfarkle.core.progress import progress
from simfarkle.core.report.estimates import Estimate
from simfarkle.core.report.table import Row
from simfarkle.core.report.tournaments import win_shares
from simfarkle.core.run.runner import Run, Shared, simulate
from simfarkle.core.sweeps.design import Design
from simfarkle.core.sweeps.measures import games_to_show
from simfarkle.core.sweeps.variants import Variant

FEWEST_TRIALS = 30
"""With fewer, a standard error means too little to call anything by."""


class Tables:
    """Every variant meets the same dice or cards."""

    def __init__(
        self, design: Design, strong: Any, games: int, workers: Count | None, shared: Shared
    ) -> None:
        self._design, self._strong, self._games = design, strong, games
        self._how = {"workers": workers, **vars(shared)}
        self.runs: list[Run] = []

    def rows(self, variants: Sequence[Variant]) -> list[Row]:
        rows = []
        with progress("Sweeping", len(variants)) as advance:
            for each in variants:
                rows.append(Row(players=each.players, **self._equals(each), **self._skill(each)))
                advance(1)
        return rows

    def _play(self, variant: Variant, others: Sequence[Any]) -> Run:
        job = self._design.job(variant.rules, [self._strong, *others], self._games)
        self.runs.append(simulate(job, **self._how))
        return self.runs[-1]

    def _equals(self, variant: Variant) -> Row:
        players, unfinished = variant.players, 0
        if turns := self._design.fixed_turns(variant.rules, self._strong):
            length, first = (
                Estimate(float(turns * players), 0.0, 0.0),
                Estimate(1 / players, 0.0, 0.0),
            )
        else:
            run = self._play(variant, [self._strong] * (players - 1))
            length = Estimate.from_sums(run.trials, *run.tally["turns"])
            first = win_shares(run.tally["outcomes"], by_seat=True).estimate(0)
            unfinished = _unfinished(run)
        return Row(
            turns=length.mean,
            turns_se=length.se,
            first_seat=first.mean,
            first_seat_se=first.se,
            unfinished=unfinished,
        )

    def _skill(self, variant: Variant) -> Row:
        run = self._play(variant, variant.habits)
        skill = win_shares(run.tally["outcomes"]).estimate(0)
        shares = (skill.mean, skill.mean + skill.margin, skill.mean - skill.margin)
        clear = run.trials >= FEWEST_TRIALS and min(shares) > 1 / variant.players
        games, low, high = (games_to_show(n, variant.players) if clear else None for n in shares)
        return Row(
            skill=skill.mean,
            skill_se=skill.se,
            skill_unfinished=_unfinished(run),
            games_to_show=games,
            games_to_show_low=low,
            games_to_show_high=high,
        )


def _unfinished(run: Run) -> int:
    return int(run.tally["outcomes"][:, 0].sum())
