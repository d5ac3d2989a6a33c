"""The best policy within a family that a person can remember."""

import functools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simfarkle.core.games.contests import shuffles
from simfarkle.core.inputs.errors import SimfarkleError
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.parsing import Count, parse_choice, plain_name, reads_switches
from simfarkle.core.policies.base import job_arguments, policy_name
from simfarkle.core.policies.loading import given_policies
from simfarkle.core.progress import progress
from simfarkle.core.report.estimates import with_margin
from simfarkle.core.report.phrases import FINEST, enough_digits, too_close
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import check_run, keeps_to_workers, parse_trials, refuse_simulation
from simfarkle.core.run.runner import one_command
from simfarkle.farkle.api.charts import draw_search
from simfarkle.farkle.engine.arena import FirstSeat
from simfarkle.farkle.engine.games import mean_first_roll
from simfarkle.farkle.engine.rollouts import Races, Trials, seat_opponents
from simfarkle.farkle.model.graph import NO_OFFER, OPENED, turn_graph
from simfarkle.farkle.model.position import last_total, least_totals, within_the_game
from simfarkle.farkle.policies.base import KEEP_RULES, Policy, Thresholds
from simfarkle.farkle.policies.built_in import BankAt, MaxPoints, Table
from simfarkle.farkle.policies.tabulation import mean_points
from simfarkle.farkle.policies.text import PoliciesLike
from simfarkle.farkle.policies.to_win import MaxWins
from simfarkle.farkle.rules import Rules, RulesLike
from simfarkle.farkle.turn.points import TIE, solve_turn
from simfarkle.farkle.turn.reach import reach
from simfarkle.farkle.value.two.grid import make_grid
from simfarkle.farkle.wording import (
    far_from_the_end,
    names_in_words,
    points_caution,
    policy_in_words,
)

FAMILIES = ("threshold", "roll-with", "per-dice")
_ROUND_MULTIPLES = (*range(1, 13), 14, 16, 18, 20, 24, 30, 40, 50, 60, 80, 100, 140, 200, 400)

_ROUNDS_BY_WINS, _ROUNDS_BY_POINTS = 2, 100
_GAMES = 200_000
_FRESH_GAMES = 5
"""The winner is measured on this many times the games of a race."""


@dataclass(frozen=True)
class Candidate:
    family: str
    keep: str
    numbers: Thresholds
    """One threshold; or one for each number of `dice` to bank from, then any to press from."""
    dice: int
    roll_with: int | None = None

    def policy(self) -> Table:
        if self.family != "per-dice":
            return BankAt(self.numbers[0] or 0, self.roll_with, keep=self.keep)
        return Table(
            self.numbers[: self.dice], keep=self.keep, press=self.numbers[self.dice :] or None
        )


class Ladder:
    """The thresholds worth trying, lowest first. Simulation could not tell close ones apart, so
    by wins they are round numbers, further apart as they rise."""

    def __init__(self, rules: Rules, by_wins: bool) -> None:
        step = turn_graph(rules).bank_step
        wanted = mean_first_roll(rules) / 9
        power = 10 ** max(int(math.log10(wanted)), 0)
        nice = min((power * n for n in (1, 2, 5, 10)), key=lambda n: abs(math.log(n / wanted)))
        self.round = [max(nice, step) * multiple for multiple in _ROUND_MULTIPLES]
        self._rungs = (
            self.round
            if by_wins
            else range(step, reach(rules) * turn_graph(rules).step + step, step)
        )

    def nearest(self, points: int | None) -> int | None:
        return None if points is None else self._rungs[self._place(points)]

    def around(self, points: int | None) -> list[int]:
        """The rungs 1, 2, 4, 8 ... places away, nearest first."""
        count = len(self._rungs)
        place = count if points is None else self._place(points)
        moves = [sign << power for power in range(count.bit_length() + 1) for sign in (-1, 1)]
        places = [min(max(place + move, 0), count - 1) for move in moves]
        return [self._rungs[other] for other in dict.fromkeys(places) if other != place]

    def _place(self, points: int) -> int:
        return min(range(len(self._rungs)), key=lambda place: abs(self._rungs[place] - points))


def first_candidates(
    family: str, keep: str, rules: Rules, ladder: Ladder, by_wins: bool
) -> list[Candidate]:
    """A small family is scanned whole. The large one starts from the best thresholds by points."""
    solution = solve_turn(rules)
    dice, presses = solution.graph.dice, by_wins and len(solution.graph.edges.offer_phases) > 0
    if family == "per-dice":
        numbers = solution.bank_at() + solution.press_from()[:-1] * presses
        return [Candidate(family, keep, tuple(map(ladder.nearest, numbers)), dice)]
    counts = [None] if family == "threshold" else [None, *range(dice, 1, -1)]
    return [Candidate(family, keep, (n,), dice, count) for count in counts for n in ladder.round]


