"""What changes as a rule, the table, or one number of a policy runs through some values."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from simfarkle.core.games.contests import shuffles
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import (
    Count,
    plain_name,
)
from simfarkle.core.policies.base import policy_name
from simfarkle.core.report.estimates import with_margin
from simfarkle.core.report.phrases import enough_digits, too_close
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import check_run, keeps_to_workers, parse_trials, refuse_simulation
from simfarkle.core.studies.measures import Design, Measure, Pairing, Solved
from simfarkle.core.studies.sweeping import Sweep
from simfarkle.core.studies.variants import parse_values
from simfarkle.farkle.api.charts import draw_policy_sweep
from simfarkle.farkle.api.questions import long_run_of, with_loadouts
from simfarkle.farkle.api.searching import by_wins
from simfarkle.farkle.api.tournaments import FARKLE, GAMES
from simfarkle.farkle.engine.arena import FarkleEngine, FirstSeat
from simfarkle.farkle.engine.rollouts import Trials, seat_opponents
from simfarkle.farkle.model.graph import OPENED, turn_graph
from simfarkle.farkle.model.loadouts import LoadoutsLike, first_pool, parse_loadouts
from simfarkle.farkle.model.pools import FAIR, Pool, dice_argument
from simfarkle.farkle.model.position import last_total, within_the_game
from simfarkle.farkle.policies.base import Policy, thresholds_text
from simfarkle.farkle.policies.tabulation import make_plan
from simfarkle.farkle.policies.text import PoliciesLike, PolicyLike, default_notes, one_policy
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import solve_turn
from simfarkle.farkle.value.methods import is_solvable
from simfarkle.farkle.wording import far_from_the_end, names_in_words, points_caution

_PLACEHOLDER = re.compile(r"(?<=[:/=])\s*[Xx]\s*(?=$|[,/])")


@keeps_to_workers
def sweep(
    parameter: str | Callable[[Any], PolicyLike],
    values: str | Iterable[Any],
    rules: RulesLike = None,
    *,
    by: str = "wins",
    policy: PolicyLike | None = None,
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count | None = None,
    shuffle: bool | None = None,
    loadout: LoadoutsLike | None = None,
    catalogue: PathLike | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """A row for each value. `values` is a list, or text such as `"0,300,500"` or `"0:1000:250"`.

    `parameter` is a rule key, `players`, or `rules` (presets and files). `turns` and `first_seat`
    are then for a table that all play `policy` (by default `to-win`), and `skill` is its share of
    the wins `against` a habit (`bank:300,press=never`).

    It may also be policy text with X for the value (`"bank:X"`), or a function from a value to a
    policy. Those play `against` the given opponents, or `max-points`. By points, nothing is
    simulated. `games` is 100,000, or 10,000 where `to-win` has to solve each turn as it comes.

    One pattern's points are the key `extra.AABB`. A `loadout` is everybody's weighted dice.
    """
    rules = Rules.load(rules)
    check_run(seed, workers, checkpoint)
    if not (wins := by_wins(by, against, players, shuffle)):
        refuse_simulation("--by points", games=games, executor=executor, checkpoint=checkpoint)
    pool = first_pool(loadouts := parse_loadouts(rules, loadout, catalogue))
    if swept := _policies(parameter, values):
        if policy is not None:
            raise SimfarkleError("The values give the policy. Leave out --policy.")
        others = seat_opponents(against, players) if wins else []
        games = parse_trials(GAMES if games is None else games, "games")
        shuffle = shuffles(shuffle, len(others) + 1, checkpoint)
        how = {"seed": seed, "workers": workers, "executor": executor, "checkpoint": checkpoint}
        return with_loadouts(
            _sweep_policy(rules, pool, *swept, others, games, shuffle, how), loadouts
        )
    if not wins and (policy is not None or plain_name(parameter) == "players"):
        raise SimfarkleError(
            "By points, a rule is judged by one player's best turn. "
            "Use --by wins for --policy, or to sweep players."
        )
    design = _with_dice(pool) if pool else _DESIGN
    sweep = Sweep(design, rules, parameter, values, policy, against, players, checkpoint)
    if pool and any(each.dice != rules.dice for each in sweep.rule_sets):
        raise SimfarkleError(f"A loadout is of {rules.dice} dice, so every game must have so many.")
    result = sweep.played(games, shuffle, seed, executor) if wins else sweep.solved()
    return with_loadouts(result, loadouts)


def _policies(parameter: object, values: object) -> tuple[str, list[Any], list[Policy]] | None:
    """If a policy is swept: its pattern, the values, and the policy for each."""
    if callable(parameter):
        name, settings = getattr(parameter, "__name__", "policy").strip("<>"), parse_values(values)
        return f"{name}(X)", settings, [one_policy(parameter(value)) for value in settings]
    text = str(parameter).strip()
    if _PLACEHOLDER.search(text):
        parts, settings = _PLACEHOLDER.split(text), parse_values(values)
        return text, settings, [one_policy(str(value).join(parts)) for value in settings]
    if re.search("[:,]", text) or plain_name(text) in ("bank", "table"):
        raise SimfarkleError(f"Put X where the value goes, as in bank:X; not {quoted(text)}.")
    return None


def _sweep_policy(
    rules: Rules,
    pool: Pool,
    pattern: str,
    values: Sequence[Any],
    field: Sequence[Policy],
    others: Sequence[Policy],
    games: int,
    shuffle: bool,
    how: dict[str, Any],
) -> Result:
    rows = [
        Row(
            value=value,
            policy=policy_name(policy),
            exact_mean=make_plan(policy, rules, pool).outcome.mean,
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
        run = Trials(rules, field, others, shuffle, pool).play(range(len(field)), 0, games, **how)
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
        if not any(row.win_share for row in rows):
            verdict = "No value of X won a game."
        names = [policy_name(policy) for policy in others]
        headline |= {"objective": "win", "against": names, "games": run.trials, **run.headline()}
    return Result(
        rules=rules,
        title=title,
        rows=rows,
        columns=columns,
        headline=headline,
        notes=[*notes, *default_notes(rules, [*field, *others], games=bool(others))],
        verdict=verdict,
        chart=draw_policy_sweep,
    )


def _solve(sets: Sequence[Rules], pool: Pool = FAIR) -> Solved:
    """Weighted dice have a threshold for every hand, which is too many to show."""
    most_dice = 0 if pool else max(rules.dice for rules in sets)
    mean, bank = "Best mean (points a turn)", "Bank from (points)"
    measures = [
        Measure(
            "expected", "Points a turn", mean, name="a turn's mean", unit=" points", legend="Opened"
        ),
        Measure(
            "expected_unopened",
            "Unopened",
            mean,
            name="an unopened turn's mean",
            unit=" points",
            legend="Unopened",
        ),
        *(
            Measure(f"bank_at_{n}", "", bank, legend=f"{n} dice")
            for n in (4, 3, 2)
            if n <= most_dice
        ),
    ]
    notes = ["Points and thresholds are exact, for the most points a turn."]
    if all(_has_long_run(rules) for rules in sets) and any(
        long_run_of(each, pool) for each in sets
    ):
        name = "the long-run mean"
        measures.insert(
            0, Measure("long_run", "Long run", mean, ",.2f", name, " points", "Long run")
        )
        notes.append("The long run counts the penalties, for a player who minds them.")
    columns = [] if pool else [Column("bank_from", "Bank from")]
    if not pool and any(rules.press for rules in sets):
        columns.append(Column("value", "Press from", _press_from))
    notes += dict.fromkeys(note for rules in sets for note in far_from_the_end(rules))
    return Solved([_one_turn(rules, pool, most_dice) for rules in sets], measures, columns, notes)


def _has_long_run(rules: Rules) -> bool:
    """What it costs to lose a whole score depends on the game."""
    return not (rules.farkle_streak and rules.streak_penalty == "all")


def _one_turn(rules: Rules, pool: Pool, most_dice: int) -> Row:
    solution = solve_turn(rules, pool=pool)
    row = Row(dice=rules.dice, expected=solution.expected)
    row["expected_unopened"] = solve_turn(rules, opened=False, pool=pool).expected
    mean, _ = long_run_of(rules, pool) or (solution.expected, ())
    long_run = mean if _has_long_run(rules) else None
    if pool:
        return Row(row, long_run=long_run)
    shown = within_the_game(turn_graph(rules), OPENED, solution.bank_at(), last_total(rules))
    row["bank_from"] = thresholds_text(tuple(shown)) if any(shown) else "never"
    row["long_run"] = long_run
    for name, thresholds in (
        ("bank_at", solution.bank_at()),
        ("press_from", solution.press_from()),
    ):
        padded = thresholds + [None] * (most_dice - rules.dice)
        row.update({f"{name}_{dice}": points for dice, points in enumerate(padded, 1)})
    return row


def _press_from(row: Row) -> str:
    thresholds = tuple(row[f"press_from_{count}"] for count in range(1, row.dice + 1))
    if not any(thresholds):
        return "never"
    return thresholds_text(thresholds[:-1] if thresholds[-1] is None else thresholds)


class _ForTheWin(Pairing):
    def fitted(self, tables: Sequence[tuple[Rules, int]]) -> Pairing:
        """Past two players, or a game that can be solved, `to-win` is a hundred times slower."""
        if not all(is_solvable(rules) for rules, players in tables if players == 2):
            return Pairing("to-win,method=estimate", self.habit, self.games // 10)
        if any(players > 2 or rules.rounds for rules, players in tables):
            return Pairing(self.strong, self.habit, self.games // 10)
        return self


class _WithWeightedDice(Pairing):
    def fitted(self, tables: Sequence[tuple[Rules, int]]) -> Pairing:
        """Only a game for two, to a target, can be played for the win."""
        if any(players > 2 or rules.rounds for rules, players in tables):
            return Pairing("max-points", self.habit, self.games)
        return self


def _with_dice(pool: Pool) -> Design:
    def engine(rules: Rules, field: Sequence[Policy], players: int) -> FarkleEngine:
        return FarkleEngine(rules, field, players, pools=(pool,) * len(field))

    return replace(
        _DESIGN,
        game=replace(FARKLE, engine=engine),
        pairing=_WithWeightedDice(**vars(_DESIGN.pairing)),
        solve=functools.partial(_solve, pool=pool),
        asked=dice_argument((pool,)),
    )


_DESIGN = Design(
    FARKLE,
    _ForTheWin("to-win", "bank:300,press=never", GAMES),
    first_pairing=Pairing("max-points", "bank:300", GAMES),
    units={
        "dice": "in a full throw",
        "last_die_tries": "throws",
        "farkle_streak": "farkles in a row",
        "rounds": "turns each",
    },
    solve=_solve,
)
