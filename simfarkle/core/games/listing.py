"""The `games` verb: playing into a file or into memory, with a summary and a chart."""

from __future__ import annotations

import contextlib
import functools
import math
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from simfarkle.core.games import rows
from simfarkle.core.games.contests import Contest, Engine, Game, Games, no_outcomes, win_shares
from simfarkle.core.games.rows import (
    Columns,
    Describer,
    GameRows,
    Summary,
    columns_of,
    quantile,
    rows_of,
)
from simfarkle.core.games.tournaments import unfinished_note
from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.report import charts
from simfarkle.core.report.estimates import Estimate
from simfarkle.core.report.phrases import counted
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import Job, check_run, parse_trials, resolve_seed
from simfarkle.core.run.runner import stream

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from simfarkle.core.report.results import Result

_MOST_BARS, _TAIL = 50, 0.0005

_SHOWN = 10


def draw_games(summary: Summary, noun: str, score_unit: str, result: Result, ax: Axes) -> None:
    """Where every game has the same length, only the margins are drawn."""
    shown = [(summary.margins, f"Winning margin ({score_unit}s)")] * bool(summary.margins)
    if len(summary.lengths) > 1 or not shown:
        shown.insert(0, (summary.lengths, "Length (turns, everybody's counted)"))
    panels = [ax]
    if len(shown) > 1:
        charts.resize(ax, 9)
        ax.set_axis_off()
        panels = [ax.inset_axes((left, 0, 0.44, 1)) for left in (0, 0.56)]
    for panel, (counts, label) in zip(panels, shown, strict=True):
        _histogram(panel, counts)
        panel.set(xlabel=label, ylabel=f"Share of the {noun} (%)")
    detail = f"{result.games:,} {noun}: {', '.join(result.policies)}."
    charts.headline(ax, result.verdict.rstrip("."), result, detail)
    charts.fit_panels(ax, 7, 1.5)


