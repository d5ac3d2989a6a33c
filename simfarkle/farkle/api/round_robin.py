"""Every pair of policies head to head. All pairs meet the same dice."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simfarkle.core.arrays import Floats
from simfarkle.core.games.tournaments import none_finished, unfinished_note
from simfarkle.core.policies.base import job_arguments
from simfarkle.core.progress import progress
from simfarkle.core.report.estimates import Z95, Shares, share_error
from simfarkle.core.report.phrases import FINEST, chance_digits, enough_digits, lead, too_close
from simfarkle.core.report.results import Result
from simfarkle.core.report.table import Column, Row
from simfarkle.core.run.jobs import Bits, Job, Tally
from simfarkle.core.run.runner import shipped_run, simulate
from simfarkle.farkle.api.charts import draw_round_robin
from simfarkle.farkle.engine.arena import Arena
from simfarkle.farkle.engine.games import Starts, new_games
from simfarkle.farkle.model.pools import Pool, dice_argument
from simfarkle.farkle.policies.base import Policy
from simfarkle.farkle.rules import Rules

_HALF_WINS = np.array([[0, 2, 0, 1], [0, 0, 2, 1]], np.uint8)
"""By seat, and the bits of the winners."""
_WIDEST_TABLE = 10


@dataclass(frozen=True)
class _Pairs:
    """A trial is one game for every pair."""

    arena: Arena
    policies: int
    starts: Starts

    def __call__(self, key: Bits, start: int, stop: int) -> Tally:
        winners, turns, _ = self.arena.play(self.starts, key, start, stop)
        first, second = self.starts.policies.T
        halves = np.zeros((self.policies, self.policies, stop - start), np.uint8)
        halves[first, second], halves[second, first] = _HALF_WINS[:, winners]
        totals = halves.sum(axis=1, dtype=np.int64)
        starters = np.arange(start, stop) % 2
        return {
            "half_wins": halves.sum(axis=2, dtype=np.int64),
            "squares": (halves * halves).sum(axis=2, dtype=np.int64),
            "products": totals @ totals.T,
            "seats": np.array([_HALF_WINS[starters ^ seat, winners].sum() for seat in (0, 1)], int),
            "totals": np.array([turns.sum(dtype=np.int64), np.count_nonzero(winners == 0)]),
        }


def play_round_robin(
    rules: Rules,
    field: Sequence[Policy],
    names: Sequence[str],
    games: int,
    pools: tuple[Pool, ...] = (),
    **how: Any,
) -> Result:
    count = len(field)
    starts = new_games(rules, np.transpose(np.triu_indices(count, 1)))
    arguments = job_arguments("round robin", rules, field, **dice_argument(pools))
    # Asked here, since seating a perfect player takes longer than its games.
    asked = how["seed"], how["executor"], how["checkpoint"]
    if not (run := shipped_run({**arguments, "games": games}, "games", *asked)):
        play = _Pairs(Arena(rules, field, 2, pools=pools), count, starts)
        least = -(-play.arena.least_chunk // count)
        run = simulate(Job(play, games, "games", arguments, least), **how)

    games, tally = run.trials, run.tally
    overall = Shares(games, tally["half_wins"].sum(axis=1), tally["products"], 0.5 / (count - 1))
    matrix = (tally["half_wins"] / (2 * games)).astype(float)
    variance = np.maximum((tally["squares"] / (4 * games)).astype(float) - matrix**2, 0)
    played, (turns, unfinished) = games * len(starts.policies), map(int, tally["totals"])
    notes = [unfinished_note(unfinished)] if unfinished else []
    spreads = np.sqrt(variance * games / max(games - 1, 1))
    verdict = overall.verdict(names, ".2%", "of its games")
    return _result(
        rules,
        names,
        f"Round robin of {games:,} games a pair, the starter alternating (seed {run.seed})",
        matrix,
        [overall.estimate(index).se for index in range(count)],
        {
            "matrix_se": _listed(np.vectorize(share_error)(spreads, games)),
            "games": games,
            "seats": [int(halves) / (2 * played) for halves in tally["seats"]],
            "differences": overall.differences(names),
            "unfinished": unfinished,
            "turns": turns / played,
            **run.headline(),
        },
        notes,
        none_finished() if unfinished == played else verdict,
        overall.digits(".2%"),
    )


def exact_round_robin(rules: Rules, field: Sequence[Policy], names: Sequence[str]) -> Result:
    from simfarkle.farkle.exact_match.match import exact_wins

    count = len(field)
    pairs = np.transpose(np.triu_indices(count, 1)).tolist()
    wins = np.zeros((2, count, count))  # going first, and going second
    with progress("Solving pairs", len(pairs)) as advance:
        for first, second in pairs:
            exact = exact_wins(field[first], field[second], rules)
            wins[:, first, second] = exact.wins
            wins[::-1, second, first] = np.maximum(1 - np.add(exact.wins, exact.unfinished), 0)
            advance(1)
    matrix, seats = wins.mean(axis=0), wins.sum(axis=(1, 2)) / (2 * len(pairs))
    shares = matrix.sum(axis=1) / (count - 1)
    best, next_best = np.argsort(-shares, kind="stable")[:2]
    spec, unfinished = enough_digits(".4%", shares), max(1 - float(seats.sum()), 0.0)
    ahead = f"ahead of {names[next_best]} by {lead(shares):{spec}}"
    verdict = f"{names[best]} is best, {ahead} of its games."
    if shares[best] < FINEST:
        verdict = none_finished()
    elif too_close(shares):
        verdict = f"{names[best]} and {names[next_best]} are too close to call: they are equal."
    never = f"{unfinished:{chance_digits('.4%', unfinished)}} of the games never finish."
    notes = [never] * (unfinished > FINEST)
    headline = {"seats": seats.tolist(), "unfinished_share": unfinished}
    title = "Exact round robin, each starting half the games"
    return _result(rules, names, title, matrix, [0.0] * count, headline, notes, verdict, spec)


def _listed(matrix: Floats) -> list[list[float | None]]:
    return [
        [None if own == other else share for other, share in enumerate(shares)]
        for own, shares in enumerate(matrix.tolist())
    ]


def _result(
    rules: Rules,
    names: Sequence[str],
    title: str,
    matrix: Floats,
    errors: Sequence[float],
    headline: Mapping[str, Any],
    notes: Sequence[str],
    verdict: str,
    spec: str,
) -> Result:
    count, listed = len(names), _listed(matrix)
    keys = [f"vs_{number}" for number in range(1, count + 1)]
    rows = [
        Row(policy=name, win_share=float(mean), se=se, **dict(zip(keys, shares, strict=True)))
        for name, mean, se, shares in zip(
            names, matrix.sum(axis=1) / (count - 1), errors, listed, strict=True
        )
    ]
    numbered: Callable[[Row], str] = lambda row: f"{names.index(row.policy) + 1}. {row.policy}"  # noqa: E731
    columns = [Column("policy", format=numbered), Column("win_share", format=spec)]
    if any(errors):
        columns.append(Column("se", "± (95%)", lambda row: f"{Z95 * row.se:{spec}}"))
    first, second = headline["seats"]
    notes = [f"Wins by turn order: {first:{spec}}, {second:{spec}}.", *notes]
    best, next_best = np.argsort([-row.win_share for row in rows], kind="stable")[:2].tolist()
    pair_spec = enough_digits(".1%", (matrix[best, next_best], 0.5))
    if count <= _WIDEST_TABLE:
        columns += [Column(key, key.replace("_", " "), pair_spec) for key in keys]
    else:
        notes.append("For each pair's share, use --format csv.")
    return Result(
        rules=rules,
        title=title,
        rows=rows,
        columns=columns,
        headline={"objective": "win", "matrix": listed, **headline},
        notes=notes,
        verdict=verdict,
        chart=functools.partial(draw_round_robin, spec),
    )