def neighbours(candidate: Candidate, index: int, ladder: Ladder) -> Iterator[Candidate]:
    """The candidates that differ from this one in its number at `index`."""
    numbers = candidate.numbers
    never = [None] * (candidate.family == "per-dice" and numbers[index] is not None)
    for points in (*never, *ladder.around(numbers[index])):
        yield replace(candidate, numbers=(*numbers[:index], points, *numbers[index + 1 :]))


@reads_switches
@keeps_to_workers
def search(
    family: str = "per-dice",
    rules: RulesLike = None,
    *,
    by: str = "wins",
    keep: str = "simple",
    against: PoliciesLike | None = None,
    players: Count | None = None,
    games: Count | None = None,
    shuffle: bool | None = None,
    exact: bool = False,
    seed: Count | None = None,
    workers: Count | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
) -> Result:
    """The family's best member, as `policy` text, beside `max-points`.

    The families are "threshold", "roll-with" (a threshold and a dice count) and "per-dice". By
    wins, candidates play `against` the given opponents, by default `max-points`, in seats drawn
    anew unless `shuffle` is false, and in races of up to `games` (200,000). With two players,
    `exact` also computes the winner's share; against `max-wins` that is always done.
    """
    rules, family = Rules.load(rules), parse_choice(family, "family", FAMILIES)
    keep = parse_choice(keep, "keep rule", KEEP_RULES)
    check_run(seed, workers, checkpoint)
    if not by_wins(by, against, players, shuffle):
        refuse_simulation(
            "--by points",
            games=games,
            exact=exact or None,
            executor=executor,
            checkpoint=checkpoint,
        )
        return _search_by_points(rules, family, keep)

    games = parse_trials(_GAMES if games is None else games, "games")
    others = seat_opponents(against, players)
    shuffle = shuffles(shuffle, len(others) + 1, checkpoint)
    exact = exact or isinstance(others[0], MaxWins)
    if exact and len(others) > 1:
        raise SimfarkleError(f"--exact is for two players, not {len(others) + 1}. Leave it out.")
    if exact:
        make_grid(rules)  # rules that are too large are refused before the search, not after
    arguments = job_arguments("search", rules, others, family=family, keep=keep, games=games)
    if shuffle:
        arguments["shuffle"] = True
    with one_command(arguments, seed=seed, executor=executor, checkpoint=checkpoint) as shared:
        how = {"workers": workers, "executor": shared.executor, "checkpoint": shared.checkpoint}
        races = Races(rules, others, shuffle, games, {**how, "seed": shared.seed})
        began = time.perf_counter()
        best, tried = _climb(rules, family, keep, True, races.best)
        field = [best, MaxPoints()]
        # The winner of many races is flattered by their dice, so it is measured on others.
        fresh_seed = shared.seed ^ 1
        trials = Trials(rules, field, others, shuffle)
        run = trials.play([0, 1], 0, _FRESH_GAMES * games, seed=fresh_seed, **how)
        seconds = time.perf_counter() - began

    shares, names = FirstSeat.shares(run), [policy_name(policy) for policy in field]
    known = _exact_shares(rules, field, others[0]) if exact else []
    rows = [
        Row(policy=name, win_share=share.mean, se=share.se, exact_share=value, exact_mean=mean)
        for name, share, value, mean in zip(
            names,
            map(shares.estimate, (0, 1)),
            known or (None, None),
            mean_points(field, rules).tolist(),
            strict=True,
        )
    ]
    own, usual = known or [row.win_share for row in rows]
    simulated = shares.digits(".2%")
    spec = enough_digits(".4%", (own, usual)) if exact else simulated
    verdict = f"It wins {'exactly ' * exact}{own:{spec}} of its games, where max-points wins "
    clear = not too_close(known) if exact else shares.is_clear(0, 1)
    verdict += format(usual, spec) + ("." if clear else ": too close to call.")
    if max(own, usual) < FINEST:
        verdict = "It won no game, and nor did max-points."
    return Result(
        rules=rules,
        title=f"The best {family} policy against {names_in_words(map(policy_name, others))}",
        rows=rows,
        columns=[
            Column("policy"),
            Column("win_share", "Simulated" * exact, with_margin("win_share", "se", simulated)),
            *[Column("exact_share", format=spec)] * exact,
            Column("exact_mean", "Points a turn", ",.2f"),
        ],
        headline={
            "objective": "win",
            **_winner(rules, best, family, tried),
            "against": [policy_name(policy) for policy in others],
            "games": run.trials,
            "differences": shares.differences(names),
            "seed": shared.seed,
            "fresh_seed": fresh_seed,
            "seconds": seconds,
        },
        notes=[
            f"{tried:,} candidates played {races.played:,} games (seed {shared.seed}).",
            f"The shares, with 95% intervals, are from {run.trials:,} more (seed {fresh_seed}).",
            *_in_words(rules, best),
        ],
        verdict=verdict,
        chart=functools.partial(draw_search, least_totals(rules), *_as_played(rules, best)),
    )


