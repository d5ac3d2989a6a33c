"""What changes as one rule key, or one number of a policy, runs through a list of values."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted, unknown
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import (
    Count,
    any_order,
    parse_count,
    plain_name,
    split_list,
    thousands_comma,
)
from simfarkle.core.policies.base import job_arguments, policy_name
from simfarkle.core.progress import progress
from simfarkle.core.report.digits import enough_digits, too_close
from simfarkle.core.report.estimates import Z95, with_margin
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.report.tournaments import win_shares
from simfarkle.core.run.options import check_run, parse_trials
from simfarkle.core.run.runner import one_command, simulate
from simfarkle.farkle.play.arena import FirstSeat
from simfarkle.farkle.play.races import Trials, seat_opponents
from simfarkle.farkle.play.tables import table_job
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.policies.plans import make_plan
from simfarkle.farkle.policies.text import PoliciesLike, PolicyLike, one_policy
from simfarkle.farkle.policies.threshold_tables import thresholds_text
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.verbs.charts.games import draw_policy_sweep, draw_rule_sweep
from simfarkle.farkle.verbs.searching import by_wins
from simfarkle.farkle.verbs.tournaments import game_length
from simfarkle.farkle.wording import far_from_the_end, names_in_words, points_caution

MOST_VALUES = 200
_PLACEHOLDER = re.compile(r"(?<=[:/=])\s*[Xx]\s*(?=$|[,/])")


def sweep(
    parameter: str | Callable[[Any], PolicyLike],
    values: str | Iterable[Any],
    rules: RulesLike = None,
    *,
    by: str = "wins",
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count = 100_000,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value. `values` is a list, or text such as `"0,300,500"` or `"0:1000:250"`.

    `parameter` is a rule key, policy text with X for the value (`"bank:X"`), or a function from a
    value to a policy. Policies play `against` the given opponents; under a rule key, `max-points`
    does. By points, nothing is simulated.
    """
    rules, games, settings = Rules.load(rules), parse_trials(games, "games"), _parse_values(values)
    check_run(seed, workers, checkpoint)
    others = seat_opponents(against, players) if by_wins(by, against, players) else []
    how = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
    if callable(parameter):
        name = getattr(parameter, "__name__", "policy").strip("<>")
        field = [one_policy(parameter(value)) for value in settings]
        return _sweep_policy(rules, f"{name}(X)", settings, field, others, games, how)
    if _PLACEHOLDER.search(text := str(parameter).strip()):
        field = [one_policy(str(value).join(_PLACEHOLDER.split(text))) for value in settings]
        return _sweep_policy(rules, text, settings, field, others, games, how)
    keys = [key for key in rules.to_dict() if key != "name"]
    if (key := plain_name(text).replace("-", "_")) not in keys:
        if re.search("[:,]", text) or key in ("bank", "table"):
            raise SimfarkleError(f"Put X where the value goes, as in bank:X; not {quoted(text)}.")
        raise unknown("rule key", text, keys)
    return _sweep_rule(rules, key, settings, others, games, how)


def _parse_values(values: object) -> list[Any]:
    if isinstance(values, str) and re.search(r"[0-9],0[0-9]{2}\b", values):
        raise thousands_comma("values", values)
    parsed: list[Any] = []
    for item in values.split(",") if isinstance(values, str) else _few(any_order(values)):
        parsed += _parse_range(item) if isinstance(item, str) and ":" in item else [_plain(item)]
        if len(parsed) > MOST_VALUES:
            raise SimfarkleError(f"A sweep takes at most {MOST_VALUES} values. Use a larger step.")
    if not parsed or "" in parsed:
        raise SimfarkleError("Give the values to sweep, as in 0,300,500 or 0:1000:250.")
    return parsed


def _few(values: object) -> Iterable[object]:
    return values[: MOST_VALUES + 1] if isinstance(values, range) else split_list(values, "values")


