"""A sweep from its arguments to its result."""

import functools
from collections.abc import Sequence
from typing import Any

from simfarkle.core.games.contests import shuffles
from simfarkle.core.games.tournaments import none_finished
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count
from simfarkle.core.policies.base import identity, job_arguments, policy_name
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.report.estimates import FEWEST_TRIALS
from simfarkle.core.report.phrases import listed
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row, Rules
from simfarkle.core.run.checkpoints import stored_arguments
from simfarkle.core.run.jobs import parse_trials
from simfarkle.core.run.runner import one_command
from simfarkle.core.studies import report
from simfarkle.core.studies.measures import Design, Measure, Tables
from simfarkle.core.studies.report import draw_sweep
from simfarkle.core.studies.variants import PLAYERS, RULES, parse_swept, rules_named, variants_of

_TITLES = {RULES: "Rules side by side", PLAYERS: "What the number of players changes"}
_SKILL = Measure("skill", "Skill", "Strong player's wins (%)", ".1%", "the strong player's share")
_LENGTH = Measure("turns", "Turns", "Length (turns)", ",.1f", "the length", " turns")
_FIRST_SEAT = Measure(
    "first_seat", "First seat wins", "First seat's wins (%)", ".1%", "the first seat's share"
)


def _any_finished(row: Row, games: int) -> bool:
    return bool(min(row.unfinished, row.skill_unfinished) < games)