def by_wins(by: str, against: PoliciesLike | None, players: Count | None, shuffle: object) -> bool:
    wins = (
        parse_choice("wins" if plain_name(by) == "win" else by, "measure", ("wins", "points"))
        == "wins"
    )
    if not wins and (given_policies(against) or players is not None or shuffle is not None):
        raise SimfarkleError(
            "Points a turn do not depend on the other players. "
            "Leave out --against, --players and --shuffle, or use --by wins."
        )
    return wins


def _search_by_points(rules: Rules, family: str, keep: str) -> Result:
    best, tried = _climb(
        rules, family, keep, False, functools.partial(_best_by_points, rules=rules)
    )
    field = [best, MaxPoints()]
    own, most = (
        Row(policy=policy_name(policy), exact_mean=mean)
        for policy, mean in zip(field, mean_points(field, rules).tolist(), strict=True)
    )
    spec = enough_digits(",.2f", (own.exact_mean, most.exact_mean))
    return Result(
        rules=rules,
        title=f"The best {family} policy by points a turn",
        rows=[own, most],
        columns=[Column("policy"), Column("exact_mean", "Points a turn", spec)],
        headline={"objective": "points", **_winner(rules, best, family, tried)},
        notes=[
            f"{tried:,} candidates were evaluated, each exactly.",
            *_in_words(rules, best),
            *far_from_the_end(rules),
            *points_caution(rules, "to win, search --by wins"),
        ],
        verdict=(
            f"It averages {own.exact_mean:{spec}} points a turn, "
            f"where perfect play averages {most.exact_mean:{spec}}."
        ),
        chart=functools.partial(draw_search, least_totals(rules), *_as_played(rules, best)),
    )


def _best_by_points(policies: Sequence[Policy], rules: Rules) -> int:
    """The place of the best; on a tie, the first."""
    means = mean_points(policies, rules)
    return int(np.argmax(means >= means.max() - TIE))


def _climb(
    rules: Rules, family: str, keep: str, wins: bool, judge: Callable[[Sequence[Policy]], int]
) -> tuple[Table, int]:
    """Improve one number at a time, in rounds. Returns the best, and how many were tried."""
    ladder, tried = Ladder(rules, wins), set[Candidate]()

    def pick(field: Sequence[Candidate]) -> Candidate:
        tried.update(field)
        return field[judge([candidate.policy() for candidate in field])]

    best = pick(first_candidates(family, keep, rules, ladder, wins))
    count = len(best.numbers)
    steps, unchanged = count * (_ROUNDS_BY_WINS if wins else _ROUNDS_BY_POINTS), 0
    with progress("Searching", steps) as advance:
        for step in range(steps):
            # Many dice first: their thresholds move furthest, and the others depend on them.
            index = [*reversed(range(min(count, best.dice))), *reversed(range(best.dice, count))][
                step % count
            ]
            better = pick([best, *neighbours(best, index, ladder)])
            best, unchanged = better, unchanged + 1 if better == best else 0
            if unchanged == count:
                break
            advance(1)
    return best.policy(), len(tried)


def _exact_shares(rules: Rules, field: Sequence[Policy], other: Policy) -> list[float]:
    from simfarkle.farkle.exact_match.match import exact_wins

    return [sum(exact_wins(policy, other, rules).wins) / 2 for policy in field]


def _legal(rules: Rules, policy: Table) -> tuple[list[int | None], list[int | None]]:
    """Its thresholds to bank and to press, naming only totals that may be banked."""
    graph = turn_graph(rules)
    phases, least = graph.phases[graph.by_dice()], int(graph.phases["bank_from"][0]) * graph.step
    step = graph.bank_step if graph.period > 1 else 1
    bank_at, press_from = (
        [
            points if points is None else -(-max(points, least) // step) * step
            for points in thresholds
        ]
        for thresholds in (policy._bank_from(rules), policy._press_from(rules))
    )
    return bank_at, [*press_from[:-1], press_from[-1] if phases["offer"][-1] != NO_OFFER else None]


def _as_played(rules: Rules, policy: Table) -> tuple[list[int | None], list[int | None]]:
    """The same for a reader, who must be told that it takes a win."""
    bank_at, press_from = _legal(rules, policy)
    return within_the_game(turn_graph(rules), OPENED, bank_at, last_total(rules)), press_from


def _winner(rules: Rules, best: Table, family: str, tried: int) -> dict[str, Any]:
    bank_at, press_from = _legal(rules, best)
    found = {"policy": policy_name(best), "family": family, "keep": best._keep_rule}
    return {**found, "bank_at": bank_at, "press_from": press_from, "candidates": tried}


def _in_words(rules: Rules, best: Table) -> list[str]:
    return policy_in_words(rules, best._keep_rule, *_as_played(rules, best))