def _parse_range(text: str) -> Sequence[int]:
    ends = text.split(":")
    if len(ends) != 3:
        raise SimfarkleError(f"A range is FROM:TO:STEP, as in 0:1000:250; not {quoted(text)}.")
    first = parse_count(ends[0], "A range's start", -limits.TARGET, limits.TARGET)
    last = parse_count(ends[1], "A range's end", first, limits.TARGET)
    step = parse_count(ends[2], "A range's step", 1, limits.TARGET)
    return range(first, last + 1, step)[: MOST_VALUES + 1]


def _plain(value: Any) -> Any:
    """Text for a whole number as that number, and NumPy's values as Python's."""
    if not isinstance(value, str):
        return value.tolist() if hasattr(value, "tolist") else value
    try:
        return parse_count(value, "value", -limits.TARGET, limits.TARGET)
    except SimfarkleError:
        return value.strip()


def _sweep_policy(
    rules: Rules,
    pattern: str,
    values: Sequence[Any],
    field: Sequence[Policy],
    others: Sequence[Policy],
    games: int,
    how: dict[str, Any],
) -> Result:
    rows = [
        Row(
            value=value,
            policy=policy_name(policy),
            exact_mean=make_plan(policy, rules).outcome.mean,
        )
        for value, policy in zip(values, field, strict=True)
    ]
    spec = enough_digits(",.2f", [row.exact_mean for row in rows])
    columns = [
        Column("value", "X"),
        Column("policy"),
        Column("exact_mean", "Points a turn", spec),
    ]
    top = max(rows, key=lambda row: round(row.exact_mean, 9))
    tied = [str(row.value) for row in rows if too_close((row.exact_mean, top.exact_mean))]
    leaders = " or ".join(tied) if len(tied) < 4 else f"{tied[0]}, like {len(tied) - 1} others,"
    verdict = f"X = {leaders} scores most: {top.exact_mean:{spec}} points a turn."
    title, notes = f"{pattern} as X changes", points_caution(rules, "to win, sweep --by wins")
    notes += far_from_the_end(rules)
    headline: dict[str, Any] = {"objective": "points", "parameter": pattern}
    if others:
        run = Trials(rules, field, others).play(range(len(field)), 0, games, **how)
        shares = FirstSeat.shares(run)
        for index, row in enumerate(rows):
            row.update(win_share=shares.estimate(index).mean, se=shares.estimate(index).se)
        columns.append(
            Column("win_share", format=with_margin("win_share", "se", shares.digits(".2%")))
        )
        title += f", against {names_in_words(map(policy_name, others))}"
        notes = [
            f"{run.trials:,} games for each value, with 95% intervals (seed {run.seed}).",
            verdict,
        ]
        verdict = shares.verdict([f"X = {value}" for value in values], ".2%", "of the games")
        names = [policy_name(policy) for policy in others]
        headline |= {"objective": "win", "against": names, "games": run.trials, **run.headline()}
    return Result(
        rules=rules,
        title=title,
        rows=rows,
        columns=columns,
        headline=headline,
        notes=notes,
        verdict=verdict,
        chart=draw_policy_sweep,
    )