def _histogram(ax: Axes, counts: Counter[int]) -> None:
    """Each bar spans the same number of possible values, so that none stands out by accident."""
    values, games = np.array(sorted(counts.items())).T
    low, high = quantile(counts, _TAIL), quantile(counts, 1 - _TAIL)
    step = math.gcd(*(values - low).tolist()) or 1
    width = step * -(-((high - low) // step + 1) // _MOST_BARS)
    edges = np.arange(low - step / 2, high + width, width)
    heights, _ = np.histogram(values, edges, weights=100 * games / games.sum())
    ax.bar(edges[:-1] + width / 2, heights, 0.9 * width, color=charts.colours().pale)
    median = quantile(counts, 0.5)
    ax.axvline(median, color=charts.colours().accent, linewidth=2, label=f"Median: {median:,}")
    ax.legend(loc="upper right")
    ax.margins(y=0.12)
    ax.locator_params(axis="x", nbins=6, integer=True, min_n_ticks=1)
    ax.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}".replace("-", "−"))
    ax.grid(axis="y")


class Listing:
    """A request for games, checked before anything is solved for it."""

    def __init__(
        self,
        games: Count,
        output: PathLike | None,
        seed: Count | None,
        workers: Count | None,
        executor: Any,
    ) -> None:
        self.games = parse_trials(games, "games")
        check_run(seed, workers, None)
        self._path = None if output is None else rows.checked_path(output)
        self._seed, self._how = resolve_seed(seed), {"workers": workers, "executor": executor}
        if not self._path and self.games > limits.HELD_GAMES:
            raise SimfarkleError(
                f"At most {limits.HELD_GAMES:,} games are held in memory. "
                "Write more to a file, with --output FILE.parquet."
            )

    def play(
        self,
        contest: Contest,
        engine: Engine | None = None,
        *,
        setting: str = "",
        asked: Mapping[str, Any] | None = None,
        notes: Sequence[str] = (),
    ) -> Result:
        """`asked` holds a game's own options, for the JSON."""
        game, rules, names = contest.game, contest.rules, contest.names
        about = {
            "policies": names,
            "shuffle": contest.seating.shuffle,
            **contest.asked,
            **(asked or {}),
            "seed": self._seed,
        }
        engine = engine or contest.engine()
        play = Describer(Games(engine, contest.seating).each, game.lowest_wins)
        job = replace(contest.job(self.games, engine), play=play)
        began = time.perf_counter()
        games, first, summary = self._collect(job, {"rules": rules.to_dict(), **about})
        seconds = time.perf_counter() - began

        shares = win_shares({"outcomes": summary.outcomes})
        wins = [shares.estimate(policy) for policy in range(len(names))]
        sums = (sum(n * turns**power for turns, n in summary.lengths.items()) for power in (1, 2))
        length = Estimate.from_sums(self.games, *sums)
        unfinished = int(summary.outcomes[:, 0].sum())
        spec = shares.digits(".2%")
        winning = [
            f"Policy {number}, {name}, wins {win.text(spec)}."
            for number, (name, win) in enumerate(zip(names, wins, strict=True), 1)
        ]
        notes = [*self._whereabouts(game), *winning, *notes]
        notes += game.default_notes(rules, contest.field)
        if unfinished:
            notes.append(unfinished_note(unfinished, game.plural))
        return GameRows(
            games,
            rules=rules,
            title=f"{counted(self.games, game.noun, game.plural)}, {setting or contest.setting} "
            f"(seed {self._seed})",
            shown=first,
            columns=[
                Column(key, format=".3g" if key.startswith("share") else ",") for key in first[0]
            ],
            headline={
                "objective": "win",
                "games": self.games,
                "win_shares": [win.mean for win in wins],
                "win_shares_se": [win.se for win in wins],
                "turns": length.mean,
                "turns_se": length.se,
                "unfinished": unfinished,
                "output": self._path and str(self._path),
                **about,
                "seconds": seconds,
            },
            notes=notes,
            verdict=_verdict(summary, game),
            chart=functools.partial(draw_games, summary, game.plural, game.score_unit),
        )

    def _collect(
        self, job: Job, about: Mapping[str, Any]
    ) -> tuple[Columns | Path, list[Row], Summary]:
        """All the games or their file, the first few as rows, and their summary."""
        players = len(about["policies"])
        summary, first, held, done = Summary(no_outcomes(players)), list[Row](), Columns(), 0

        def hold(columns: Columns) -> None:
            for name, values in columns.items():
                if name not in held:
                    held[name] = np.empty(self.games, values.dtype)
                held[name][done : done + len(values)] = values

        path = self._path
        with (
            rows.writing(path, players, about) if path else contextlib.nullcontext(hold) as write,
            contextlib.closing(
                stream(job, rows.ROW_GROUP // 4, seed=self._seed, **self._how)
            ) as parts,
        ):
            for part in parts:
                write(columns := columns_of(summary.add(part), done))
                first += rows_of(
                    {key: each[: _SHOWN - len(first)] for key, each in columns.items()}
                )
                done += len(columns["game"])
        return path.absolute() if path else held, first, summary

    def _whereabouts(self, game: Game) -> list[str]:
        cut = f"These are the first {_SHOWN} {game.plural}. " * (self.games > _SHOWN)
        if self._path:
            return [f"{cut}Wrote {counted(self.games, 'row')} to {self._path}."]
        return [f"{cut}For all, use --output FILE or to_frame()."] * bool(cut)


def _verdict(summary: Summary, game: Game) -> str:
    low, median, high = (quantile(summary.lengths, share) for share in (0.05, 0.5, 0.95))
    length = f"The median {game.noun} lasts {counted(median, 'turn')}"
    if len(summary.lengths) == 1:
        length = f"Each of these {game.plural} lasts {counted(median, 'turn')}"
    elif low < high:
        length += f" (nine in ten: {low:,} to {high:,})"
    if not summary.margins:
        return f"{length}, and none was finished."
    margin = counted(quantile(summary.margins, 0.5), game.score_unit)
    return f"{length}, and the median winning margin is {margin}."