class Sweep:
    """The variants of a game as `parameter`, a rule key, `players` or `rules`, takes each value."""

    def __init__(
        self,
        design: Design,
        rules: Rules,
        parameter: object,
        values: object,
        policy: object = None,
        against: object = None,
        players: Count | None = None,
        checkpoint: PathLike | None = None,
    ) -> None:
        game = design.game
        self._design, self._key, self._checkpoint = (
            design,
            parse_swept(rules, parameter),
            checkpoint,
        )
        stored = stored_arguments(checkpoint)
        self._names_habits = not stored or "habits" in stored
        self._against = [game.one_policy(each) for each in given_policies(against)]
        pairing = design.pairing if self._names_habits else design.first_pairing or design.pairing
        self._habits = self._against or [game.one_policy(pairing.habit)]
        self._variants = variants_of(game, rules, self._key, values, self._habits, players)
        if policy is None:
            pairing = pairing.fitted([(each.rules, each.players) for each in self._variants])
        self._games, policy = pairing.games, pairing.strong if policy is None else policy
        self._strong = game.one_policy(policy)
        first = self._variants[0]
        if self._key not in (RULES, PLAYERS):
            rules = game.for_players(rules, first.players)
        self._rules = first.rules if self._key == RULES else rules
        self._named = rules_named(rules, self._key, self._variants)

    @property
    def rule_sets(self) -> list[Rules]:
        return [each.rules for each in self._variants]

    def solved(self) -> Result:
        """With the game's exact figures alone."""
        return self._result([Row() for _ in self._variants], [], {"objective": "points"}, [], "")

    def played(
        self, games: Count | None, shuffle: object, seed: Count | None, executor: Any
    ) -> Result:
        game, checkpoint = self._design.game, self._checkpoint
        games = parse_trials(self._games if games is None else games, "games")
        counts = {each.players for each in self._variants}
        shuffle = shuffles(shuffle, max(counts), checkpoint) and max(counts) > 2
        arguments = self._arguments(games, shuffle)
        with one_command(arguments, seed=seed, executor=executor, checkpoint=checkpoint) as shared:
            tables = Tables(self._design, self._strong, games, shuffle, shared)
            rows = tables.rows(self._variants)
        strong = policy_name(self._strong)
        habits = [policy_name(each) for each in self._habits]
        headline = {
            "objective": "win",
            "players": max(counts) if len(counts) == 1 else None,
            "policy": strong,
            "against": habits,
            "games": min(run.trials for run in tables.runs),
            "seed": shared.seed,
            "seconds": sum(run.seconds for run in tables.runs),
        }
        others = listed(habits)
        if len(habits) < max(counts) - 1:
            others += " in every other seat"
        elif len(habits) > 1:
            others += ", the seats drawn anew" if shuffle else ", in that order"
        notes = report.notes_on_games(rows, headline, others, game.plural)
        if len(tables.runs) == len(rows):  # no games between equals were needed
            notes.append("Turns and the first seat are exact.")
        notes += dict.fromkeys(
            note
            for variant in self._variants
            for note in game.default_notes(variant.rules, [self._strong, *variant.habits])
        )
        detail = f"The strong player is {strong}, against {others}. Bars are 95% intervals."
        return self._result(rows, [_SKILL, _LENGTH, _FIRST_SEAT], headline, notes, detail)

    def _arguments(self, games: int, shuffle: bool) -> dict[str, Any]:
        """For a checkpoint. The first ones had the strong policy in place of a default habit."""
        first = self._variants[0]
        others = first.habits if self._against else [self._strong] * len(first.habits)
        values = [
            job_arguments("sweep", each.rules, [])["rules"] if self._key == RULES else each.value
            for each in self._variants
        ]
        asked = {"key": self._key, "values": values, "games": games, **self._design.asked}
        if self._names_habits:
            asked["habits"] = [identity(each) for each in first.habits]
        if shuffle:
            asked["shuffle"] = True
        return job_arguments("sweep", self._rules, [self._strong, *others], **asked)

    def _result(
        self,
        played: Sequence[Row],
        estimates: Sequence[Measure],
        headline: dict[str, Any],
        notes: Sequence[str],
        detail: str,
    ) -> Result:
        key, design = self._key, self._design
        solved = design.solve(self.rule_sets)
        rows = [
            Row(value=variant.value, **exact, **figures)
            for variant, exact, figures in zip(self._variants, solved.rows, played, strict=True)
        ]
        enough = headline.get("games", FEWEST_TRIALS) >= FEWEST_TRIALS
        measures = [*estimates, *solved.measures]
        moving = [each for each in (measures if enough else solved.measures) if each.changes(rows)]
        named = [each for each in measures if each.name]
        exact = [report.column_of(each, rows) for each in solved.measures if each.name]
        exact, same = report.without_constants([*exact, *solved.columns], rows)
        notes = [*notes, *solved.notes, *same]

        relative = headline.get("players", 2) is None
        if estimates and not any(_any_finished(row, headline["games"]) for row in rows):
            verdict = none_finished(design.game.noun)
        elif telling := [each for each in named if each in moving or len(rows) == 1]:
            verdict = report.verdict(key, rows, telling)
            if steady := [each for each in estimates if each not in telling]:
                notes.append(f"No clear change {report.in_any(steady, relative)}.")
        elif estimates:
            verdict = f"No clear change {report.in_any(estimates, relative)}: too close to call."
        else:
            verdict = f"No change {report.in_any(named, relative)}. "
            verdict += "To see what this does to whole games, sweep --by wins."

        unit = design.units.get(key, "points" * (key != PLAYERS))
        swept = f"{key} ({unit})" if unit and report.all_numbers(rows) else key
        if key == RULES:
            headline["rule_sets"] = [each.to_dict() for each in self.rule_sets]
        return Result(
            rules=self._rules,
            rules_named=self._named,
            variants=self.rule_sets,
            title=_TITLES.get(key, f"The {design.game.noun} as {key} changes"),
            rows=rows,
            columns=[
                Column("value", key, lambda row: report.value_text(row.value)),
                *(self._played_columns(rows) if estimates else []),
                *exact,
            ],
            headline={"parameter": key, **headline},
            notes=notes,
            verdict=verdict,
            chart=functools.partial(draw_sweep, moving or measures[:1], swept, detail),
        )

    def _played_columns(self, rows: Sequence[Row]) -> list[Column]:
        par = Column("players", "Par", lambda row: f"{1 / row.players:.1%}")
        return [
            report.column_of(_LENGTH, rows),
            *[par] * any(row.players > 2 for row in rows),
            report.column_of(_FIRST_SEAT, rows),
            report.column_of(_SKILL, rows),
            Column(
                "games_to_show",
                f"{self._design.game.plural.capitalize()} to show",
                report.shows_after,
            ),
        ]