def _sweep_rule(
    rules: Rules,
    key: str,
    values: Sequence[Any],
    others: Sequence[Policy],
    games: int,
    how: dict[str, Any],
) -> Result:
    variants = [Rules.load(rules, **{key: value}) for value in values]
    most_dice = max(variant.dice for variant in variants)
    rows = [_one_turn(variant, key, most_dice) for variant in variants]
    first, last = rows[0], rows[-1]

    def digits(field: str, spec: str) -> str:
        return enough_digits(spec, (first[field], last[field]))

    def listed(row: Row, name: str) -> str:
        return _listed(row, name, row.value if key == "dice" else rules.dice)

    points = digits("expected", ",.2f")
    columns = [
        Column("value", key),
        Column("expected", "Points a turn", points),
        Column("expected_unopened", "Unopened", points),
    ]
    headline: dict[str, Any] = {"objective": "points", "parameter": key}
    notes, measures = ["Points and thresholds are exact, for the most points a turn."], []
    notes += dict.fromkeys(note for variant in variants for note in far_from_the_end(variant))
    if others:
        field = [one_policy("max-points"), *others]
        headline |= _add_games(rules, key, variants, rows, field, games, how)
        turns, share = digits("turns", ",.1f"), digits("first_seat", ".2%")
        columns += [
            Column("turns", format=turns),
            Column("first_seat", "Starter wins", with_margin("first_seat", "first_seat_se", share)),
        ]
        notes.append(
            f"Games of {names_in_words(map(policy_name, field))}: {headline['games']:,} for each "
            f"value, with everybody's turns counted (seed {headline['seed']})."
        )
        measures = [("game length", "turns", turns), ("the starter's share", "first_seat", share)]
    columns.append(Column("value", "Bank from", lambda row: listed(row, "bank_at")))
    if any(variant.press for variant in variants):
        columns.append(Column("value", "Press from", lambda row: listed(row, "press_from")))
    changes = [
        _change(name, first, last, field, spec)
        for name, field, spec in [("points a turn", "expected", points), *measures]
    ]
    return Result(
        rules=rules,
        title=f"The game as {key} changes",
        rows=rows,
        columns=columns,
        headline=headline,
        notes=notes,
        verdict=f"From {key} {first.value} to {last.value}: {'; '.join(changes)}.",
        chart=draw_rule_sweep,
    )


def _change(name: str, first: Row, last: Row, field: str, spec: str) -> str:
    if too_close((first[field], last[field])):
        return f"{name} {first[field]:{spec}} at both"
    margin = Z95 * math.hypot(first.get(f"{field}_se", 0), last.get(f"{field}_se", 0))
    close = " (too close to call)" * (abs(first[field] - last[field]) <= margin)
    return f"{name} {first[field]:{spec}} to {last[field]:{spec}}{close}"


def _one_turn(rules: Rules, key: str, most_dice: int) -> Row:
    solution = solve_turn(rules)
    row = Row(value=rules.to_dict()[key], expected=solution.expected)
    row["expected_unopened"] = solve_turn(rules, opened=False).expected
    for name, thresholds in (
        ("bank_at", solution.bank_at()),
        ("press_from", solution.press_from()),
    ):
        padded = thresholds + [None] * (most_dice - rules.dice)
        row.update({f"{name}_{dice}": points for dice, points in enumerate(padded, 1)})
    return row


def _listed(row: Row, name: str, dice: int) -> str:
    thresholds = tuple(row[f"{name}_{count}"] for count in range(1, dice + 1))
    short = name == "press_from" and thresholds[-1] is None
    return thresholds_text(thresholds[: dice - short]) if any(thresholds) else "never"


def _add_games(
    rules: Rules,
    key: str,
    variants: Sequence[Rules],
    rows: Sequence[Row],
    field: Sequence[Policy],
    games: int,
    how: dict[str, Any],
) -> dict[str, Any]:
    """Add each variant's game length and seat advantage to its row, and return the headline."""
    values = [row.value for row in rows]
    arguments = job_arguments("sweep", rules, field, key=key, values=values, games=games)
    workers, runs = how.pop("workers"), []
    with one_command(arguments, **how) as shared, progress("Sweeping", len(rows)) as advance:
        for variant, row in zip(variants, rows, strict=True):
            job = table_job(variant, field, games)
            runs.append(run := simulate(job, workers=workers, **vars(shared)))
            length, outcomes = game_length(run), run.tally["outcomes"]
            starter = win_shares(outcomes, by_seat=True).estimate(0)
            row.update(turns=length.mean, turns_se=length.se)
            row.update(first_seat=starter.mean, first_seat_se=starter.se)
            row.update(unfinished=int(outcomes[:, 0].sum()))
            advance(1)
    return {
        "objective": "win",
        "players": len(field),
        "games": min(run.trials for run in runs),
        "seed": shared.seed,
        "seconds": sum(run.seconds for run in runs),
    }
